"""Simulate the coverage of nominal 95% slope intervals and confidence bands.

Prints the second table in docs/coverage.md. An argument sets the number of samples in each setting.
The real tables need the `bench` extra.
"""

import itertools
import math
import sys
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from real_tables import generate_column_pairs
from scipy.signal import lfilter

import seaborn_lines as sl
from seaborn_lines._estimators.slope_tests import contains_slope

MAIN_METHODS = ("y_on_x", "orthogonal", "geometric_mean")
MOMENT_METHODS = (*MAIN_METHODS, "x_on_y", "deming", "bisector")
TABLE_INDICES = tuple(range(100))


@cache
def load_populations():
    """Return a pair of columns from each of 100 tables that have 100 rows or more."""
    column_pairs = itertools.islice(generate_column_pairs(seed=0, min_rows=100), len(TABLE_INDICES))
    return [table.to_numpy(float).T for _, table in column_pairs]


def get_population(table_index):
    return load_populations()[table_index]


def sample_table(table_index, rng, n):
    """Draw `n` rows with replacement from a table, rejecting samples with a constant column."""
    while True:
        x, y = get_population(table_index)[
            :, rng.integers(get_population(table_index).shape[1], size=n)
        ]
        if np.ptp(x) and np.ptp(y):
            return x, y, {}


def sample_normal(rho, rng, n):
    x, noise = rng.normal(size=(2, n))
    return x, 1.5 * (rho * x + math.sqrt(1 - rho * rho) * noise), {}


def sample_nonnormal(kind, rng, n):
    x, y, _ = sample_normal(0.7, rng, n)
    if kind == "heavy tails":
        scale = np.sqrt(5 / rng.chisquare(5, n))
        return scale * x, scale * y, {}
    if kind == "skewed":
        return np.exp(x / 2), np.exp(y / 3), {}
    return x, x + np.exp(x / 2) * rng.normal(size=n), {}


def sample_ar1_series(rho, rng, n):
    noise = lfilter([1], [1, -rho], rng.normal(size=n + 100))[100:]
    x = np.linspace(0, 10, n)
    return x, x + noise, {"ci_method": "serial"}


def sample_clusters(cluster_size, rng, cluster_count):
    """Draw clusters whose random effects in x and y have the within-cluster variance."""
    x, y, _ = sample_normal(0.7, rng, cluster_count * cluster_size)
    cluster_x, cluster_y, _ = sample_normal(0.7, rng, cluster_count)
    cluster_ids = np.repeat(np.arange(cluster_count), cluster_size)
    return x + cluster_x[cluster_ids], y + cluster_y[cluster_ids], {"units": cluster_ids}


def sample_known_errors(understatement_factor, rng, n):
    true_x, errors = rng.normal(size=n), 0.1 * rng.uniform(0.5, 1.5, (2, n))
    x, y = rng.normal([true_x, 1.5 * true_x], errors)
    return x, y, dict(zip(("xerr", "yerr"), errors / understatement_factor, strict=True))


def sample_two_assays(has_constant_cv, rng, n):
    """Draw `n` results of two unbiased assays over a tenfold range of concentrations."""
    concentration = 10 ** rng.uniform(0, 1, n)
    return *rng.normal(concentration, 0.05 * (concentration if has_constant_cv else 4), (2, n)), {}


class Scenario(NamedTuple):
    data: str
    model: Callable
    settings: tuple
    methods: tuple
    sizes: tuple
    options: tuple = ()
    slope: float | None = None
    """The true slope of a line through the origin. If None, the population is fitted."""


CORRELATIONS, NONNORMAL_KINDS, SAMPLE_SIZES = (
    (0.3, 0.7, 0.95),
    ("heavy tails", "skewed", "fan"),
    (10, 30, 200),
)
POPULATION_SIZES = {sample_clusters: 10**5}
"""The sample size that approximates each model's population. The default is 10**6."""
ROBUST_OPTIONS = (("robust", True),)
SCENARIOS = [
    *(
        Scenario("real tables", sample_table, TABLE_INDICES, MAIN_METHODS, (n,))
        for n in (10, 30, 100, 300)
    ),
    Scenario(
        "heavy-tailed, skewed or fan-shaped",
        sample_nonnormal,
        NONNORMAL_KINDS,
        MAIN_METHODS,
        (30, 100, 300),
    ),
    Scenario("normal", sample_normal, CORRELATIONS, MAIN_METHODS, SAMPLE_SIZES),
    Scenario("normal", sample_normal, CORRELATIONS, MOMENT_METHODS[3:], SAMPLE_SIZES),
    Scenario(
        "normal, `robust=True`",
        sample_normal,
        CORRELATIONS,
        MAIN_METHODS,
        SAMPLE_SIZES,
        ROBUST_OPTIONS,
    ),
    Scenario(
        "25 real tables, `robust=True`",
        sample_table,
        TABLE_INDICES[:25],
        MAIN_METHODS,
        (30, 100),
        ROBUST_OPTIONS,
    ),
    Scenario(
        "AR(1), 0 to 0.7",
        sample_ar1_series,
        (0, 0.4, 0.7),
        ("y_on_x", "theil_sen"),
        (20, 60, 200),
        (),
        1,
    ),
    Scenario(
        "AR(1), 0.9", sample_ar1_series, (0.9,), ("y_on_x", "theil_sen"), (20, 60, 200), (), 1
    ),
    Scenario("units of 4 or 20 points", sample_clusters, (4, 20), MAIN_METHODS, (5, 10, 30)),
    Scenario("errors as stated", sample_known_errors, (1,), ("york",), SAMPLE_SIZES, (), 1.5),
    Scenario(
        "errors understated 2.5-fold", sample_known_errors, (2.5,), ("york",), SAMPLE_SIZES, (), 1.5
    ),
    Scenario("normal", sample_normal, CORRELATIONS, ("theil_sen",), SAMPLE_SIZES),
    Scenario(
        "assays, constant SD", sample_two_assays, (False,), ("passing_bablok",), SAMPLE_SIZES, (), 1
    ),
    Scenario(
        "assays, constant CV", sample_two_assays, (True,), ("passing_bablok",), SAMPLE_SIZES, (), 1
    ),
    Scenario(
        "assays, constant CV", sample_two_assays, (True,), ("weighted_deming",), SAMPLE_SIZES, (), 1
    ),
]


def compute_true_lines(scenario, setting, options):
    """Return each true line's slope, and its x and y at the data's 10%, 50% and 90% quantiles."""
    if scenario.model is sample_table:
        x, y = get_population(setting)
    else:
        x, y, _ = scenario.model(
            setting, np.random.default_rng(0), POPULATION_SIZES.get(scenario.model, 10**6)
        )
    if scenario.slope:
        x_values = np.quantile(x, [0.1, 0.5, 0.9])
        return [(scenario.slope, x_values, scenario.slope * x_values)] * len(scenario.methods)
    # On normal data, Theil-Sen estimates y on x.
    methods = [{"theil_sen": "y_on_x"}.get(method, method) for method in scenario.methods]
    fit, true_lines = sl.fit_lines(x, y, methods=methods, ci_method="classical", **options), []
    for line in fit.lines:
        (cx, cy), standardized_slope = fit.centroid, line.slope * x.std() / y.std()
        projections = ((x - cx) / x.std() + standardized_slope * (y - cy) / y.std()) / (
            1 + standardized_slope * standardized_slope
        )
        x_values = cx + x.std() * np.quantile(projections, [0.1, 0.5, 0.9])
        true_lines.append((line.slope, x_values, line.predict(x_values)))
    return true_lines


def check_coverage(line, slope, x, y):
    if line._band_shape is None:  # the slope interval is unbounded or undefined
        return [line.slope_ci[0] == -math.inf] * 4
    return [contains_slope(line.slope_ci, slope), *line._band_shape.contains(x, y)]


def check_regplot_coverage(counts, x, y, slope, x_values, true_y):
    """Return whether regplot's 1,000-resample percentile intervals cover `slope` and `true_y`."""
    mx, my, xx, xy = np.array([x, y, x * x, x * y]) @ counts.T / len(x)
    b = (xy - mx * my) / (xx - mx * mx)
    low, high = np.nanpercentile([b, *(my + b * (x_values[:, None] - mx))], [2.5, 97.5], axis=1)
    return (low <= [slope, *true_y]) & (high >= [slope, *true_y])


def simulate_setting(sample_count, job):
    """Return percent coverage, indexed by interval type, line, and slope or band position."""
    scenario, setting, n = job
    warnings.simplefilter("ignore")
    options = dict(scenario.options) | (
        {"xerr": 1, "yerr": 2} if "deming" in scenario.methods else {}
    )
    true_lines, rng = compute_true_lines(scenario, setting, options), np.random.default_rng(n)
    hit_counts, counts = np.zeros((3, len(scenario.methods), 4)), None
    has_regplot = scenario.methods[0] == "y_on_x" and not scenario.options
    hit_counts[2, int(has_regplot) :] = np.nan
    for i in range(sample_count):
        x, y, model_options = scenario.model(setting, rng, n)
        classical_options = {k: v for k, v in model_options.items() if k != "units"} | {
            "ci_method": "classical"
        }
        for interval_index, interval_options in enumerate((model_options, classical_options)):
            fit = sl.fit_lines(x, y, methods=scenario.methods, **options, **interval_options)
            hit_counts[interval_index] += [
                check_coverage(line, *true_line)
                for line, true_line in zip(fit.lines, true_lines, strict=True)
            ]
        if has_regplot:
            if i % 100 == 0:
                counts = rng.multinomial(len(x), np.full(len(x), 1 / len(x)), 1000).astype(float)
            hit_counts[2, 0] += check_regplot_coverage(counts, x, y, *true_lines[0])
    return 100 * hit_counts / sample_count


def format_cell(coverage):
    if not len(coverage := coverage[~np.isnan(coverage[:, 0])]):
        return ""
    return f"{np.median(coverage):.1f} ({np.percentile(coverage, 10):.1f})"


def main(sample_count=2000):
    print("| Data | Lines | n | Default | Classical | regplot |")
    print("|---" * 6 + "|")
    load_populations()  # once, before the workers start
    with ProcessPoolExecutor() as pool:
        for scenario in SCENARIOS:
            jobs = [(scenario, setting, n) for setting in scenario.settings for n in scenario.sizes]
            coverages = np.concatenate(
                list(pool.map(partial(simulate_setting, int(sample_count)), jobs)), axis=1
            )
            lines = (
                "three"
                if scenario.methods == MAIN_METHODS
                else ", ".join(f"`{m}`" for m in scenario.methods)
            )
            sizes = ", ".join(map(str, scenario.sizes)) + " units" * (
                scenario.model is sample_clusters
            )
            cells = " | ".join(map(format_cell, coverages))
            print(f"| {scenario.data} | {lines} | {sizes} | {cells} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
