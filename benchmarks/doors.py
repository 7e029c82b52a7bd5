"""Each feature, timed as users reach it, and how time and memory grow with the table.

python benchmarks/doors.py [ROWSxCOLUMNS[xtext] ...]

Lists have a fixed length, so that sizes compare. Memory is the peak that NumPy and Python allocate
during a first run. benchmarks/dashboard.py does the same for the browser.
"""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import l1core
from l1core.report.exports import EXPORTS

SIZES = ["500x30", "500x5000", "500x50000", "100000x50", "1000000x50"]
SIZES += ["20000x40xtext", "200000x40xtext"]
LENGTH = 8


def make_table(rows: int, columns: int, text: bool) -> pd.DataFrame:
    rng = np.random.default_rng(rows + columns)
    X = rng.standard_normal((rows, columns)) + 0.4 * rng.standard_normal((rows, 1))
    outcome = X[:, :LENGTH] @ np.linspace(-1.5, 2, LENGTH) + rng.logistic(size=rows) > 0.5
    if text:
        words = np.array(["poor", "weak", "fair", "good", "fine", "best"], dtype=object)
        frame = pd.DataFrame(words[np.digitize(X, [-1.2, -0.5, 0, 0.5, 1.2])])
    else:
        frame = pd.DataFrame(X.round(4))
    return frame.add_prefix("x").assign(outcome=np.where(outcome, "yes", "no"))


def doors(frame: pd.DataFrame, folder: Path, text: bool) -> Iterator[tuple[str, Callable]]:
    file, model = folder / "table.csv", folder / "model.json"
    frame.to_csv(file, index=False)
    if not text:
        X, y = frame.iloc[:, :-1].to_numpy(), frame["outcome"].to_numpy(str)
        selector = l1core.L1BallSelector(n_features=LENGTH)
        yield "Classifier", partial(l1core.L1BallLogisticRegression(2).fit, X, y)
        yield "Regression", partial(l1core.L1BallRegression(0.5).fit, X, y == "yes")
        yield (
            "Selector in a pipeline",
            partial(make_pipeline(selector, LogisticRegression()).fit, X, y),
        )
    yield "`read_table`", partial(l1core.read_table, file)
    select = partial(l1core.select_features, frame, "outcome")
    yield f"`select_features`, {LENGTH} features", partial(select, n_features=LENGTH)
    yield "`select_features`, recommended", select
    yield "… with score and stability", lambda: with_evidence(select())
    selection = with_evidence(select(n_features=LENGTH))
    for export in EXPORTS:
        yield f"Export {export.file_name}", partial(export.build, selection)
    selection.save(model)
    yield "`predict`", partial(l1core.load_model(model).predict, frame)
    yield "`l1core select`", partial(command, "select", file, "--target", "outcome")
    yield "`l1core predict`", partial(command, "predict", model, file)


def with_evidence(selection: l1core.Selection) -> l1core.Selection:
    selection.compute("validation")
    selection.compute("stability")
    return selection


def command(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "l1core", *arguments], check=True, capture_output=True)


def measure(name: str, door: Callable) -> str:
    memory = ""
    if not name.startswith(("`l1core", "Export", "…")):
        tracemalloc.start()
        door()
        memory = f" ({tracemalloc.get_traced_memory()[1] / 1e6:,.0f})"
        tracemalloc.stop()
    start = time.perf_counter()
    door()
    return f"{time.perf_counter() - start:.3f}{memory}"


def column(size: str) -> dict[str, str]:
    rows, columns, *text = size.split("x", 2)
    frame = make_table(int(rows), int(columns), bool(text))
    with tempfile.TemporaryDirectory() as folder:
        return {name: measure(name, door) for name, door in doors(frame, Path(folder), bool(text))}


def main(sizes: list[str]) -> None:
    column("100x12")  # Imports and compiled code load here.
    results = [column(size) for size in sizes]
    print("Seconds, and in brackets megabytes.\n")
    print("| |", " | ".join(sizes), "|\n" + "|---" * (len(sizes) + 1) + "|")
    for name in max(results, key=len):
        print("|", name, "|", " | ".join(result.get(name, "") for result in results), "|")


if __name__ == "__main__":
    main(sys.argv[1:] or SIZES)
