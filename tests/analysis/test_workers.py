"""Evidence on first use: progress, cancelling, threads and a cluster."""

import gc
import socket
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import joblib
import pandas as pd
import pytest
from distributed import Client, LocalCluster

from l1core import InputError
from l1core.selection import workers
from l1core.selection.study import Study


class Cancelled(Exception):
    pass


def cancel_halfway(share, activity):
    if share > 0.4:
        raise Cancelled


@pytest.fixture
def runs(monkeypatch):
    """The activity of each batch of folds or subsamples."""
    started, original = [], workers.Workers.map

    def recorded(self, task, items, progress, activity):
        started.append(activity)
        return original(self, task, items, progress, activity)

    monkeypatch.setattr(workers.Workers, "map", recorded)
    return started


def test_a_list_at_a_bound_waits_for_no_resampling(example, runs):
    selection = example("wine").select(2)
    assert len(selection.table) == len(selection.features) > 0
    assert selection.to_json()
    assert not selection.is_ready("validation")
    assert not selection.is_ready("stability")
    assert not selection.analysis.is_ready("recommendation")
    assert runs == []


def test_moving_the_bound_repeats_no_resampling(example, runs):
    analysis = example("wine")
    analysis.compute("curves")
    analysis.select(1).compute("stability")
    for bound in (0, 0.1, 3, 30, 1e5):
        selection = analysis.select(bound)
        assert selection.is_ready("validation")
        assert selection.is_ready("stability")
        assert selection.score >= 0.5
        assert len(selection.stability.table) == len(selection.features)
    assert runs == ["Cross-validating lists", "Checking stability"]


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize(
    "piece", ["recommendation", "curves", "baselines", "validation", "stability"]
)
def test_a_cancelled_piece_can_be_started_again(example, piece, n_jobs):
    analysis = example("diabetes", n_jobs=n_jobs)
    owner = analysis.select(1) if piece in ("validation", "stability") else analysis
    with pytest.raises(Cancelled):
        owner.compute(piece, cancel_halfway)
    assert not owner.is_ready(piece)
    shares = []
    owner.compute(piece, lambda share, activity: shares.append(share))
    assert owner.is_ready(piece)
    assert (min(shares), max(shares)) == (0, 1)


def test_threads_share_one_computation_and_get_their_own_lists(example, runs):
    analysis, alone = example("diabetes"), example("diabetes")
    bounds = [0.1 * step for step in range(1, 17)]
    with ThreadPoolExecutor(8) as pool:
        tables = list(pool.map(lambda bound: analysis.select(bound).stability.table, bounds))
    assert runs == ["Checking stability"]
    for bound, table in zip(bounds, tables, strict=True):
        pd.testing.assert_frame_equal(table, alone.select(bound).stability.table)


def test_a_waiting_thread_can_cancel_without_stopping_the_one_at_work(example):
    analysis, halfway, go_on = example("diabetes"), threading.Event(), threading.Event()

    def pause(share, activity):
        if share > 0.5:
            halfway.set()
            go_on.wait(30)

    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(analysis.compute, "curves", pause)
        halfway.wait(30)
        with pytest.raises(Cancelled):
            analysis.compute("curves", cancel_halfway)
        go_on.set()
        working.result()
    assert analysis.is_ready("curves")


def test_an_analysis_is_freed_without_the_garbage_collector(example):
    selection = example("diabetes").select()
    selection.compute("validation")
    selection.compute("stability")
    analysis = weakref.ref(selection.analysis)
    gc.disable()
    try:
        del selection
        assert analysis() is None
    finally:
        gc.enable()


def test_selecting_loads_no_slow_library():
    script = """
import sys, l1core
l1core.select_features(b"x,y" + b"\\n1,2\\n2,5\\n7,9\\n3,2" * 9, "y").score
print(*{"sklearn", "scipy.stats", "plotly", "streamlit", "distributed"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, scheduler_kwargs={"dashboard": False}, **options) as running:
        yield running


@pytest.fixture
def copies_sent(monkeypatch):
    sent = set()

    def getstate(study):
        sent.add(len(sent))
        return study.__dict__

    monkeypatch.setattr(Study, "__getstate__", getstate, raising=False)
    return sent


def assert_same_results(one, other):
    assert one.to_json() == other.to_json()
    assert one.score == other.score
    pd.testing.assert_frame_equal(one.stability.table, other.stability.table)


def test_a_scheduler_gets_the_data_once_and_gives_the_same_results(example, cluster, copies_sent):
    remote = example("wine", scheduler=cluster.scheduler_address).select()
    assert_same_results(remote, example("wine", n_jobs=1).select())
    assert len(copies_sent) == 1
    assert cluster.scheduler.n_tasks > 3


def test_joblibs_own_context_reaches_the_cluster(example, cluster, copies_sent):
    local = example("wine", n_jobs=1).select()
    local.compute("validation")
    local.compute("stability")
    with Client(cluster), joblib.parallel_config(backend="dask"):
        assert_same_results(example("wine").select(), local)
    assert len(copies_sent) == 3  # Once each for the recommendation, the score and stability.


def test_a_scheduler_that_does_not_answer_is_named(example, monkeypatch):
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(InputError, match=address):
            example("wine", scheduler=address).select()
