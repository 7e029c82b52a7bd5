"""A dashboard server on loopback, and a visitor in Chromium who waits on conditions."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
STREAMLIT_RUN = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]
PATIENCE_MS = 180_000
"""Enough to compile the solver on a busy machine."""

_IS_SETTLED = """() =>
    document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('h3')
    && !document.querySelector('[data-testid=stProgress], [data-testid=stSkeleton]')
    && !document.querySelector('[data-stale=true]')"""

expect.set_options(timeout=PATIENCE_MS)


def find_chromium():
    return os.environ.get("L1CORE_CHROMIUM") or shutil.which("chromium")


@contextmanager
def serving(command=STREAMLIT_RUN, **popen):
    """Yield the server's process and address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = [f"--server.port={port}", "--server.headless=true"]
    with subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL, **popen) as server:
        try:
            wait_until(lambda: server.poll() is not None or _is_listening(port))
            assert server.poll() is None, "the server did not start"
            yield server, f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)


def _is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


class Visitor:
    def __init__(self, browser, address, width=1280, height=900, **options):
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.context.set_default_timeout(PATIENCE_MS)
        self._folder = tempfile.TemporaryDirectory()
        self.requests = []
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page = self.context.new_page()
        self.page.on("websocket", lambda connection: self.requests.append(connection.url))
        self.page.goto(address)
        self.headline = self.page.locator("h3")
        self.main = self.page.get_by_test_id("stMain")

    def leave(self):
        self.context.close()
        self._folder.cleanup()

    def settle(self):
        """Wait until nothing is being computed or drawn."""
        self.page.wait_for_function(_IS_SETTLED, polling=50)
        assert not self.page.get_by_test_id("stException").count()

    def sees(self, text):
        """Wait for a headline that matches, and then for the rest of the page."""
        expect(self.headline).to_contain_text(re.compile(text))
        self.settle()

    def upload(self, name, content, label="Upload a table"):
        uploader = self.page.get_by_test_id("stFileUploader").filter(has_text=label)
        file = Path(tempfile.mkdtemp(dir=self._folder.name), name)
        file.write_bytes(content)
        uploader.locator("input[type=file]").set_input_files(file)

    def press(self, label):
        self.page.get_by_role("button", name=re.compile(f"{re.escape(label)}$")).click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True).and_(self.page.locator("input"))

    def type(self, label, value):
        field = self.field(label)
        field.fill(str(value))
        field.press("Enter")

    def choose(self, label, option):
        field = self.page.get_by_role("combobox", name=label)
        field.click()
        field.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()

    def open(self, tab):
        self.page.get_by_role("tab", name=tab).click()
        expect(self.page.get_by_role("tabpanel").locator("p").first).to_be_visible()
        self.settle()

    def set_bound(self, bound):
        self.type("Exact L1 bound", bound)
        expect(self.page.get_by_test_id("stSliderThumbValue")).to_have_text([str(bound)])
        self.settle()

    def column(self, title):
        """The cells of a column of the first table on the page."""
        table = self.page.get_by_test_id("stTable").first
        expect(table).to_contain_text(title)
        place = table.locator("th").all_inner_texts().index(title)
        return table.locator(f"td:nth-child({place + 1})").all_inner_texts()

    def chart(self, description):
        return self.page.get_by_label(description)

    def metric(self, label):
        metric = self.page.get_by_test_id("stMetric").filter(has_text=label)
        return metric.get_by_test_id("stMetricValue")

    def download(self, label):
        with self.page.expect_download() as download:
            self.press(label)
        return Path(download.value.path()).read_bytes()
