"""The script that `l1core app` runs."""

from l1core.dashboard.page import show_page

show_page()
