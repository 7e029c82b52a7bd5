"""The dashboard. Start it with `streamlit run app.py`."""

from l1core.dashboard.page import show_page

if __name__ == "__main__":
    show_page()
