import copy
import json
import pickle

import numpy as np
import pandas as pd
import pytest

from l1core import InputError, read_table
from l1core.data.matrix.preparation import Preparation

TRAIN, TEST = np.arange(0, 150), np.arange(150, 200)


@pytest.fixture
def mixed(frame, rng):
    levels = ["red"] * 90 + ["blue"] * 60 + [None] * 30 + [f"rare {i % 5}" for i in range(20)]
    frame.insert(1, "colour", rng.permutation(np.array(levels, dtype=object)))
    frame = frame.assign(sex=rng.choice(["f", "m"], 200), kids=rng.choice(["0", "1", "2+"], 200))
    frame.loc[::9, "a"], frame.loc[5, "a"], frame.loc[:3, "b"] = np.nan, np.inf, -999
    return frame.assign(size=np.exp(frame["c"]).round(1) - 0.1 * (frame["c"] > 0))


def test_a_fold_matches_the_same_steps_done_by_hand(mixed, build):
    train, test, source, _ = build(mixed).prepare(TRAIN, TEST)
    numbers = mixed[["a", "b", "c", "size"]].replace([np.inf, -999], np.nan)
    a, b, c, size = numbers.fillna(numbers.iloc[TRAIN].median()).T.to_numpy()
    colour = mixed["colour"]
    colours = [colour == "blue", colour == "red", colour.isna(), colour.str.startswith("rare")]
    kids = [mixed["kids"] == level for level in ("0", "1", "2+")]
    raw = np.column_stack([a, *colours, b, c, mixed["sex"] == "m", *kids, size]).astype(float)
    expected = (raw - raw[TRAIN].mean(axis=0)) / raw[TRAIN].std(axis=0)
    np.testing.assert_allclose(np.vstack([train, test]), expected, atol=1e-12)
    assert source.tolist() == [0, 1, 1, 1, 1, 2, 3, 4, 5, 5, 5, 6]
    assert (train.flags.f_contiguous, test.flags.f_contiguous) == (True, True)


def test_a_held_out_row_changes_nothing_that_is_learned(mixed, build):
    before = build(mixed).prepare(TRAIN, TEST)
    mixed.loc[170, ["a", "c", "colour", "sex"]] = [1e6, np.nan, "new", "other"]
    after = build(mixed).prepare(TRAIN, TEST)
    np.testing.assert_array_equal(before[0], after[0])
    np.testing.assert_array_equal(np.delete(before[1], 20, 0), np.delete(after[1], 20, 0))


def test_a_term_names_the_same_level_in_every_fold(mixed, build):
    prepare, everyone = pickle.loads(pickle.dumps(build(mixed).prepare)), np.arange(200)
    _, whole, _, all_terms = prepare(everyone, everyone)
    red_or_missing = mixed["colour"].fillna("red") == "red"
    rows = np.flatnonzero(red_or_missing & ((mixed["sex"] == "m") | (everyone < 60)))
    _, part, _, terms = prepare(rows, everyone)
    shared, here, there = np.intersect1d(terms, all_terms, return_indices=True)
    assert len(shared) == len(terms) == 9  # Of two colours, one has an indicator.
    correlations = np.corrcoef(part[:, here].T, whole[:, there].T)[:9, 9:].diagonal()
    assert correlations.min() > 0.99


def test_a_column_constant_or_empty_in_one_fold_is_zero(frame, build):
    frame = frame.assign(late=[0.1] * 150 + [2.0] * 50, gone=frame["c"].shift(150) ** 2)
    train, test, _, _ = build(frame).prepare(TRAIN, np.array([], dtype=int))
    assert not train[:, 3:].any()
    assert test.shape == (0, 5)


@pytest.mark.parametrize(
    ("counts", "levels"),
    [
        ({"A": 100, "B": 91, "C": 9}, ["B"]),
        ({"A": 100, "B": 90, "C": 10}, ["A", "B", "C"]),
        ({"A": 100, "B": 90, "C": 5, "D": 5}, ["A", "B", "(other)"]),
        ({"A": 100, "B": 50, "C": 45, "D": 5}, ["A", "B", "C"]),
        ({"A": 150, None: 50}, ["(missing)"]),
        ({"A": 20, "B": 17, "C": 3}, ["A", "B", "C"]),
    ],
)
def test_rare_levels_are_pooled(frame, build, counts, levels):
    values = [level for level, count in counts.items() for _ in range(count)]
    preparation, _ = build(frame[: len(values)].assign(k=values)).fit_preparation()
    columns = preparation.columns[3:]
    assert [column.level for column in columns] == levels
    assert columns[0].rows == counts.get(levels[0], 50)


@pytest.fixture
def fitted(mixed, build):
    return build(mixed, log=["size"]).fit_preparation()


def test_the_saved_preparation_gives_the_training_matrix_again(mixed, fitted):
    preparation, matrix = fitted
    loaded = Preparation.from_dict(json.loads(json.dumps(preparation.to_dict(), allow_nan=False)))
    file = mixed.iloc[:, ::-1].rename(columns=str.upper).to_csv(index=False, sep=";", decimal=",")
    for rows in (mixed, read_table(file.encode())):
        np.testing.assert_allclose(loaded.transform(rows), matrix, atol=1e-12)
    small = loaded.restrict(["sex", 1])
    assert small.sources == ("colour", "sex")
    np.testing.assert_allclose(
        small.transform(mixed[["sex", "colour"]]), matrix[:, [1, 2, 3, 4, 7]]
    )


def test_each_row_is_prepared_alike_alone_or_among_others(mixed, fitted):
    preparation, matrix = fitted
    for row in range(20):
        table = read_table(mixed.iloc[[row]].to_csv(index=False).encode())
        np.testing.assert_allclose(preparation.transform(table), matrix[[row]], atol=1e-12)


def test_a_level_among_numbers_is_not_lost_as_a_stray_word(mixed, fitted):
    preparation, matrix = fitted
    rows = [*np.flatnonzero(mixed["kids"] != "2+")[:20], np.flatnonzero(mixed["kids"] == "2+")[0]]
    table = read_table(mixed.iloc[rows].to_csv(index=False).encode())
    assert table.frame["kids"].dtype == int
    np.testing.assert_allclose(preparation.transform(table), matrix[rows], atol=1e-12)


def test_new_levels_words_and_codes_are_coped_with(fitted):
    preparation, notes = fitted[0].restrict(["a", "colour", "c", "size"]), []
    odd = {"a": ["1.5", "broken"], "colour": [" RED", "mauve"], "c": [0, -999], "size": [1, -5]}
    plain = {"a": [1.5, None], "colour": ["red", "rare 1"], "c": [0, None], "size": [1, 0.1]}
    plain["size"][1] = preparation.rules[-1].log_floor
    np.testing.assert_array_equal(
        preparation.transform(pd.DataFrame(odd), notes), preparation.transform(pd.DataFrame(plain))
    )
    assert "'broken'" in notes[0]
    assert any("'mauve'" in note for note in notes)


def test_new_rows_that_do_not_fit_are_refused(mixed, fitted):
    with pytest.raises(InputError, match="lacks 2 columns that the model needs: 'a' and 'sex'"):
        fitted[0].transform(mixed.drop(columns=["a", "sex"]))
    with pytest.raises(InputError, match="expects numbers in 'c'"):
        fitted[0].transform(mixed.assign(c=mixed["colour"]))


def places(plain, path=()):
    yield path
    if isinstance(plain, dict | list):
        for key in plain if isinstance(plain, dict) else range(len(plain)):
            yield from places(plain[key], (*path, key))


def test_any_damage_is_refused_or_harmless(mixed, fitted):
    refused, rows = 0, mixed[:3]
    sound = {"all": fitted[0].restrict(["colour", "size"]).to_dict()}
    for *path, last in list(places(sound))[1:]:
        for junk in (None, "x", -1, 0, float("nan"), 10**400, True, [], [[]], {}, KeyError):
            parent = damaged = copy.deepcopy(sound)
            for key in path:
                parent = parent[key]
            if junk is KeyError:
                del parent[last]
            else:
                parent[last] = junk
            try:
                assert np.isfinite(Preparation.from_dict(damaged.get("all")).transform(rows)).all()
            except InputError:
                refused += 1
    assert refused > 350


def test_a_blank_that_training_never_saw_is_pointed_out(mixed, fitted):
    notes = []
    fitted[0].transform(mixed.assign(sex=None), notes)
    assert any("'sex'" in note and "missing value: 200 cells" in note for note in notes)


def test_names_and_levels_guarded_for_a_spreadsheet_still_match(frame, build):
    frame["=1+1"] = np.where(frame["a"] > 0, "+ve", "-ve")
    preparation, matrix = build(frame).fit_preparation()
    guarded = frame.assign(**{"'=1+1": "'" + frame["=1+1"]}).drop(columns="=1+1")
    np.testing.assert_allclose(preparation.transform(guarded), matrix, atol=1e-12)


def test_a_name_that_starts_with_a_tilde_is_no_home_folder():
    with pytest.raises(InputError, match="There is no file"):
        read_table("~$book.xlsx")
