import numpy as np
import pandas as pd
import pytest

from l1core import InputError
from l1core.data.notes import Alert

ROWS = np.arange(200)
DAYS = pd.date_range("2024-01-01", periods=200)


def drawn(low, high):
    return np.random.default_rng(2).integers(low, high, 200)


def distinct(count):
    return np.random.default_rng(2).choice(count, 200, replace=False)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("n", ROWS + 1, "row number"),
        ("n", np.random.default_rng(1).permutation(230)[:200] + 1000, "row number"),
        ("CustomerId", ROWS**2 * 7 + 5, "identifier"),
        ("X", np.sort(distinct(400)), "row number"),
        ("X", np.sort(distinct(50_000)), "row number in a file sorted by class"),
        ("Unnamed: 0.1", distinct(4000), "identifier"),
        ("pid", distinct(500), "identifier"),
        ("studyid", np.sort(distinct(50_000)), "identifier"),
        ("Sample No", distinct(50_000), "identifier"),
        ("Date", ROWS // 24 + 1, "date"),
        ("fold", ROWS % 5, "split"),
        ("train", (ROWS % 4 > 0) * 1, "split"),
        ("train", ROWS % 4 > 0, "split"),
        ("train", np.where(ROWS < 140, "TRUE", "FALSE"), "split"),
        ("pidnum", distinct(500), "identifier"),
        ("subjno", distinct(500), "identifier"),
        ("period", [f"{1970 + row // 40}Q{row % 4 + 1}" for row in ROWS], "date"),
        ("period", [f"{1970 + row // 100}M{row % 12 + 1:02}" for row in ROWS], "date"),
        ("seen", DAYS.strftime("%b-%d-%Y"), "date"),
        ("ref", [f"K-{row}" for row in ROWS], "identifier"),
        ("remark", [f"the parcel came {row} days too late" for row in ROWS], "free text"),
        ("seen", DAYS, "date"),
        ("seen", DAYS.strftime("%d/%m/%Y"), "date"),
        ("seen", np.repeat(DAYS[:5].strftime("%b %d, %Y"), 40), "date"),
        ("start_date", 45000 + ROWS * 3 % 50, "date"),
        ("same", 0.1, "constant"),
        ("same", "x", "constant"),
        ("same", ["x"] * 198 + ["y", "z"], "nearly constant"),
        ("nothing", np.nan, "empty"),
        ("part", ["train", "train", "test", "train"] * 50, "split"),
    ],
)
def test_what_is_no_feature_is_set_aside_with_its_reason(frame, build, name, values, reason):
    dataset = build(frame.sort_values("y").assign(**{name: values}))
    assert list(dataset.set_aside) == [name]
    assert reason in dataset.set_aside[name]
    assert dataset.roles["role"].tolist() == ["feature"] * 3 + ["target", "set aside"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", np.sort(np.random.default_rng(1).choice(90_000, 200, replace=False))),
        ("age", ROWS + 1),
        ("Week", ROWS + 1),
        ("pulse", np.random.default_rng(1).permutation(200) + 43),
        ("acid", ROWS * 13),
        ("room number", ROWS % 7),
        ("days since date", ROWS % 70),
        ("time", ROWS * 5),
        ("patient age", 20 + ROWS % 50),
        ("country", np.resize(list("ABCDEFGHIJKL"), 200)),
        *((name, drawn(100, 90_000)) for name in ("Revenue per customer", "AMOUNT_PAID")),
        *(
            (name, drawn(10_000, 10**6))
            for name in ("platelet number", "cell_number", "price index")
        ),
        *((name, drawn(10, 9000)) for name in ("LIPID", "NO", "ID1", "lines of code")),
        *((name, drawn(0, 90)) for name in ("date_diff", "days_until_due_date")),
        *((name, drawn(0, 2)) for name in ("has_date", "train")),
        ("Date palm yield", drawn(1, 9000) / 7),
        ("dilution", np.resize(["1:10", "1:20", "1:40"], 200)),
        (
            "subject",
            np.array(["maths", "art", "law", "music", "Latin", "sport", "drama"])[ROWS % 7],
        ),
        ("animal", np.sort(np.resize(["cat", "dog", "cow", "pig", "hen", "fox"], 200))),
        ("age_child", drawn(1, 12)),
        ("stored", np.resize([-20, 4, 25, 37], 200)),
        ("stored", np.resize([-80, -20, 4], 200)),
        ("payoff", np.resize([-10, 0, 5, 20], 200)),
        ("signs", np.resize([-1, 0, 1], 200)),
        ("scale", np.resize([-10, 0, 10], 200)),
    ],
)
def test_a_real_measurement_stays_as_it_is(frame, build, name, values):
    dataset = build(frame.assign(**{name: values}))
    assert (dataset.set_aside, dataset.groups, dataset.missing_codes) == ({}, None, {})
    assert dataset.values(name).tolist() == list(values)


def test_ranks_and_a_short_run_of_settings_are_no_row_numbers(frame, build, rng):
    ranks = {name: rng.permutation(50) + 1 for name in ("wealth", "trade", "clergy")}
    assert list(build(frame[:50].assign(**ranks, Dist=ROWS[:50] + 18, n=ROWS[:50])).set_aside) == [
        "n"
    ]


def test_time_beside_a_date_is_set_aside_only_if_it_goes_round_the_clock(frame, build):
    for clock in (ROWS % 24, ROWS % 24 * 100 + 30):
        assert list(build(frame.assign(Date=DAYS, Time=clock)).set_aside) == ["Date", "Time"]
    for duration in (drawn(5, 90), drawn(1, 230) / 10):
        assert list(build(frame.assign(Date=DAYS, Time=duration)).set_aside) == ["Date"]


def test_columns_that_add_up_to_the_target_stay_with_an_alert(frame, build, rng):
    def alerts(y):
        dataset = build(frame.assign(y=y))
        assert dataset.sources == ("a", "b", "c")
        return [note for note in dataset.notes if isinstance(note, Alert)]

    (note,) = alerts((frame["a"] - frame["c"]).round(2))
    assert "sum or difference of 'a' and 'c'" in note
    assert not alerts(frame["a"] + frame["c"] + rng.normal(0, 0.2, 200))
    assert not alerts(2 * frame["a"] + 3 * frame["c"])


def test_train_stays_where_it_has_an_effect(frame, build):
    assert "train" in build(frame.assign(train=(frame["a"] > -0.6) * 1)).sources


def test_a_full_set_of_class_flags_is_the_target_and_one_flag_gets_a_note(frame, build):
    frame = frame.assign(y=ROWS % 3, is0=(ROWS % 3 == 0) * 1)
    assert build(frame).set_aside == {}
    assert any("'is0' almost determines" in note for note in build(frame).notes)
    aside = build(frame.assign(is1=ROWS % 3 == 1)).set_aside
    assert aside == dict.fromkeys(["is0", "is1"], "the target under other labels")


def test_rows_numbered_within_each_class_are_set_aside(frame, build):
    dataset = build(frame.assign(k=frame.groupby("y").cumcount() + 1))
    assert dataset.set_aside == {"k": "a row number within each class"}


def test_a_column_can_be_brought_back_kept_or_excluded(frame, build):
    frame = frame.assign(n=ROWS, seen=DAYS.strftime("%d/%m/%Y"))
    dataset = build(frame, include=["n", "seen"], keep=["b"], exclude=["c"])
    assert (dataset.sources, dataset.kept) == (("a", "b", "n", "seen"), (1,))
    assert dataset.set_aside == {"c": "excluded by you"}
    np.testing.assert_array_equal(dataset.values("seen"), 19723 + ROWS)


def test_what_cannot_enter_is_not_passed_over_in_silence(frame, build):
    frame = frame.assign(ref=[f"K-{row}" for row in ROWS], seen=["01/02/2024", "03/04/2024"] * 100)
    notes = build(frame, include=["ref"]).notes
    assert any(isinstance(note, Alert) and "'ref' stays set aside" in note for note in notes)
    with pytest.raises(InputError, match="cannot be kept"):
        build(frame, keep=["ref"])
    with pytest.raises(InputError, match="day or the month first"):
        build(frame, include=["seen"])


def test_the_target_under_other_labels_is_set_aside(frame, build):
    bad = frame["y"] == "bad"
    frame = frame.assign(code=bad * 3 + 1, word=np.where(bad, "no", "ok"), gaps=bad * 1.0)
    frame.loc[:20, "gaps"] = np.nan
    assert build(frame).set_aside == dict.fromkeys(
        ["code", "word", "gaps"], "the target under other labels"
    )
    assert "code" in build(frame, include=["code"]).sources


def test_a_numeric_target_on_another_scale_is_set_aside(frame, build):
    frame = frame.assign(y=np.exp(frame["a"]), cents=np.exp(frame["a"]) * -100)
    assert set(build(frame).set_aside) == {"a", "cents"}


@pytest.mark.parametrize("task", ["binary", "regression"])
def test_an_excellent_predictor_stays_with_a_note(frame, build, rng, task):
    frame["y"] = frame["y"] == "bad" if task == "binary" else frame["a"] + frame["b"] / 2
    dataset = build(frame.assign(close=frame["y"] + rng.normal(0, 0.1, 200)))
    assert "close" in dataset.sources
    alerts = [note for note in dataset.notes if isinstance(note, Alert)]
    assert [alert[:30] for alert in alerts] == ["'close' almost determines 'y'."]


def test_exact_copies_are_listed_with_the_first_by_name(frame, build, rng):
    a, colour = frame["a"], rng.choice(["red", "green", "blue"], 200)
    copies = {"x4": 2 * a + 3, "x3": -a, "A0": a + 1e6, "near": a + rng.normal(0, 1e-4, 200)}
    copies |= {"colour": colour, "hue": np.char.add("dark ", colour)}
    copies |= {"flag": (colour == "red") * 1, "red": np.where(colour == "red", "yes", "no")}
    frame = frame.assign(**copies)
    expected = {"a": ("A0", "x3", "x4"), "colour": ("hue",), "flag": ("red",)}
    assert build(frame).copies == build(frame.iloc[::-1, ::-1]).copies == expected
    assert build(frame, keep=["x3"]).copies["x3"] == ("a", "A0", "x4")


def test_a_recurring_code_counts_as_missing_unless_the_user_objects(frame, build):
    frame = frame.assign(level=frame["c"].abs(), depth=frame["c"] ** 3 * 100)
    frame.loc[:4, ["a", "level", "depth"]] = -200
    dataset = build(frame)
    assert dataset.missing_codes == {-200: ["a", "level"]}
    assert [dataset.values(name).isna().sum() for name in ("a", "level", "depth")] == [5, 5, 0]
    assert build(frame, not_missing=["a=-200"]).missing_codes == {-200: ["level"]}
    assert build(frame, not_missing=[-200]).values("a").min() == -200


@pytest.mark.parametrize(("code", "values"), [(-9, 3), (-88, 3), (-200, 3), (-20, 30)])
def test_a_code_is_a_typical_one_or_stands_out_among_many_values(frame, build, code, values):
    frame["answer"] = np.where(ROWS < 20, code, ROWS % values)
    assert build(frame).missing_codes == {code: ["answer"]}


def test_a_lone_negative_value_among_many_genes_is_no_code(build, rng):
    genes = pd.DataFrame(rng.normal(150, 80, (40, 3000)).round()).assign(y=[0, 1] * 20)
    assert build(genes).missing_codes == {}


@pytest.mark.parametrize("code", [-1, 999])
def test_a_doubtful_code_is_pointed_out_and_can_be_declared(frame, build, code):
    frame["days"] = np.where(ROWS < 20, code, ROWS % 30)
    assert any(f"{code} recurs in 'days'" in note for note in build(frame).notes)
    assert build(frame).values("days").notna().all()
    assert build(frame, missing=[f"days={code}"]).values("days").isna().sum() == 20


def test_numbers_treated_as_a_category_get_their_stray_words_back(frame, build):
    frame["engine"] = ["rotary"] * 2 + ["4", "6"] * 99
    assert build(frame).values("engine").isna().sum() == 2
    assert set(build(frame, categorical=["engine"]).values("engine")) == {"4", "6", "rotary"}


def test_two_series_that_merely_rise_together_are_no_relabelling(frame, build):
    rising = frame[["a", "b"]].abs().cumsum()
    assert build(frame.assign(a=rising["a"], y=rising["b"])).set_aside == {}


def test_a_word_can_be_declared_missing(frame, build):
    frame["job"] = np.resize(["Unknown", "cook", "smith"], 200)
    assert set(build(frame, missing=["unknown"]).values("job")) == {"(missing)", "cook", "smith"}


@pytest.mark.parametrize(
    "columns",
    [
        {"patient": ROWS // 5},
        {"Subject ID": [f"S{row // 5}" for row in ROWS]},
        {"firm": [f"F{row // 5}" for row in ROWS], "year": 2000 + ROWS % 5},
        {"Chick": ROWS // 5 + 1, "Time": ROWS % 5 * 2},
    ],
)
def test_a_subject_measured_several_times_becomes_the_group(frame, build, columns):
    frame, name = frame.assign(**columns), next(iter(columns))
    dataset = build(frame)
    assert (dataset.group_column, name in dataset.sources) == (name, False)
    np.testing.assert_array_equal(pd.factorize(dataset.groups)[0], ROWS // 5)
    assert build(frame, groups=None).groups is None


@pytest.mark.parametrize("name", ["Subject", "PTID", "SEQN", "Cow"])
@pytest.mark.parametrize("alike", ["features", "features, shuffled", "target"])
def test_subjects_with_uneven_visits_are_found_under_any_name(build, rng, name, alike):
    subject = np.repeat(np.arange(40), rng.geometric(0.15, 40))
    noise = rng.normal(size=(len(subject), 8))
    if alike == "target":
        frame = pd.DataFrame(noise).assign(y=rng.integers(2, size=40)[subject])
    else:
        frame = pd.DataFrame(rng.normal(size=(40, 8))[subject] + 0.01 * noise)
        frame = frame.assign(y=rng.normal(size=len(subject)), mass=distinct(900)[subject])
    frame[name] = subject + 1
    if "shuffled" in alike:
        frame = frame.sample(frac=1, random_state=0)
    assert build(frame).group_column == name


def test_a_setting_with_a_strong_smooth_effect_is_no_group(frame, build):
    level = ROWS // 10 + 1
    assert build(frame.assign(level=level, y=level + 0.5 * frame["a"])).groups is None
    assert build(frame.assign(level=drawn(0, 30), y=drawn(0, 30) > 14)).groups is None


def test_any_column_can_be_the_group_and_a_row_with_none_is_alone(frame, build):
    frame["ward"] = np.where(ROWS < 2, np.nan, ROWS % 4)
    assert np.bincount(build(frame, groups="ward").groups).tolist() == [49, 49, 50, 50, 1, 1]


def test_a_log_scale_is_offered_for_skewed_columns(frame, build):
    frame = frame.assign(size=np.exp(2 * frame["c"]), rare=(ROWS < 12) * 1)
    assert build(frame).skewed == ("size",)
    dataset = build(frame, log=["size"])
    assert dataset.skewed == ()
    matrix = dataset.fit_preparation()[1]
    np.testing.assert_allclose(matrix[:, 3], matrix[:, 2], atol=1e-12)
    np.testing.assert_allclose(dataset.values("size"), frame["size"])
