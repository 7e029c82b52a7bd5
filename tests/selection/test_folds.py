import numpy as np
import pytest

from l1core import InputError
from l1core.selection.folds import checked_splits, half_samples


@pytest.fixture
def study_of(make_study):
    return lambda y, n_classes, groups=None: make_study(
        np.ones((len(y), 1)), y, n_classes, (), groups
    )


def test_each_repeat_holds_out_every_row_once_with_classes_in_proportion(study_of):
    y = np.repeat([0, 1], [80, 20])
    splits = checked_splits(study_of(y, 2), seed=0)
    assert len(splits) == 20
    for repeat in range(4):
        held_out = np.concatenate([split.test for split in splits if split.repeat == repeat])
        assert sorted(held_out) == list(range(100))
    assert {(len(split.test), y[split.test].sum()) for split in splits} == {(20, 4)}
    assert len({split.test.tobytes() for split in splits}) == 20


def test_the_seed_decides_the_folds(study_of):
    study = study_of(np.arange(50.0), 0)
    first, again, other = (checked_splits(study, seed)[0].test.tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_a_numeric_target_is_spread_over_the_folds(study_of):
    for split in checked_splits(study_of(np.arange(200.0), 0), seed=0):
        assert np.bincount(split.test // 20).tolist() == [4] * 10


def test_a_small_class_means_fewer_folds(study_of):
    y = np.repeat([0, 1], [57, 3])
    splits = [split for split in checked_splits(study_of(y, 2), seed=0) if split.repeat == 0]
    assert [y[split.test].sum() for split in splits] == [1, 1, 1]


@pytest.mark.parametrize("seed", range(20))
def test_subjects_stay_whole_and_training_keeps_every_class(study_of, seed):
    rng = np.random.default_rng(seed)
    groups = rng.integers(12, size=70)
    y = rng.permutation(np.repeat([0, 1, 2, 3], [40, 26, 2, 2]))
    study = study_of(y, 4, groups)
    for split in checked_splits(study, seed) + half_samples(study, seed, 5):
        assert not set(groups[split.train]) & set(groups[split.test])
        assert set(y[split.train]) == {0, 1, 2, 3}


def test_halves_are_complementary(study_of):
    halves = half_samples(study_of(np.arange(41) % 2, 2), seed=0, pairs=3)
    assert len(halves) == 6
    for one, other in zip(halves[::2], halves[1::2], strict=True):
        assert sorted([*one.train, *other.train]) == list(range(41))
        assert abs(len(one.train) - len(other.train)) == 1


def test_classes_that_are_each_one_group_cannot_be_validated(study_of):
    y = np.repeat([0, 1], 10)
    with pytest.raises(InputError, match="too few groups"):
        checked_splits(study_of(y, 2, y), seed=0)
