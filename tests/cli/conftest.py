import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from l1core.cli import main

ROOT = Path(__file__).parents[2]


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=pytest.fail)

    @property
    def refusal(self):
        """The one line of a refusal, which must be all that was printed."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self.err
        return self.err


@pytest.fixture
def patients(tmp_path, monkeypatch):
    """A table in patients.csv, in the working folder. Only dose, weight and site matter."""
    rng, rows = np.random.default_rng(0), 160
    frame = pd.DataFrame(
        {
            "id": [f"P{row:03}" for row in range(rows)],
            "age": rng.integers(20, 80, rows),
            "sex": rng.choice(["female", "male"], rows),
            "dose": rng.normal(5, 1, rows).round(2),
            "weight": rng.normal(70, 10, rows).round(1),
            "site": rng.choice(["north", "south", "west"], rows),
        }
    )
    frame["level"] = (2 * frame["dose"] + rng.normal(0, 1, rows)).round(2)
    odds = 3 * (frame["dose"] - 5) - (frame["weight"] - 70) / 5 + 3 * (frame["site"] == "west")
    frame["outcome"] = np.where(odds + rng.logistic(size=rows) > 2.5, "ill", "well")
    monkeypatch.chdir(tmp_path)
    frame.to_csv("patients.csv", index=False)
    return frame


@pytest.fixture
def l1core(capsys, patients):
    """Run a command line in this process."""

    def run(*words):
        status = main([str(word) for word in words])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def select(l1core):
    """Run `l1core select` on patients.csv, with few subsamples."""
    return lambda *words: l1core("select", "patients.csv", "--subsamples", "4", *words)


@pytest.fixture
def spawn(patients):
    """Start a command line as a process of its own."""

    def start(*words, env=(), **options):
        environment = os.environ | {"PYTHONPATH": str(ROOT)} | dict(env)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return subprocess.Popen([sys.executable, "-m", "l1core", *words], env=environment, **pipes)

    return start
