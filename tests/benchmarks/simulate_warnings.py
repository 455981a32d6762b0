"""Rates of the influential-point warning, and of false trends over calendar years.

Prints the simulated figures under "Real pairs and real trends" in docs/coverage.md.
"""

import warnings

import numpy as np
from matplotlib.figure import Figure
from scipy import signal

import seaborn_lines as sl

SAMPLE_COUNT, ROW_COUNT = 300, 2000
X_DISTRIBUTIONS = {
    "uniform": lambda rng: rng.uniform(0, 1, ROW_COUNT),
    "normal": lambda rng: rng.normal(size=ROW_COUNT),
    "lognormal, sigma 0.5": lambda rng: rng.lognormal(sigma=0.5, size=ROW_COUNT),
    "exponential": lambda rng: rng.exponential(size=ROW_COUNT),
    "lognormal, sigma 1": lambda rng: rng.lognormal(size=ROW_COUNT),
}


def is_point_named(x, y):
    with warnings.catch_warnings(record=True, action="always") as records:
        Figure().subplots().threelines(x, y, methods="y_on_x", annot="p", legend=False)
    return any("The point at" in str(record.message) for record in records)


def measure_warning_rates():
    for name, draw_x in X_DISTRIBUTIONS.items():
        rng, conflict_count, warning_count = np.random.default_rng(0), 0, 0
        for _ in range(SAMPLE_COUNT):
            x = draw_x(rng)
            y = x * (0.06 + rng.normal(size=ROW_COUNT))
            # Without bands, only a second p can cause the warning, so other samples need no plot.
            if sl.fit_lines(x, y, methods="y_on_x")._conflicting_sandwich_p is not None:
                conflict_count += 1
                warning_count += is_point_named(x, y)
        print(
            f"x {name}: second p in {conflict_count / SAMPLE_COUNT:.1%}, "
            f"warning in {warning_count / SAMPLE_COUNT:.1%}"
        )


def measure_false_trend_rates():
    for year_count in 12, 20, 30, 60:
        noise = np.random.default_rng(0).normal(size=(1000, year_count + 50))
        series = signal.lfilter([1], [1, -0.8], noise)[:, 50:]
        years = 1950 + np.arange(year_count)
        for ci_method in None, "auto":
            fits = (sl.fit_lines(years, y, methods="y_on_x", ci_method=ci_method) for y in series)
            rate = np.mean([fit.pvalue < 0.05 for fit in fits])
            print(f"{year_count} years, ci_method={ci_method!r}: p < 0.05 in {rate:.1%}")


if __name__ == "__main__":
    measure_warning_rates()
    measure_false_trend_rates()
