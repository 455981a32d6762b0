"""`Line.predict`, `Line.prediction_band` and `Line.bias`."""

import numpy as np
import pandas as pd
import pytest
from helpers import X, Y, make_sample
from scipy import stats

import seaborn_lines as sl


def test_predict_preserves_shape_and_accepts_dates():
    assert sl.fit_lines(X, Y)["y_on_x"].predict(np.ones((2, 3))).shape == (2, 3)
    line = sl.fit_lines(pd.date_range("2024-03-01", periods=5), Y)["y_on_x"]
    assert (
        line.predict(x=pd.Timestamp("2024-03-06")) == pytest.approx(7) == line.predict("2024-03-06")
    )
    assert abs(line.predict(y=7) - np.datetime64("2024-03-06")) < np.timedelta64(1, "s")
    assert "slope per day" in str(line)


def test_x_on_y_prediction_band_matches_ols_with_swapped_axes():
    x, y = make_sample(12)
    fit = stats.linregress(y, x)
    s = np.std(x - fit.slope * y, ddof=2)
    se = np.hypot(s * np.sqrt(1 + 1 / 12), fit.stderr * (30 - y.mean()))
    expected = fit.intercept + 30 * fit.slope + stats.t.ppf([0.025, 0.975], 10) * se
    line = sl.fit_lines(x, y, ci_method="classical")["x_on_y"]
    assert line.prediction_band(y=30) == pytest.approx(expected)


def test_percent_bias_limits_are_ordered_at_negative_level():
    [row] = sl.fit_lines(*make_sample())["y_on_x"].bias([-20]).to_dict("records")
    limits = row["percent_bias_low"], row["percent_bias_high"]
    assert limits == pytest.approx((-5 * row["bias_high"], -5 * row["bias_low"]))
