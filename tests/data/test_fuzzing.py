"""Seeded random input. Set L1CORE_FUZZ to a number to run that many times as many cases."""

import gzip
import io
import os
import random

import numpy as np
import pandas as pd
import pytest

from l1core import InputError, read_table
from l1core.data.choices import Choices
from l1core.data.dataset import build_dataset
from l1core.data.matrix.preparation import Preparation
from l1core.data.table import table_from_frame
from l1core.data.target import guess_target

SCALE = int(os.environ.get("L1CORE_FUZZ", "1"))
PIECES = [
    *(",", ";", "\t", "|", " ", "\n", "\r", '"', "#", "\0", "\ufeff", "\n\n", ",,", "sep=", "é"),
    *("1", "-999", "1,5", "1.234", "007", "1e999", "1e300", "9" * 30, "inf", "NA", "True", "²"),
    *("Total", "id", "date", "2024-01-31", "(", "%", "$", "---", "-", "中", "Unnamed: 0"),
]
WORDS = ["red", "dark blue", "a,b", "x;y", 'say "hi"', "two\nlines", "None", "Größe", "中文", "a|b"]


def random_table(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.integers(8, 60))
    makers = [
        lambda: rng.normal(size=rows) * 10.0 ** rng.integers(-8, 9),
        lambda: np.where(rng.random(rows) < 0.15, np.nan, rng.normal(50, 20, rows).round(2)),
        lambda: rng.integers(-5, 10 ** rng.integers(1, 7), rows),
        lambda: rng.choice(rng.choice(WORDS, 3, replace=False), rows).astype(object),
        lambda: [f"{value:04}" for value in rng.permutation(rows)],
    ]
    kinds = [2, *rng.integers(len(makers), size=rng.integers(1, 7))]
    return pd.DataFrame({f"v {j}": makers[kind]() for j, kind in enumerate(rng.permutation(kinds))})


def saved(frame, dice):
    separator = dice.choice(",;\t|")
    text = frame.to_csv(
        index=False,
        sep=separator,
        decimal=dice.choice(".,"),
        na_rep=dice.choice(["", "NA", "?"]),
        quoting=dice.choice([0, 0, 1]),
        lineterminator=dice.choice(["\n", "\r\n"]),
    )
    return dice.choice(["", "", "Report\n\n", "# made today\n"]) + text


def use(read):
    """Take an input as far as a matrix. Only an InputError may stop it."""
    try:
        table = read()
        dataset = build_dataset(table, Choices(guess_target(table).column))
    except InputError:
        return False
    preparation, matrix = dataset.fit_preparation()
    assert np.isfinite(matrix).all()
    assert set(dataset.skewed) <= set(dataset.sources)
    again = Preparation.from_dict(preparation.to_dict()).transform(table)[dataset.rows]
    np.testing.assert_allclose(again, matrix, atol=1e-6)
    return True


@pytest.mark.parametrize("seed", range(60 * SCALE))
def test_a_saved_table_comes_back(seed):
    frame, dice = random_table(seed), random.Random(seed)
    content = saved(frame, dice).encode(dice.choice(["utf-8", "utf-8-sig", "utf-16"]))
    table = read_table(gzip.compress(content) if seed % 5 == 0 else content)
    pd.testing.assert_frame_equal(table.frame, frame, check_exact=True, check_dtype=False)


@pytest.mark.parametrize("batch", range(6 * SCALE))
def test_damaged_text_gives_a_result_or_an_input_error(batch):
    results = []
    for seed in range(25 * batch, 25 * batch + 25):
        dice = random.Random(seed)
        text = saved(random_table(seed), dice) if seed % 4 else ""
        for _ in range(dice.randint(1, 4 if text else 40)):
            at = dice.randint(0, min(len(text), dice.choice([30, 10_000])))
            text = text[:at] + dice.choice(PIECES) + text[at + dice.choice([0, 0, 1, 9]) :]
        content, turn = text.encode(), seed % 7 == 0
        labels = content if seed % 11 == 0 else None
        results.append(use(lambda: read_table(content, transpose=turn, labels=labels)))  # noqa: B023
    assert any(results)


@pytest.mark.parametrize("kind", ["gzip", "openpyxl", "odf", "parquet"])
def test_damaged_bytes_give_a_result_or_an_input_error(kind):
    frame, buffer = random_table(1), io.BytesIO()
    if kind == "gzip":
        frame.to_csv(buffer, compression={"method": "gzip", "mtime": 0})
    elif kind == "parquet":
        frame.to_parquet(buffer)
    else:
        frame.to_excel(buffer, engine=kind)
    assert use(lambda: read_table(buffer))
    for seed in range(40 * SCALE):
        dice, content = random.Random(seed), bytearray(buffer.getvalue())
        for _ in range(dice.randint(1, 3)):
            content[dice.randrange(len(content))] = dice.randrange(256)
        cut = dice.choice([None, None, dice.randrange(len(content))])
        use(lambda: read_table(bytes(content[:cut])))  # noqa: B023


@pytest.mark.parametrize("seed", range(30 * SCALE))
def test_odd_dataframes_give_a_result_or_an_input_error(seed):
    dice, frame = random.Random(seed), random_table(seed)
    cells = [*PIECES, None, 1, 2.5, True, np.inf, -1e308, 1e-320, b"x", (1,), pd.Timestamp(0), 1j]
    for name in dice.sample(["id", "date", "patient", "year", 0, ("a", 1), "", "zip"], 3):
        pool = dice.sample(cells, dice.randint(1, 4))
        column = pd.Series([dice.choice(pool) for _ in frame.index], dtype=object)
        frame.insert(dice.randint(0, frame.shape[1]), name, column.infer_objects())
    use(lambda: table_from_frame(frame))
