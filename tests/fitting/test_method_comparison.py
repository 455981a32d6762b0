"""Calibration intervals and limits of agreement."""

import numpy as np
import pytest
from helpers import CLASSICAL, X, Y, fit_line, make_sample
from scipy import stats

import seaborn_lines as sl

approx = pytest.approx


@pytest.mark.parametrize("replicates", [1, 3, np.inf])
def test_calibration_interval_matches_fieller_formula(replicates):
    x, y = make_sample(15)
    b, a = np.polyfit(x, y, 1)
    ts, sxx = stats.t.ppf(0.975, 13) * np.std(y - a - b * x, ddof=2), 15 * x.var()
    x_offset, g = (28 - a) / b - x.mean(), ts**2 / (b * b * sxx)
    half_width = ts / b * np.sqrt((1 - g) * (1 / replicates + 1 / 15) + x_offset**2 / sxx)
    actual = fit_line("y_on_x", x, y, **CLASSICAL).prediction_band(y=28, replicates=replicates)
    assert actual == approx(x.mean() + (x_offset + np.array([-half_width, half_width])) / (1 - g))


def test_agreement_rejects_invalid_input():
    with pytest.raises(sl.LinesError, match="mean, which is zero in 1 row"):
        sl.agreement([0, *X], [0, *Y], percent=True)
    with pytest.raises(sl.LinesError, match="three complete pairs"):
        sl.agreement([1, 2, None], [1, 3, 4])


def test_agreement_reports_rmse_and_limits():
    assert sl.agreement(X, Y).rmse == approx(np.sqrt(8 / 5))
    assert "lower limit of agreement" in str(sl.agreement(X, Y))


def test_deming_report_includes_error_ratio():
    assert "yerr/xerr = 2" in str(fit_line("deming", X, Y))
