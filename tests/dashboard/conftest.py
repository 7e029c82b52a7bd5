import pytest

from tests.dashboard.driving import Page, join_jobs


@pytest.fixture
def page():
    page = Page().settle()
    yield page
    page.app.session_state["visit"].jobs.drop()
    join_jobs()
