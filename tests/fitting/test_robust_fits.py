"""Huber's M-estimator, as `robust=True` applies it."""

import numpy as np
import pytest
from helpers import fit_line, get_slopes, make_sample

import seaborn_lines as sl
from seaborn_lines._estimators import huber

approx = pytest.approx


def test_robust_fit_is_insensitive_to_outliers():
    x, y = make_sample(100, noise=0.5)
    uncontaminated = sl.fit_lines(x, y)
    x[:3], y[:3] = 11, 200
    nonrobust, robust = (sl.fit_lines(x, y, robust=flag) for flag in (False, True))
    assert [robust.r, *get_slopes(robust)] == approx(
        [uncontaminated.r, *get_slopes(uncontaminated)], rel=0.1
    )
    assert nonrobust.r < 0 and "robust r" in str(robust)
    for shift in -x.mean(), 1e7:
        assert get_slopes(sl.fit_lines(x + shift, y - y.mean(), robust=True)) == approx(
            get_slopes(robust)
        )


def test_robust_se_approximates_bootstrap_se():
    x, y = make_sample(150)
    x[:4], y[:4] = 11, 80
    line = fit_line("geometric_mean", x, y, robust=True)
    resampled = fit_line("geometric_mean", x, y, robust=True, ci_method="bootstrap", n_boot=200)
    assert line.slope_se == approx(resampled.slope_se, rel=0.25)


def test_nonconvergence_warns_and_gives_nan(monkeypatch):
    x = np.arange(20.0)
    with pytest.warns(sl.LinesWarning, match="did not converge"):
        assert np.isnan(get_slopes(sl.fit_lines(x, x + 9 * (x == 4), robust=True))).all()
    monkeypatch.setattr(huber, "MAX_ITERATIONS", 2)
    with pytest.warns(sl.LinesWarning, match="did not converge"):
        assert np.isnan(sl.fit_lines(*make_sample(), robust=True).r)


def test_zero_inflated_counts_warn_and_give_nan():
    for seed in range(6):
        x, y = np.random.default_rng(seed).lognormal(size=30), np.r_[3, 1, np.zeros(28)]
        with pytest.warns(sl.LinesWarning, match="most points lie exactly on one line"):
            assert np.isnan(get_slopes(sl.fit_lines(x, y, robust=True))).all()
