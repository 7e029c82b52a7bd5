"""Time and memory from a file's bytes to a prepared matrix, beside a bare `pd.read_csv`.

    python benchmarks/reading.py            # the usual sizes
    python benchmarks/reading.py --large    # also 500 x 50,000 and 1,000,000 x 50

Times are CPU seconds, the best of three. "Tuned" is `read_csv(low_memory=False)`, which is faster
on wide files. Memory is the growth of a fresh process's peak resident size, so it needs Linux or
macOS; its budget is four times the float64 matrix, plus the file.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from l1core.data.choices import Choices
from l1core.data.dataset import build_dataset
from l1core.data.reading import read_table

USUAL = [
    ("numbers", 200, 20_000),
    ("numbers", 200_000, 50),
    ("gaps", 200, 20_000),
    ("gaps", 200_000, 50),
    ("text", 200_000, 50),
    ("text", 200, 5_000),
    ("money", 50_000, 20),
]
LARGE = [
    ("numbers", 500, 5_000),
    ("numbers", 500, 50_000),
    ("numbers", 100_000, 50),
    ("numbers", 1_000_000, 50),
]


def write_table(path, kind, rows, columns):
    rng = np.random.default_rng(0)
    cells = rng.standard_normal((rows, columns)).round(4)
    if kind == "gaps":
        cells[rng.random(cells.shape) < 0.05] = np.nan
    if kind == "text":
        cells = rng.choice(np.array(["red", "green", "blue", "grey"], dtype=object), cells.shape)
    frame = pd.DataFrame(cells).add_prefix("x")
    if kind == "money":
        frame = frame.map(lambda value: f"${abs(value) * 54321:,.2f}")
    target = pd.Series(rng.choice(["yes", "no"], rows), name="target")
    pd.concat([frame, target], axis=1).to_csv(path, index=False, na_rep="NA")


def prepare(path):
    table = read_table(path)
    dataset = build_dataset(table, Choices("target"))
    return table, dataset, dataset.fit_preparation()[1]


def best_time(work):
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def peak_bytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def measure(path):
    threadpool_limits(1)
    prepare(b"x,target\n" + b"1.5,yes\n2,no\n3,no\n" * 5)
    before = peak_bytes()
    _, dataset, matrix = prepare(path)
    memory = (peak_bytes() - before) / (4 * matrix.nbytes + path.stat().st_size)
    rows = np.random.default_rng(0).permutation(len(matrix))
    held_out, train = map(np.sort, np.split(rows, [len(rows) // 5]))
    fold = best_time(partial(dataset.prepare, train, held_out))
    bare = best_time(partial(pd.read_csv, path))
    tuned = best_time(partial(pd.read_csv, path, low_memory=False))
    return bare, tuned, best_time(partial(prepare, path)), memory, fold


def in_fresh_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--large", action="store_true", help="add the largest sizes")
    cases = USUAL + LARGE * parser.parse_args().large
    print("| Cells | Shape | read_csv | Ours | Ratio | To tuned | Memory, of budget | One fold |")
    print("|---|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for kind, rows, columns in cases:
            in_fresh_process(write_table, path, kind, rows, columns)
            bare, tuned, ours, memory, fold = in_fresh_process(measure, path)
            print(
                f"| {kind} | {rows:,} x {columns:,} | {bare:.2f} s | {ours:.2f} s "
                f"| {ours / bare:.1f} | {ours / tuned:.1f} | {memory:.0%} "
                f"| {fold * 1000:.0f} ms |",
                flush=True,
            )


if __name__ == "__main__":
    main()
