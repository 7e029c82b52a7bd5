"""The dashboard without a browser."""

import threading
import time
from pathlib import Path

import pandas as pd
from streamlit.testing.v1 import AppTest

from tests.dashboard.tables import csv

SCRIPT = Path(__file__).parents[2] / "app.py"


class Page:
    """The dashboard under AppTest, with its widgets found by their labels."""

    def __init__(self):
        self.app = AppTest.from_file(SCRIPT, default_timeout=180)
        self.tab = "Selection"

    def run(self):
        self.app.session_state["tab"] = self.tab
        self.app.run()
        assert not self.app.exception
        return self

    def settle(self):
        deadline = time.monotonic() + 180
        while self.run().app.progress:
            assert time.monotonic() < deadline
            time.sleep(0.1)
        return self

    def widget(self, label):
        kinds = "button checkbox file_uploader multiselect number_input radio selectbox slider"
        widgets = (each for kind in [*kinds.split(), "text_input"] for each in self.app.get(kind))
        (found,) = (widget for widget in widgets if widget.label == label)
        return found

    def set(self, label, value):
        self.widget(label).set_value(value)
        return self.settle()

    def press(self, label):
        self.widget(label).click()
        return self.settle()

    def upload(self, content, name="table.csv", label="Upload a table"):
        content = csv(content) if isinstance(content, pd.DataFrame) else content
        self.widget(label).set_value((name, content, "text/csv"))
        return self.settle()

    def open(self, tab):
        self.tab = tab
        return self.settle()

    @property
    def headline(self):
        return self.app.subheader[0].value

    @property
    def features(self):
        """The list on the Selection tab, or None if there is none."""
        lists = [grid.value for grid in self.app.dataframe if "Direction" in grid.value]
        return lists[0]["Feature"].tolist() if lists else None

    @property
    def text(self):
        kinds = ("markdown", "caption", "warning", "error", "success", "code")
        return "\n".join(element.value for kind in kinds for element in self.app.get(kind))


def join_jobs():
    for thread in threading.enumerate():
        if thread.name == "l1core job":
            thread.join(180)
            assert not thread.is_alive()
