"""The dashboard. Start it with `streamlit run app.py`."""

from l1core.dashboard.page import show_page

show_page()
