"""Fits are unaffected by inapplicable options, a missing stderr and the default integer size."""

import sys

import numpy as np
from helpers import (
    X,
    Y,
    make_sample,
)

import seaborn_lines as sl


def test_standardize_without_orthogonal_line_has_no_effect():
    assert sl.fit_lines(X, Y, methods="y_on_x", standardize=True) == sl.fit_lines(
        X, Y, methods="y_on_x"
    )


def test_progress_report_tolerates_missing_stderr(monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    monkeypatch.setattr("seaborn_lines._utils.progress.DELAY_SECONDS", 0)
    assert len(sl.fit_lines(*make_sample(150), hue=np.arange(150) % 30)) == 30


def test_theil_sen_is_unchanged_with_32_bit_default_integer(monkeypatch):
    x, y = make_sample(100_000, noise=9)
    expected, arange = sl.fit_lines(x, y, methods="theil_sen"), np.arange

    def make_int32_range(*args, **kwargs):
        values = arange(*args, **kwargs)
        return values.astype(np.int32) if values.dtype == np.int64 and not kwargs else values

    monkeypatch.setattr(np, "arange", make_int32_range)
    assert sl.fit_lines(x, y, methods="theil_sen") == expected
