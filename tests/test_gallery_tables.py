"""The gallery's scripts work on other tables, once their first block is replaced.

`python tests/test_gallery_tables.py OUTPUT_DIRECTORY` saves the images for visual review.
"""

import itertools
import re
import runpy
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import seaborn_lines as sl

GALLERY = runpy.run_path(str(Path(__file__).parents[1] / "gallery" / "build.py"))
END_OF_BLOCK = "\n# Nothing below depends on this table.\n"
CONCEPT_SCRIPTS = {"plot_22_residuals", "plot_23_scissors", "plot_24_units", "plot_25_ellipse"}
SOURCES = {
    s.stem: s.read_text(encoding="utf-8")
    for s in GALLERY["SCRIPTS"]
    if s.stem not in CONCEPT_SCRIPTS
}


def build_table(x, y, rng, groups, subject_count, date_frequency):
    n = len(x)
    return pd.DataFrame(
        {
            "a": x,
            "b": y,
            "c": y * rng.lognormal(0, 0.2, n) / 50,
            "a again": x * rng.lognormal(0.05, 0.06, n),
            "a error": 0.05 * x,
            "b error": 0.1 * y,
            "Diet": np.resize(groups, n),
            "site": np.sort(np.resize(["north", "south"], n)),
            "animal": np.arange(n) % subject_count,
            "doubtful": np.arange(n) < 2,
            "when": rng.permutation(pd.date_range("2019-01-01", periods=n, freq=date_frequency)),
        }
    )


def make_small_table():
    """Return 24 rows with a negative slope, x of order 1e4 and y of order 1e-3."""
    rng = np.random.default_rng(0)
    x = rng.normal(42_000, 6_000, 24)
    y = 0.008 - 1e-7 * x + rng.normal(0, 3e-4, 24)
    return build_table(x, y, rng, ["lean", "fat"], subject_count=6, date_frequency="QS")


def make_large_table():
    """Return 1,500 lognormal rows that span three orders of magnitude, with missing values."""
    rng = np.random.default_rng(1)
    x = rng.lognormal(-4, 1, 1500)
    y = 4e6 * x**0.8 * rng.lognormal(0, 0.25, 1500)
    y[::97] = np.nan
    return build_table(
        x, y, rng, ["grass", "hay", "oats", "mixed"], subject_count=15, date_frequency="D"
    )


def make_user_variables(name, data):
    """Return the variables that a user would set for `data` in the first block of script `name`."""
    names = {"x": "a", "y": "b", "z": "c", "hue": "Diet", "col": "site", "subject": "animal"}
    names |= {"xerr": "a error", "yerr": "b error", "suspect": "doubtful"}
    names |= {"xlabel": "Dose (ng)", "ylabel": "Response (U)", "zlabel": "Uptake", "unit": "ng"}
    if name in (
        "plot_13_method_comparison",
        "plot_14_predicted",
    ):  # x and y measure the same quantity
        names["y"] = "a again"
    if name == "plot_18_trend":
        names["x"] = "when"
    a, b = data["a"], data["b"]
    numbers = {"new_x": a.median(), "new_y": b.mean(), "decision_levels": a.quantile([0.2, 0.8])}
    numbers |= {"x_error": a.std() / 10, "y_error": b.std() / 5, "replicates": 2}
    return {"data": data, "expected_exponent": 1, **names, **numbers}


def run_with_table(name, data):
    setup_block, script_body = SOURCES[name].split(END_OF_BLOCK)
    imports = re.findall(r"(?m)^(?:import|from) .*\n", setup_block)
    figure, output = GALLERY["run_script"](
        "".join(imports) + script_body, **make_user_variables(name, data)
    )
    figure.canvas.draw()
    return figure, output


def get_tick_label_boxes(axis):
    low, high = sorted(axis.get_view_interval())
    ticks = [
        tick
        for tick in axis.get_major_ticks() + axis.get_minor_ticks()
        if low <= tick.get_loc() <= high
    ]
    labels = [tick.label1 for tick in ticks if tick.label1.get_visible() and tick.label1.get_text()]
    # The bounding box of a rotated label is much larger than its text.
    return [label.get_window_extent() for label in labels if not label.get_rotation()]


# The lognormal table has one influential point, so the warning is correct.
LARGE_TABLE_PARAMETER = pytest.param(
    make_large_table, marks=pytest.mark.filterwarnings("ignore:.*The point at x = 0.78")
)


@pytest.mark.parametrize("make_table", [make_small_table, LARGE_TABLE_PARAMETER])
@pytest.mark.parametrize("name", SOURCES)
def test_script_runs_with_another_table(name, make_table):
    with plt.style.context("default"):
        figure, output = run_with_table(name, make_table())  # a warning would be an error
        for ax in figure.axes:
            if len(sl.get_fits(ax)):
                points, view = ax.dataLim.transformed(ax.transData), ax.bbox.padded(1)
                assert view.contains(*points.min) and view.contains(*points.max)
                assert points.width > view.width / 4 and points.height > view.height / 4
            for axis in ax.xaxis, ax.yaxis:
                pairs = itertools.combinations(get_tick_label_boxes(axis), 2)
                assert not any(a.padded(-1).overlaps(b.padded(-1)) for a, b in pairs)
    texts = [text.get_text() for ax in figure.axes for text in (*ax.texts, ax.title)]
    assert not re.search(r"(?<![\d.])0\.0+(?!\d)|\bnan\b", " ".join([*texts, output]))


if __name__ == "__main__":
    for name, make_table in itertools.product(SOURCES, [make_small_table, make_large_table]):
        with plt.style.context("default"):
            figure = run_with_table(name, make_table())[0]
            figure.savefig(
                Path(sys.argv[1]) / f"{make_table.__name__.removeprefix('make_')}_{name}.png"
            )
        plt.close(figure)
