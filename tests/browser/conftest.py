import os
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import ROOT, Visitor, find_chromium, serving


@pytest.fixture(scope="package")
def browser():
    if not (chromium := find_chromium()):
        refuse = pytest.fail if os.environ.get("CI") else pytest.skip
        refuse("there is no `chromium` on PATH; install it, or set L1CORE_CHROMIUM to a browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    log = tmp_path_factory.mktemp("server") / "events.log"
    watched = [sys.executable, Path(__file__).with_name("watched_server.py"), log]
    with serving([*watched, "run", ROOT / "app.py"]) as (process, address):
        yield SimpleNamespace(process=psutil.Process(process.pid), address=address, log=log)


@pytest.fixture
def arrive(browser, server):
    """Opens the page as a new visitor. None of them may have asked anything of another host."""
    visitors = []

    def arrive(address=server.address, **options):
        visitors.append((Visitor(browser, address, **options), address.removeprefix("http:")))
        return visitors[-1][0]

    yield arrive
    for visitor, _ in visitors:
        visitor.leave()
    for visitor, own in visitors:
        assert visitor.requests
        assert not [url for url in visitor.requests if own not in url.partition("?")[0][:40]]


@pytest.fixture
def visitor(arrive):
    visitor = arrive()
    visitor.sees("predict malignant")
    return visitor
