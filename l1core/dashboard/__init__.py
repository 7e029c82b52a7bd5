"""The Streamlit page. It holds the only Streamlit code, and no mathematics."""
