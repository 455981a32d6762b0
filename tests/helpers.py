"""Sample data, figure queries and assertions shared by the test modules."""

import itertools

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.legend import Legend

import seaborn_lines as sl

# A sample small enough to verify manually: Sxx = 10, Sxy = 12, Syy = 21.2.
X, Y = np.array([1.0, 2, 3, 4, 5]), np.array([2.0, 1, 4, 3, 7])
SLOPES = [1.2, 21.2 / 12, (11.2 + np.hypot(11.2, 24)) / 24]
BILL_COLUMNS = {"x": "bill_length_mm", "y": "bill_depth_mm"}
MASS_COLUMNS = {"x": "flipper_length_mm", "y": "body_mass_g"}
CLASSICAL = {"ci_method": "classical"}
DEFAULT_ROWS = ["y on x", "x on y", "orthogonal"]
# X and Y rule out no direction for the orthogonal line, so their legend ends with this row.
FAINT_ROW = "direction unknown"
METHOD_OPTIONS = {
    "y_on_x": {},
    "x_on_y": {},
    "orthogonal": {},
    "deming": {"xerr": 1, "yerr": 2},
    "geometric_mean": {},
    "bisector": {},
    "york": {"xerr": 0.5, "yerr": 1},
    "theil_sen": {},
    "passing_bablok": {},
    "weighted_deming": {},
}


def make_sample(n=40, seed=0, noise=1.0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(10, 20, n)
    return x, 1.5 * x + 3 + 2 * noise * rng.normal(size=n)


def make_high_leverage_sample():
    """Return x and y with one high-leverage point, which widens the bands to fill the Axes."""
    x, y = make_sample(25, noise=3)
    return np.append(x, x.max() + np.ptp(x)), np.append(y, y.mean())


def get_slopes(fit):
    return [line.slope for line in fit.lines]


def render_pixels(figure):
    figure.canvas.draw()
    return np.array(figure.canvas.buffer_rgba())


def find_legends(figure):
    figure.canvas.draw()
    return [legend for legend in dict.fromkeys(figure.findobj(Legend)) if legend.get_visible()]


def get_texts(owner):
    texts = owner.get_texts() if isinstance(owner, Legend) else owner.texts
    return [text.get_text() for text in texts]


def get_rgb(line):
    return to_rgb(line.get_color())


def assert_nothing_overlaps(figure):
    boxes = [legend.get_window_extent() for legend in find_legends(figure)]
    for ax in figure.axes:
        for text in ax.texts:
            boxes.append(box := text.get_window_extent())
            assert ax.bbox.contains(*box.p0) and ax.bbox.contains(*box.p1)
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def assert_fits_match(fits, table, by, x=BILL_COLUMNS["x"], y=BILL_COLUMNS["y"]):
    """Assert that each y-on-x fit matches `np.polyfit` on its rows of `table`, grouped `by`."""
    tables_by_group = (
        {None: table} if by is None else {str(k): v for k, v in table.groupby(by, observed=True)}
    )
    assert len(fits) == len(tables_by_group)
    for fit in fits:
        rows = tables_by_group[None if by is None else str(fit.group)].dropna(subset=[x, y])
        assert fit.n == len(rows)
        line = fit["y_on_x"]
        np.testing.assert_allclose([line.slope, line.intercept], np.polyfit(rows[x], rows[y], 1))


def fit_line(method, x, y, **options):
    return sl.fit_lines(x, y, methods=method, **METHOD_OPTIONS[method] | options)[method]
