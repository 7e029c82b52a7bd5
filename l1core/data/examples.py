"""Tables to try the product on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from l1core.data.notes import quoted, suggestion
from l1core.data.table import Table, table_from_frame
from l1core.errors import InputError


@dataclass(frozen=True)
class Example:
    """A table, its target, and a line that says what it is and who made it."""

    table: Table
    target: str
    description: str
    true_features: tuple[str, ...] = ()
    """The columns that the target was generated from, where that is known."""


def _breast_cancer() -> Example:
    from sklearn.datasets import load_breast_cancer

    data = load_breast_cancer(as_frame=True)
    frame = data.data.assign(diagnosis=data.target_names[data.target])
    return Example(
        table_from_frame(frame, "breast_cancer"),
        "diagnosis",
        "30 measurements of cell nuclei in 569 breast tumours, malignant or benign "
        "(Wolberg, Street and Mangasarian, University of Wisconsin).",
    )


def _wine() -> Example:
    from sklearn.datasets import load_wine

    data = load_wine(as_frame=True)
    frame = data.data.assign(cultivar=[f"cultivar {code + 1}" for code in data.target])
    return Example(
        table_from_frame(frame, "wine"),
        "cultivar",
        "13 chemical measurements of 178 Italian wines from three cultivars "
        "(Forina and others, Genoa).",
    )


def _diabetes() -> Example:
    from sklearn.datasets import load_diabetes

    data = load_diabetes(as_frame=True, scaled=False)
    return Example(
        table_from_frame(data.data.assign(progression=data.target), "diabetes"),
        "progression",
        "10 baseline measurements of 442 patients with diabetes, and its progression a year on "
        "(Efron, Hastie, Johnstone and Tibshirani, 2004).",
    )


def _wide() -> Example:
    rng = np.random.default_rng(0)
    rows, modules, size = 300, 200, 10
    shared = np.repeat(rng.standard_normal((rows, modules)), size, axis=1)
    genes = 0.6 * shared + 0.8 * rng.standard_normal(shared.shape)
    frame = pd.DataFrame(genes.round(3), columns=[f"gene_{j:04}" for j in range(1, 2001)])
    effects = {
        "gene_0042": 2,
        "gene_0317": -2,
        "gene_0808": 1.5,
        "gene_1234": -1.5,
        "gene_1905": 1.5,
    }
    odds = frame[list(effects)].to_numpy() @ list(effects.values()) + rng.logistic(size=rows)
    frame["responds"] = np.where(odds > 0, "yes", "no")
    return Example(
        table_from_frame(frame, "wide"),
        "responds",
        f"Generated: 300 samples and 2,000 correlated genes, of which only {', '.join(effects)} "
        "affect the outcome.",
        tuple(effects),
    )


_MAKERS: dict[str, Callable[[], Example]] = {
    "breast_cancer": _breast_cancer,
    "wine": _wine,
    "diabetes": _diabetes,
    "wide": _wide,
}
EXAMPLES = tuple(_MAKERS)


@cache
def load_example(name: str) -> Example:
    """Return one of `EXAMPLES`."""
    if name not in _MAKERS:
        raise InputError(f"There is no example {quoted(name)}. {suggestion(name, EXAMPLES)}")
    return _MAKERS[name]()
