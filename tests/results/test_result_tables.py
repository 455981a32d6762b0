"""Results as printed text, HTML and DataFrames."""

import numpy as np
import pytest
from helpers import SLOPES, X, Y

import seaborn_lines as sl


def test_printed_fit_has_counts_statistics_and_notes():
    text = str(sl.fit_lines([*X, np.nan], [*Y, 0], ci_method="classical"))
    for expected_text in (
        "n = 5 (1 dropped)",
        "R^2 = 0.679",
        "F(1, 3) = 6.353, p = 0.086",
        "-0.2000",
    ):
        assert expected_text in text
    assert "x_on_y: the interval passes through vertical" in text
    assert "orthogonal: no band, because the data rule out no direction" in text


def test_html_escapes_names(ax):
    table = {"<i>x": X, "y": Y}
    overlay = ax.threelines("<i>x", "y", data=table, label="<script>")
    for result in (overlay, overlay.fits, overlay.fit):
        assert "&lt;script&gt;" in result._repr_html_() and "<i>" not in result._repr_html_()


def test_to_frame_has_slopes_and_interval_limits():
    fit = sl.fit_lines(X, Y)
    frame = fit.to_frame().set_index("method")
    assert frame["slope"].tolist() == pytest.approx(SLOPES)
    assert tuple(frame.loc["y_on_x", ["slope_ci_low", "slope_ci_high"]]) == fit["y_on_x"].slope_ci
