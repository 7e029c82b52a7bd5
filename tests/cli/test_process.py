"""What only a whole process shows: imports, signals, pipes, locales and terminals."""

import json
import os
import re
import signal
import struct
import sys
from contextlib import suppress
from pathlib import Path

import numba
import pytest

from l1core import select_features
from l1core.cli.layout import cells_filled
from l1core.cli.progress_bar import COMPILING, ProgressBar

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX terminals and signals")
QUICK = ("select", "patients.csv", "--features", "3", "--subsamples", "4")
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def imported(spawn, *words):
    process = spawn(*words, env={"PYTHONPROFILEIMPORTTIME": "1"})
    _, log = process.communicate()
    assert process.returncode == 0
    return set(re.findall(r"\| +([\w.]+)$", log.decode(), re.MULTILINE))


def test_help_loads_no_library(spawn):
    modules = imported(spawn, "select", "--help")
    assert "argparse" in modules
    assert not modules & {"numpy", "pandas", "numba"}


def test_select_loads_no_slow_library(spawn):
    modules = imported(spawn, "select", "patients.csv")
    assert "numba" in modules
    assert not modules & {"sklearn", "scipy.stats", "plotly", "streamlit"}


@posix
def test_a_closed_pipe_is_quiet(spawn):
    with spawn(*QUICK) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_under_standard_output_is_one_line(spawn):
    with Path("/dev/full").open("wb") as full:
        process = spawn(*QUICK, stdout=full)
        _, said = process.communicate()
    assert (process.returncode, said.count(b"\n")) == (2, 1)
    assert b"Cannot write the output" in said


@posix
def test_an_ascii_locale(spawn, patients):
    odd = patients.rename(columns={"dose": "剂量", "outcome": "结果"}).replace({"ill": "病"})
    odd.to_csv("表.csv", index=False)
    words = ["表.csv", "--target", "结果", "--features", "2", "--subsamples", "4", "--out", "out"]
    shown, said = spawn("select", *words, env=ASCII_LOCALE).communicate()
    assert r"\u5242\u91cf" in shown.decode("ascii"), said
    assert b"+/-" in shown
    assert Path("out/features.txt").read_text("utf-8") == "剂量\nweight\n"
    assert json.loads(Path("out/model.json").read_bytes())["target"]["name"] == "结果"
    assert '"表.csv" --target "结果"' in Path("out/command.txt").read_text("utf-8")
    called, _ = spawn("predict", "out/model.json", "表.csv", env=ASCII_LOCALE).communicate()
    assert called.startswith("\ufeffid,prediction,probability of well,probability of 病".encode())


@pytest.fixture
def terminal():
    """Both ends of a terminal that is 60 cells wide."""
    fcntl, termios = pytest.importorskip("fcntl"), pytest.importorskip("termios")
    screen, device = os.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 60, 0, 0))
    with os.fdopen(screen, "rb", 0) as screen, os.fdopen(device, "w", encoding="utf-8") as device:
        yield screen, device


def read_all(screen):
    seen = b""
    with suppress(OSError):  # Linux ends a terminal's output with an error.
        while chunk := screen.read(4096):
            seen += chunk
    return seen.decode()


def test_a_terminal_gets_a_bar_colour_and_lines_that_fit(spawn, terminal, patients):
    screen, device = terminal
    patients.rename(columns={"dose": "剂量" * 20}).to_csv("patients.csv", index=False)
    settings = {"TERM": "xterm", "NO_COLOR": "", "PYTHONUTF8": "1"}
    with spawn(*QUICK, stdout=device, stderr=device, env=settings):
        device.close()
        seen = read_all(screen)
    assert re.search(r"\r[━─]{20} +\d+%  Checking stability", seen)
    assert re.search(r"\r +\r\x1b\[1m3 of 6 features", seen)
    assert max(map(cells_filled, re.split(r"[\r\n]", re.sub(r"\x1b\[\d+m", "", seen)))) < 60


def test_ctrl_c_is_quiet_and_writes_nothing(spawn, terminal):
    screen, device = terminal
    words = ["select", "patients.csv", "--subsamples", "100000", "--out", "out"]
    # A test run in the background would hand down its deafness to Ctrl-C.
    listen = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with spawn(*words, stderr=device, **listen) as process:
        device.close()
        seen = b""
        while b"Checking stability" not in seen:
            seen += screen.read(4096)
        process.send_signal(signal.SIGINT)
        assert "\n" not in read_all(screen)
        assert (process.stdout.read(), process.wait()) == (b"", -signal.SIGINT)
    assert not Path("out").exists()


def test_compiling_is_announced_and_a_warm_run_is_not(terminal, monkeypatch, patients):
    screen, device = terminal
    select_features(patients, "outcome", l1_bound=1)
    monkeypatch.setattr(sys, "stderr", device)
    with ProgressBar() as bar, bar.announcing_compilation():
        select_features(patients, "outcome", l1_bound=1)
        bar(0.5, "Between")
        numba.njit(lambda: 1)()
    monkeypatch.undo()
    device.close()
    warm, cold = read_all(screen).split("Between")
    assert COMPILING[:20] in cold
    assert COMPILING[:20] not in warm


def test_app_hands_its_options_to_streamlit(l1core, monkeypatch):
    received = []
    monkeypatch.setattr("l1core.cli.app.launch", received.append)
    assert l1core("app", "--server.port", "8600", "--server.headless=true").status == 0
    assert received == [["--server.port", "8600", "--server.headless=true"]]


def test_a_bad_option_for_the_dashboard_gets_one_line(spawn):
    process = spawn("app", "--no-such-option")
    (line,) = process.communicate()[1].decode().splitlines()
    assert process.returncode == 2
    assert "--no-such-option" in line
