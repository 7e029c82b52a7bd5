import numpy as np
import pytest

from l1core.selection.signal import has_signal


def noise(rng):
    return rng.normal(size=(60, 30)), (np.arange(60) < 12).astype(int), 2, (), None


def noise_by_subject(rng):
    groups = np.repeat(np.arange(24), rng.integers(1, 9, size=24))
    X = rng.normal(size=(24, 10))[groups] + 0.05 * rng.normal(size=(len(groups), 10))
    return X, (np.arange(24) % 2)[groups], 2, (), groups


def noise_beyond_kept(rng):
    kept = rng.normal(size=(60, 6))
    X = np.c_[kept, kept[:, :1] + 0.5 * rng.normal(size=(60, 20))]
    return X, 3 * kept[:, 0] + rng.normal(size=60), 0, tuple(range(6)), None


@pytest.mark.parametrize("draw", [noise, noise_by_subject, noise_beyond_kept])
def test_noise_passes_about_one_time_in_twenty(make_study, draw):
    passed = 0
    for seed in range(300):
        study = make_study(*draw(np.random.default_rng(seed)))
        passed += has_signal(study.sample(study.rows), study.groups, seed)
    assert passed <= 26  # The 99.7th percentile of a binomial(300, 0.05).


def test_a_signal_within_a_few_subjects_is_found(make_study):
    rng = np.random.default_rng(0)
    X, groups = rng.normal(size=(120, 20)), np.arange(120) % 3
    study = make_study(X, X[:, 3] + rng.normal(size=120), 0, groups=groups)
    assert has_signal(study.sample(study.rows), groups, 0)
