"""The warning identifies a point only if it contributes 40% of the sandwich variance."""

import warnings

import numpy as np
import pytest
from matplotlib.figure import Figure

import seaborn_lines as sl

X, Y = np.array([1, 2, 3, 4, 5, 6, 7, 31.5]), np.array([3, 1, 4, 1, 5, 2, 3, 40.25])


def plot_and_record_warnings(x, y, **options):
    ax = Figure().subplots()
    with warnings.catch_warnings(record=True, action="always") as records:
        overlay = ax.threelines(x, y, methods="y_on_x", annot="p", legend=False, **options)
    return overlay.fits[0], [
        str(record.message) for record in records if record.category is sl.LinesWarning
    ]


def compute_variance_shares(x, y):
    """Return each point's share of the slope's HC3 variance, by refitting without it."""
    slopes = np.array([np.polyfit(x[rows], y[rows], 1)[0] for rows in ~np.eye(len(x), dtype=bool)])
    terms = (slopes - np.polyfit(x, y, 1)[0]) ** 2
    return terms / terms.sum()


def make_heteroscedastic_sample(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=2000)
    return x, x * (0.06 + rng.normal(size=2000))


def test_warning_requires_40_percent_of_the_variance():
    rng, outcomes = np.random.default_rng(0), []
    for x in rng.lognormal(sigma=0.6, size=(150, 30)):
        y = x * (0.5 + rng.normal(size=30))
        if sl.fit_lines(x, y, methods="y_on_x")._conflicting_sandwich_p is None:
            continue
        shares = compute_variance_shares(x, y)
        _, messages = plot_and_record_warnings(x, y)
        assert len(messages) == (shares.max() >= 0.4)
        assert all(f"x = {x[shares.argmax()]:.8g}," in message for message in messages)
        outcomes.append(bool(messages))
    assert 3 <= sum(outcomes) <= len(outcomes) - 3


def test_heteroscedastic_samples_without_outliers_rarely_warn():
    samples = map(make_heteroscedastic_sample, range(100))
    conflicting = [
        sample
        for sample in samples
        if sl.fit_lines(*sample, methods="y_on_x")._conflicting_sandwich_p is not None
    ]
    assert len(conflicting) >= 15
    assert sum(bool(plot_and_record_warnings(*sample)[1]) for sample in conflicting) <= 2


def test_injected_outlier_is_identified_among_2000_points():
    x, y = make_heteroscedastic_sample(0)
    x[700], y[700] = 40, 60
    fit, [message] = plot_and_record_warnings(x, y)
    assert "x = 40, y = 60 " in message and "one or two points decide" in str(fit)


@pytest.mark.parametrize(
    "x, y, options, expects_log_advice",
    [
        (X, Y, {}, True),
        (X - 1, Y, {}, False),
        (X, Y - 2, {}, False),
        (X, 10 ** (Y / 20), {"log_scale": (False, True)}, False),
        (np.datetime64("2020-01-01") + (2 * X).astype("timedelta64[D]"), Y, {}, False),
    ],
)
def test_log_advice_requires_positive_unlogged_values(x, y, options, expects_log_advice):
    fit, [message] = plot_and_record_warnings(x, y, **options)
    assert ("log axes" in message) == expects_log_advice and "exclude=" in message
    assert "one or two points decide" in str(fit)
    assert ("log_scale" in str(fit)) == expects_log_advice


@pytest.mark.parametrize("annot, expected_count", [("p", 1), ("n", 0), (False, 0)])
def test_conflicting_p_warns_only_if_a_label_displays_p(ax, annot, expected_count):
    with warnings.catch_warnings(record=True, action="always") as records:
        ax.threelines(X, Y, methods="y_on_x", annot=annot, legend=False)
    assert sum(record.category is sl.LinesWarning for record in records) == expected_count


def test_log_fit_measures_influence_in_log_space():
    x, y = 10 ** (-X / 4), 10 ** (-Y / 4)
    assert compute_variance_shares(np.log10(x), np.log10(y)).argmax() == 7
    assert compute_variance_shares(x, y).argmax() != 7
    _, [message] = plot_and_record_warnings(x, y, log_scale=True)
    assert f"x = {x[7]:.8g}, y = {y[7]:.8g} " in message
