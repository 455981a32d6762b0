"""The residuals and Cook's distances of `diagnose`."""

import numpy as np
import pandas as pd
import pytest
from helpers import METHOD_OPTIONS, fit_line, make_sample

import seaborn_lines as sl

approx = pytest.approx


@pytest.mark.parametrize("method", [name for name in METHOD_OPTIONS if name != "x_on_y"])
def test_cooks_distance_matches_leave_one_out_refits(method):
    x, y = make_sample(15)
    table = sl.diagnose(x, y, method=method, **METHOD_OPTIONS[method])
    line, position = fit_line(method, x, y), table["position"].to_numpy()
    assert table["residual"].tolist() == approx(y - line.predict(x))
    assert table["fitted"].tolist() == approx(line.predict(position))
    weights = (
        np.ones(15) if method != "weighted_deming" else 1 / (position + line.predict(position)) ** 2
    )
    refits = (fit_line(method, np.delete(x, i), np.delete(y, i)) for i in range(15))
    squared_displacements = [
        weights @ (refit.predict(position) - line.predict(position)) ** 2 for refit in refits
    ]
    expected = np.array(squared_displacements) / (2 * (weights @ table["residual"] ** 2) / 13)
    assert table["cooks_distance"].tolist() == approx(expected, rel=1e-4, abs=1e-12)


def test_x_on_y_diagnostics_equal_y_on_x_with_swapped_variables():
    x, y = make_sample()
    pd.testing.assert_frame_equal(sl.diagnose(x, y, method="x_on_y"), sl.diagnose(y, x))
