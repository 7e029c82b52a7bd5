import copy
import io
import json
import os
import random

import numpy as np
import pandas as pd
import pytest

from l1core import InputError, __version__, load_model, select_features
from l1core.analysis import model_file

ODD_NUMBERS = [-1, 0, 2, 0.5, 1e308, 1e-320, 10**400, float("nan")]
ODD_VALUES = [*ODD_NUMBERS, None, True, "", "binary", "\ud800", [], [[]], [1], ["a", "a"], {}]


@pytest.fixture(params=["level", "outcome", "grade"])
def frame(request, clinic):
    return clinic(request.param).rename(columns={"dose": "剂量 =1+1"})


@pytest.fixture
def selection(frame):
    return select_features(frame, frame.columns[-1], n_features=3, keep="noise0", log="age")


def test_a_saved_model_predicts_exactly_as_the_selection(selection, frame, tmp_path):
    path = tmp_path / "model.json"
    selection.save(path)
    assert [each.name for each in tmp_path.iterdir()] == ["model.json"]
    content = path.read_bytes()
    for source in (path, str(path), content, io.BytesIO(content), io.StringIO(content.decode())):
        model = load_model(source)
        assert model.predictions(frame).equals(selection.model.predictions(frame))
        assert model_file.model_to_json(model) == content
    frame.to_csv(tmp_path / "new.csv", index=False)
    pd.testing.assert_series_equal(model.predict(tmp_path / "new.csv"), selection.predict(frame))


def test_the_file_says_where_it_came_from_and_holds_the_bounded_weights(selection):
    plain = json.loads(selection.to_json())
    assert (plain["format_version"], plain["version"]) == (1, __version__)
    assert plain["data"]["digest"] == selection.analysis.table.digest
    assert plain["settings"]["keep"] == plain["kept"] == ["noise0"]
    assert "scheduler" not in plain["settings"]
    assert np.abs(plain["bounded"]["weights"])[:, 1:].sum() == pytest.approx(selection.l1_bound)


def test_a_failed_save_leaves_the_old_file(selection, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "model.json"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        selection.save(path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_saving_over_the_table_or_nowhere_is_refused(clinic, tmp_path):
    path = tmp_path / "table.csv"
    clinic("level").to_csv(path, index=False)
    selection = select_features(path, "level", l1_bound=1)
    with pytest.raises(InputError, match="the table itself"):
        selection.save(path)
    for place in (tmp_path, tmp_path / "absent" / "model.json"):
        with pytest.raises(InputError, match="Cannot write"):
            selection.save(place)


def test_unusable_files_get_a_clear_error(selection, tmp_path, monkeypatch):
    content = selection.to_json()
    for bad in (b"", b"[]", b"a,b\n1,2\n", b"\x80\x04K\x01.", b"[" * 100_000, content[:-30]):
        with pytest.raises(InputError, match="not an l1core model"):
            load_model(bad)
    with pytest.raises(InputError, match="newer"):
        load_model(content.replace(b'"format_version": 1', b'"format_version": 2'))
    with pytest.raises(InputError, match="'refit'"):
        load_model(
            json.dumps({k: v for k, v in json.loads(content).items() if k != "refit"}).encode()
        )
    with pytest.raises(InputError, match="Cannot read"):
        load_model(tmp_path / "absent.json")
    monkeypatch.setattr(model_file, "MAX_BYTES", len(content) - 1)
    with pytest.raises(InputError, match="not an l1core model"):
        load_model(io.BytesIO(content))


def places_in(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places_in(node[key])


def damaged(content, rng):
    if rng.random() < 0.25:
        start = rng.randrange(len(content))
        return content[:start] + rng.randbytes(rng.randrange(3)) + content[start + 1 :]
    plain = json.loads(content)
    for _ in range(rng.choice([1, 1, 2])):
        node, key = rng.choice(list(places_in(plain)))
        if rng.random() < 0.2:
            del node[key]
        else:
            node[key] = copy.deepcopy(rng.choice(ODD_VALUES))
    return json.dumps(plain).encode()


def test_any_damage_ends_in_predictions_or_an_input_error(selection, frame):
    rng, content, refused = random.Random(0), selection.to_json(), 0
    for _ in range(1000):
        try:
            predictions = load_model(damaged(content, rng)).predictions(frame[:5])
        except InputError:
            refused += 1
        else:
            assert predictions.notna().all(axis=None)
    assert 500 < refused < 1000
