"""The script that `l1core app` runs."""

from l1core.dashboard.page import show_page

if __name__ == "__main__":
    show_page()
