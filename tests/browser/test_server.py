import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driving import ROOT, serving, wait_until
from tests.dashboard import tables


def listening(process):
    connections = psutil.Process(process.pid).net_connections()
    return {each.laddr.ip for each in connections if each.status == psutil.CONN_LISTEN}


def start_endless_work(visitor):
    visitor.choose("Example", "wide")
    visitor.sees("predict responds")
    visitor.open("Training")
    visitor.page.get_by_text("Fixed learning rate").click()
    expect(visitor.main).to_contain_text("after 1,000 epochs")
    visitor.type("Epochs", 1_000_000)
    expect(visitor.main.get_by_text("Training…")).to_be_visible()


def test_eight_visitors_with_files_of_one_name_each_get_their_own_results(arrive):
    visitors = [arrive() for _ in range(8)]
    for number, visitor in enumerate(visitors):
        visitor.upload("data.csv", tables.csv(tables.driven_by([f"driver {number}"])))
    for number, visitor in enumerate(visitors):
        visitor.sees("predicts outcome")
        assert visitor.column("Feature") == [f"driver {number}"]
        assert f"driver {number}".encode() in visitor.download("Download selected features")


@pytest.mark.parametrize("how", ["cancelling", "leaving"])
def test_work_stops_on(how, visitor, server):
    start_endless_work(visitor)
    assert server.process.cpu_percent(1) > 5
    if how == "leaving":
        visitor.leave()
    else:
        visitor.press("Cancel")
        expect(visitor.page.get_by_role("button", name="Resume")).to_be_visible()
    spent = server.process.cpu_times().user
    wait_until(lambda: server.process.cpu_percent(1) < 3)
    assert server.process.cpu_times().user < spent + 10


def test_an_upload_is_not_written_to_disk_and_the_server_stays_on_loopback(visitor, server):
    content = tables.csv(tables.prices().sample(60_000, replace=True, random_state=0))
    assert len(content) > 2 * 2**20
    visitor.upload("large.csv", content)
    visitor.sees("press Train")
    assert listening(server.process) == {"127.0.0.1"}
    events = server.log.read_text(encoding="utf-8").splitlines()
    harmless = ("__pycache__", "reached 127.0.0.1")
    assert [event for event in events if not any(part in event for part in harmless)] == []


def test_launch_gives_the_same_theme_and_address_from_any_folder(arrive, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    code = "import sys; from l1core.dashboard.launch import launch; launch(sys.argv[1:])"
    with serving([sys.executable, "-c", code], cwd=tmp_path) as (process, address):
        visitor = arrive(address, color_scheme="dark")
        visitor.sees("predict malignant")
        expect(visitor.page.get_by_test_id("stApp")).to_have_css(
            "background-color", "rgb(17, 21, 27)"
        )
        assert listening(process) == {"127.0.0.1"}
