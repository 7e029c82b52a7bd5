"""Generated tables whose true features are known."""

import numpy as np
import pandas as pd

HOSTILE = ["=1+1", "a*b*c", "$x$", "<b>x</b>", "007", "[a](http://127.0.0.1/)", "n" * 59 + "1"]


def csv(frame):
    return frame.to_csv(index=False).encode()


def noise(rows=240, columns=6, seed=0):
    values = np.random.default_rng(seed).standard_normal((rows, columns)).round(3)
    return pd.DataFrame(values).add_prefix("x")


def _jitter(frame, scale):
    return np.random.default_rng(99).normal(scale=scale, size=len(frame))


def customers(seed=0):
    """`left` depends on `x0` and on `plan`."""
    frame = noise(300, seed=seed)
    rng = np.random.default_rng(seed + 1)
    frame.insert(0, "customer_id", [f"C{number:04}" for number in rng.permutation(len(frame))])
    frame["plan"] = rng.choice(["basic", "plus", "pro"], len(frame))
    odds = 2 * frame["x0"] + 3 * (frame["plan"] == "basic") - 1.5 + _jitter(frame, 1)
    return frame.assign(left=np.where(odds > 0, "yes", "no"))


def prices(seed=0):
    """`price` depends on `x1` and on the logarithm of `area`."""
    frame = noise(seed=seed)
    size = frame.pop("x5")
    price = 100 + 8 * size - 5 * frame["x1"] + _jitter(frame, 3)
    return frame.assign(area=np.exp(4 + 1.3 * size).round(1), price=price.round(2))


def species(seed=0):
    """`kind` has three classes, and depends on `x2` and `x3`."""
    frame = noise(seed=seed)
    scores = [frame["x2"] + _jitter(frame, 0.4), frame["x3"], -frame["x2"] - frame["x3"]]
    return frame.assign(kind=np.array(["ash", "elm", "oak"])[np.argmax(scores, axis=0)])


def driven_by(names, rows=240, columns=8):
    """These columns come first and all drive `outcome`, a name that needs no Train."""
    frame = noise(rows, columns)
    odds = frame.iloc[:, : len(names)].sum(axis=1) + _jitter(frame, 0.5)
    frame.columns = [*names, *frame.columns[len(names) :]]
    return frame.assign(outcome=np.where(odds > 0, "yes", "no"))
