import gc
import json
import threading
import weakref

import pandas as pd
import pytest

from l1core import read_table, select_features
from l1core.analysis.analysis import Analysis
from l1core.analysis.cache import Cache
from l1core.dashboard import jobs, results, work
from l1core.data.examples import EXAMPLES, load_example
from tests.dashboard import tables
from tests.dashboard.driving import Page, join_jobs

TABS = ["Selection", "Training", "Compare bounds", "Validation", "Data", "Export"]


def cancer(**request):
    return select_features(load_example("breast_cancer").table, "diagnosis", **request)


def controls(page):
    labels = ("L1 bound", "Exact L1 bound", "Number of features")
    return [page.widget(label).value for label in labels]


def test_it_opens_on_the_trained_example(page):
    expected = cancer()
    assert page.features == expected.features
    assert page.headline.startswith(f"{len(expected.features)} of 30 features predict malignant")
    assert page.app.metric[1].value == f"{expected.score:.3f}"
    assert [tab.label for tab in page.app.tabs] == TABS


def test_the_controls_of_the_bound_follow_each_other(page):
    assert controls(page.set("L1 bound", 5.0)) == [5, 5, 8]
    assert controls(page.set("Exact L1 bound", 1.0)) == [1, 1, 3]
    assert page.features == ["worst concave points", "worst radius", "worst perimeter"]
    six, recommended = cancer(n_features=6), cancer()
    assert controls(page.set("Number of features", 6)) == [six.l1_bound, six.l1_bound, 6]
    assert page.features == six.features
    assert controls(page.set("Exact L1 bound", 500.0))[:2] == [500, 500]
    assert controls(page.press("Use recommended"))[0] == recommended.l1_bound


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_tab_draws_every_example_with_a_list_and_with_none(page, example):
    page.set("Example", example)
    for bound in (0.6, 0.0):
        page.set("Exact L1 bound", bound)
        for tab in TABS:
            assert not page.open(tab).app.error
            assert "will appear" not in page.text


def test_only_the_open_tab_computes(page, monkeypatch):
    runs = []
    monkeypatch.setattr("l1core.dashboard.tabs.training.train", lambda *plan: runs.append(plan))
    page.set("L1 bound", 3.0).open("Validation")
    assert not runs
    page.open("Training")
    assert len(runs) == 1


def test_a_guessed_target_waits_for_train_and_a_named_one_does_not(page):
    page.upload(tables.customers())
    assert (page.widget("Target").value, page.features) == ("left", None)
    assert "press Train" in page.headline
    assert set(page.set("Number of features", 2).press("Train").features) == {"x0", "plan"}
    assert set(page.upload(tables.driven_by(["a", "b"])).features) == {"a", "b"}


def test_no_list_outlives_its_data_target_or_task(page):
    page.upload(tables.species()).press("Train")
    assert set(page.features) == {"x2", "x3"}
    page.set("Task", "binary").set("Positive class", "elm")
    assert "predicts elm" in page.headline
    assert page.features[0] == "x3"
    assert page.set("Task", "regression").features is None
    assert "Regression needs numbers" in page.app.error[0].value
    assert page.set("Target", "x0").features is None
    assert page.press("Train").headline.startswith("No signal")
    assert page.set("Example", "diabetes").features[0] in ("bmi", "s5")
    assert page.widget("Upload a table").value is None


def test_uploads_that_differ_in_one_cell_of_100_000_rows_are_different(page):
    frame = tables.prices().sample(100_000, replace=True, random_state=0)[["x1", "price"]]
    assert "Left out" not in page.upload(frame).text
    frame.iloc[54_321, 1] = None
    assert "Left out 1 row" in page.upload(frame).text


@pytest.mark.parametrize(
    "content",
    [b"", b"\x89PNG\r\n\x1a\n\0\0\0", b"a,b\n", b"a,outcome\n1,2\n2,3\n", b"a\n1\n1\n1\n"],
)
def test_bad_input_gets_a_message_on_every_tab(page, content):
    page.upload(content)
    for tab in TABS:
        assert page.open(tab).app.error
        assert page.features is None


def test_the_textbook_run_says_that_it_stopped_short_and_what_the_optimum_drops(page):
    page.set("Exact L1 bound", 5.0).open("Training")
    assert "Reached the optimum" in page.app.success[0].value
    warning = page.set("Step", True).app.warning[0].value
    assert "Stopped short of the optimum after 1,000 epochs" in warning
    assert "The optimum drops" in warning
    page.set("Overlay bounds", ["2"]).set("Overlay learning rates", ["0.1"])
    traces = json.loads(page.app.get("plotly_chart")[0].proto.spec)["data"]
    names = ["bound 5, rate 0.01", "bound 2, rate 0.01", "bound 5, rate 0.1"]
    assert [trace["name"] for trace in traces[:3]] == names
    assert len(page.open("Selection").features) == 8


def test_pinned_bounds_stand_side_by_side(page):
    page.set("Exact L1 bound", 2.0).open("Compare bounds").set("Bounds to compare", ["1"])
    page.press("Pin current bound").set("Exact L1 bound", 5.0)
    compared = page.app.table[0].value
    assert compared["Bound"].tolist() == ["1", "2", "5 (current)"]
    assert compared["Features"].tolist() == ["3", "4", "8"]
    assert compared["Lost"].tolist() == ["", "worst perimeter", ""]


def test_the_threshold_reaches_the_exports_and_goes_with_the_class(page):
    page.open("Validation").set("Threshold", 0.9)
    assert "--threshold 0.9" in page.open("Export").text
    assert "--threshold" not in page.set("Positive class", "benign").text


def test_a_saved_model_scores_new_rows_and_names_missing_columns(page):
    saved = select_features(read_table(tables.csv(tables.prices())), "price", n_features=2)
    new = tables.prices(seed=1)
    page.open("Export").upload(new, label="New rows")
    assert "worst radius" in page.app.error[0].value
    page.upload(saved.to_json(), "model.json", "Saved model")
    assert page.app.dataframe[0].value["prediction"].tolist() == saved.predict(new).tolist()
    assert "damaged" in page.upload(b"{", "model.json", "Saved model").app.error[0].value


def test_slow_work_shows_progress_survives_a_control_and_can_be_cancelled(monkeypatch):
    starts, gate = [], threading.Event()

    def slow(table, settings, progress):
        starts.append(settings)
        while not gate.wait(0.01):
            progress(0.5, "Halfway")
        return Analysis(table, settings)

    monkeypatch.setattr(work, "analyse", slow)
    monkeypatch.setattr(work, "_examples", Cache())
    monkeypatch.setattr(jobs, "_finished_kinds", set())
    page = Page()
    while not starts:
        page.run()
    page.widget("Exact L1 bound").set_value(1.0)
    assert page.run().app.progress[0].text == "Halfway…"
    assert "first start after installing compiles" in page.app.info[0].value
    assert (len(starts), page.features) == (1, None)
    assert page.press("Cancel").headline == "Cancelled"
    join_jobs()
    gate.set()
    assert len(page.press("Resume").features) == 3
    assert len(starts) == 2


def test_fifty_uploads_leave_no_thread_and_no_table_behind(page, monkeypatch):
    read = weakref.WeakSet()

    def remembered(*arguments, **options):
        read.add(table := read_table(*arguments, **options))
        return table

    monkeypatch.setattr(work, "read_table", remembered)
    monkeypatch.setattr(results, "PATIENCE", 0.02)
    monkeypatch.setattr("l1core.dashboard.activity.LINGER_SECONDS", 0)
    for number in range(49):
        content = tables.csv(tables.driven_by([f"driver {number}"], rows=60))
        page.widget("Upload a table").set_value(("table.csv", content, "text/csv"))
        page.run()
        if number % 10 == 0:
            page.open(TABS[1 + number // 10]).open("Selection")
    assert page.upload(tables.driven_by(["last"])).features == ["last"]
    page.run()
    join_jobs()
    gc.collect()
    assert [table.frame.columns[0] for table in read] == ["last"]


def test_genes_in_rows_take_their_labels_from_a_second_file(page):
    frame = tables.driven_by(["gene A"], rows=80).rename(index="sample {}".format)
    labels = pd.DataFrame({"sample": frame.index, "status": frame.pop("outcome")}).iloc[1:]
    page.upload(frame.T.reset_index(names="gene")).set("Features are in rows", True)
    page.upload(labels, "labels.csv", "Labels file").press("Train")
    assert (page.widget("Target").value, page.features[0]) == ("status", "gene A")
    assert "no row for 1 sample: 'sample 0'" in page.app.warning[0].value
