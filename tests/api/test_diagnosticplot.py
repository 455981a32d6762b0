"""The six panels of `diagnosticplot`, and the labels of influential points."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from helpers import METHOD_OPTIONS, X, Y, assert_nothing_overlaps, get_texts, make_sample
from matplotlib.text import Text
from scipy import stats

import seaborn_lines as sl


def test_panels_match_diagnose_and_label_influential_points():
    cows = sl.load_example("cows").set_index(pd.Index([f"cow {i}" for i in range(1, 7)]))
    figure = sl.diagnosticplot(cows, x="log_ratio", y="cell_count")
    table = sl.diagnose("log_ratio", "cell_count", data=cows)
    plotted_points = [np.asarray(ax.collections[0].get_offsets()).T for ax in figure.axes]
    expected = table.assign(abs_residual=table["residual"].abs())
    columns = ["residual", "residual", "abs_residual", "leverage", "cooks_distance", "studentized"]
    np.testing.assert_allclose([panel_y for _, panel_y in plotted_points], expected[columns].T)
    np.testing.assert_allclose(
        [panel_x for panel_x, _ in plotted_points[:2]], [cows["log_ratio"], table["fitted"]]
    )
    blom_positions = (table["studentized"].rank() - 0.375) / 6.25
    np.testing.assert_allclose(plotted_points[5][0], stats.norm.ppf(blom_positions))
    assert figure.axes[3].lines[-1].get_ydata()[0] == pytest.approx(4 / 6)
    assert sorted(get_texts(figure.axes[0])) == ["cow 4", "cow 5"]
    for ax in figure.axes[3:5]:
        ax.texts[0].remove()  # the threshold's label is outside the Axes
    assert_nothing_overlaps(figure)


@pytest.mark.parametrize(
    "x, y, options",
    [
        (X, 2 * X, {}),
        (X[:3], Y[:3], {}),
        (pd.date_range("2024", periods=5), Y, {"weights": X}),
        (X, Y, {"log_scale": True}),
    ],
)
def test_edge_case_data_is_plotted(x, y, options):
    figure = sl.diagnosticplot(x=x, y=y, **options)
    figure.canvas.draw()
    assert len(figure.axes[0].collections[0].get_offsets()) == len(y)


def test_constant_x_raises_and_leaves_no_figure():
    with pytest.raises(sl.LinesError, match="constant"):
        sl.diagnosticplot(x=np.ones(5), y=Y)
    assert not plt.get_fignums()


@pytest.mark.parametrize("method", METHOD_OPTIONS)
def test_point_labels_do_not_overlap_for_any_method(method):
    x, y = make_sample()
    x[:3], y[:3] = [20, 20.01, 20.02], [15, 15.01, 15.02]
    table = pd.DataFrame({"x": x, "y": y}, [f"sample number {i}" for i in range(40)])
    figure = sl.diagnosticplot(table, x="x", y="y", method=method, **METHOD_OPTIONS[method])
    diagnostics = sl.diagnose("x", "y", data=table, method=method, **METHOD_OPTIONS[method])
    np.testing.assert_allclose(
        figure.axes[0].collections[0].get_offsets()[:, 0], diagnostics["position"]
    )
    figure.canvas.draw()
    for ax in figure.axes:
        boxes = [Text.get_window_extent(text) for text in ax.texts]
        assert boxes and all(box.count_overlaps(boxes) == 1 for box in boxes)
