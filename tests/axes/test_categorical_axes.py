"""Lines on categorical axes, such as those of box, strip and bar plots."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns

import seaborn_lines as sl

approx = pytest.approx
DOSE = np.repeat([1, 2, 4], 2)
RESPONSE = 10 * DOSE + np.tile([-1, 1], 3)
TABLE = pd.DataFrame({"dose": DOSE, "y": RESPONSE})


@pytest.mark.parametrize(
    "draw, category_positions",
    [
        (lambda: sns.boxplot(x=DOSE, y=RESPONSE), [0, 1, 2]),
        (lambda: sns.stripplot(x=DOSE, y=RESPONSE, order=[4, 2, 1]), [2, 1, 0]),
        (lambda: sns.barplot(x=DOSE.astype(float), y=RESPONSE, errorbar=None), [0, 1, 2]),
        (lambda: sns.boxplot(x=DOSE, y=RESPONSE, native_scale=True), [1, 2, 4]),
        (lambda: sns.boxplot(x=DOSE, y=RESPONSE).set_xticks([0, 2], ["low", "high"]), [0, 1, 2]),
        (lambda: TABLE.groupby("dose")["y"].mean().plot.bar(), [0, 1, 2]),
        (lambda: TABLE.boxplot("y", by="dose"), [1, 2, 3]),
        (lambda: plt.bar(["1 mg", "2 mg", "4 mg"], [10, 20, 40]), [0, 1, 2]),
    ],
)
def test_line_passes_through_category_positions(draw, category_positions):
    draw()
    limits = (ax := plt.gca()).axis()
    overlay = ax.threelines(DOSE, RESPONSE, methods="y_on_x", ci=95)
    ax.figure.canvas.draw()
    line_x, line_y = overlay.lines[0].get_xydata().T
    assert np.interp(category_positions, np.sort(line_x), line_y[np.argsort(line_x)]) == approx(
        [10, 20, 40]
    )
    assert overlay.fit["y_on_x"].slope == approx(10) and ax.axis() == limits


def test_log_fit_passes_through_horizontal_box_positions(ax):
    sns.boxplot(y=10**DOSE, x=RESPONSE, orient="h")
    line = ax.threelines(RESPONSE, 10**DOSE, methods="x_on_y", log_scale=(False, True)).lines[0]
    assert np.interp([0, 1, 2], *line.get_xydata().T[::-1]) == approx([10, 20, 40])


@pytest.mark.parametrize(
    "draw, message",
    [
        (lambda: sns.boxplot(x=list("aabbcc"), y=RESPONSE), "must match the values"),
        (lambda: sns.boxplot(x=DOSE * 5, y=RESPONSE), "must match the values"),
        (lambda: pd.Series([10, 20, 40], list("abc")).plot.bar(), "must match the values"),
        (lambda: sns.boxplot(x=DOSE, y=RESPONSE, order=[2, 1, 4]), "ascending or descending order"),
    ],
)
def test_mismatched_or_unsorted_categories_raise(draw, message):
    with pytest.raises(sl.LinesError, match=message):
        draw().threelines(DOSE, RESPONSE)
