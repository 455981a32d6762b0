"""Fits by hue level, and the `Fits` container."""

import numpy as np
import pytest
from helpers import BILL_COLUMNS, assert_fits_match, make_sample

import seaborn_lines as sl


def test_hue_fits_match_separate_fits_and_are_indexed_by_group(penguins):
    fits = sl.fit_lines(*BILL_COLUMNS.values(), data=penguins, hue="sex")
    assert_fits_match(fits, penguins, "sex")
    assert fits["female"] is fits[1] and "male" in fits and fits.n_dropped == 11
    assert "11 rows in no fitted group" in str(fits)
    assert sl.Fits([fits["male"], fits["female"]]) == fits
    assert [fit.group for fit in sl.Fits({"m": fits[0], "f": fits[1]})] == ["m", "f"]
    with pytest.raises(KeyError, match="'male', 'female'"):
        fits["chick"]
    numbered_fits = sl.fit_lines(*make_sample(1500), hue=np.arange(1500) % 150, methods="y_on_x")
    assert len(numbered_fits) == 150 and numbered_fits["149"].n == 10
