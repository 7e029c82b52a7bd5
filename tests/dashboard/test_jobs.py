import threading

from l1core import InputError
from l1core.dashboard.jobs import Jobs
from tests.dashboard.driving import join_jobs


def until(gate):
    def work(progress):
        while not gate.wait(0.01):
            progress(0.5, "Waiting")
        return "done"

    return work


def test_the_same_key_gets_the_same_job_and_a_new_one_stops_it():
    jobs, gate = Jobs(), threading.Event()
    first = jobs.get("slot", 1, until(gate))
    assert jobs.get("slot", 1, until(gate)) is first
    second = jobs.get("slot", 2, lambda progress: "second")
    join_jobs()
    assert (first.is_stopped, first.result, second.result) == (True, None, "second")


def test_a_cancelled_job_stays_stopped_until_resumed_and_a_finished_one_is_kept():
    jobs, gate = Jobs(), threading.Event()
    finished = jobs.get("quick", 1, lambda progress: "kept")
    finished.over.wait()
    cancelled = jobs.get("slow", 1, until(gate))
    jobs.cancel()
    join_jobs()
    assert jobs.get("slow", 1, until(gate)) is cancelled
    gate.set()
    jobs.resume()
    again = jobs.get("slow", 1, until(gate))
    join_jobs()
    assert again.result == "done"
    assert jobs.get("quick", 1, until(gate)) is finished


def test_queued_jobs_run_in_turn_and_others_pass_them():
    jobs, gate, order = Jobs(), threading.Event(), []
    jobs.get("first", 1, lambda progress: order.append(until(gate)(progress)), queued=True)
    jobs.get("second", 1, lambda progress: order.append("second"), queued=True)
    jobs.get("urgent", 1, lambda progress: order.append("urgent")).over.wait()
    gate.set()
    join_jobs()
    assert order == ["urgent", "done", "second"]


def test_bad_input_is_a_refusal_and_any_other_error_a_fault():
    def refuse(progress):
        raise InputError("No.")

    jobs = Jobs()
    refused, faulty = jobs.get("a", 1, refuse), jobs.get("b", 1, lambda progress: 1 / 0)
    join_jobs()
    assert (refused.refusal, refused.fault) == ("No.", None)
    assert isinstance(faulty.fault, ZeroDivisionError)
