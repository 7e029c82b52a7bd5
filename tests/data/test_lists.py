"""What the columns' roles and preparation mean for the list that the user gets."""

import numpy as np
import pytest

from l1core import read_table, select_features
from l1core.data.examples import load_example


def features(frame):
    return select_features(frame, "y", l1_bound=1.5).features


def test_order_and_units_do_not_change_the_list(frame, rng):
    assert features(frame) == ["a", "b"]
    assert features(frame.iloc[rng.permutation(200), ::-1]) == ["a", "b"]
    for changed in (frame["b"] * 1000, frame["b"] * 1e-12, frame["b"] + 1e9):
        assert features(frame.assign(b=changed)) == ["a", "b"]


def test_copies_row_numbers_and_relabelled_targets_stay_off_the_list(frame):
    frame = frame.sort_values("y").assign(n=range(200), x2=-frame["a"], code=frame["y"] == "bad")
    assert features(frame) == ["a", "b"]


def test_renaming_levels_does_not_change_the_list(frame, rng):
    frame["k"] = np.where(frame["a"] > 0.3, "A", rng.choice(["B", "C"], 200))
    frame = frame.drop(columns="a")
    assert features(frame) == features(frame.replace({"k": {"A": "Z"}})) == ["k", "b"]


def test_a_single_feature_works(frame):
    assert features(frame[["a", "y"]]) == ["a"]


def test_the_generated_example_gives_its_true_features():
    example = load_example("wide")
    found = select_features(example.table, example.target).features
    assert set(found) == set(example.true_features)


@pytest.mark.parametrize(
    ("name", "target", "first"),
    [
        ("prostate.data", "lpsa", "lcavol"),
        ("titanic.csv", "Survived", "Sex"),
        ("SAheart.data", "chd", "age"),
        ("AirQualityUCI.csv", "C6H6(GT)", "PT08.S2(NMHC)"),
        ("UniversalBank.xls", "Personal Loan", "Income"),
        ("ames.parquet", "price", "Overall.Qual"),
    ],
)
def test_real_tables_lead_with_the_known_feature(real_data, name, target, first):
    assert select_features(real_data / "tables" / name, target, n_features=3).features[0] == first


@pytest.mark.parametrize(
    ("genes", "labels", "target", "shape"),
    [
        ("golub_genes_in_rows.csv", "golub_labels.csv", "cancer", (38, 7131)),
        ("exprsData.txt", "pData.txt", "type", (26, 504)),
    ],
)
def test_real_gene_tables_join_their_labels(real_data, genes, labels, target, shape):
    folder = real_data / "tables"
    table = read_table(folder / genes, transpose=True, labels=folder / labels)
    right = read_table(folder / labels).frame
    right = dict(zip(right.iloc[:, 0], right[target], strict=True))
    assert table.frame.shape == shape
    assert table.frame[target].tolist() == [right[name] for name in table.frame["sample"]]
    selection = select_features(table, target, n_features=3)
    assert (len(selection.features), list(selection.set_aside)) == (3, ["sample"])
