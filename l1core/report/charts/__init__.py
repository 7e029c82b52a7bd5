"""Plotly figures. They have no background or text colour, so they suit a light or a dark page."""
