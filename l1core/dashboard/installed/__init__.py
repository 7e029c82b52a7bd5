"""The script and settings of an installed copy, alone here as Streamlit puts them on the path."""
