"""Compare default and classical intervals: coverage, width, power and rate of a second p.

Prints the first table in docs/coverage.md. An argument sets the number of samples in each setting,
and any others keep only the rows whose names contain them. The real tables need the `bench` extra.
"""

import math
import sys
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import simulate_coverage
from scipy.signal import lfilter
from simulate_coverage import TABLE_INDICES, get_population, load_populations

import seaborn_lines as sl
from seaborn_lines._estimators.slope_tests import contains_slope

SERIAL = {"ci_method": "serial"}


@cache
def compute_population_slope(table_index):
    return np.polyfit(*get_population(table_index), 1)[0]


def sample_table(table_index, rng, n):
    """Return x, y, fit options and the true slope, as every model in this module does."""
    return *simulate_coverage.sample_table(table_index, rng, n), compute_population_slope(
        table_index
    )


def sample_dilution_series(is_weighted, rng, n):
    """Draw `n` standards in twofold steps, with a constant CV of 5%."""
    x = 2.0 ** np.arange(n)
    return x, rng.normal(x, 0.05 * x), {"weights": 1 / x**2} if is_weighted else {}, 1


def sample_normal(rho, rng, n):
    x, noise = rng.normal(size=(2, n))
    return x, rho * x + math.sqrt(1 - rho * rho) * noise, {}, rho


def sample_tied_counts(means, rng, n):
    """Draw Poisson counts with `means`: three at x = 1 and the others at x = 0."""
    x = (np.arange(n) < 3).astype(float)
    return x, rng.poisson(np.where(x, *means)), {}, means[0] - means[1]


def sample_ar1_noise(rho, rng, n):
    return lfilter([math.sqrt(1 - rho * rho)], [1, -rho], rng.normal(size=n + 500))[500:]


def sample_ar1_series(rho, rng, n):
    x = np.linspace(0, 1, n)
    return x, x + sample_ar1_noise(rho, rng, n), SERIAL, 1


def sample_noisy_series(rho, rng, n):
    x, y, *_ = sample_ar1_series(rho, rng, n)
    return x, y + rng.normal(size=n), SERIAL, 1


def sample_drift(relative_correlation_time, rng, n):
    """Draw AR(1) drift plus equal white noise. The correlation time is a fraction of `n`."""
    return sample_noisy_series(math.exp(-1 / (relative_correlation_time * n)), rng, n)


def sample_date_effects(setting, rng, n):
    """Draw rows that share a random date effect. `setting` is (rows per date, effect SD)."""
    rows_per_date, effect_sd = setting
    date = np.arange(n) // rows_per_date
    x = date / date.max()
    return x, x + effect_sd * rng.normal(size=n)[date] + rng.normal(size=n), SERIAL, 1


def sample_panel_data(setting, rng, n):
    """Return a sample with date effects and subject intercepts, one row per subject and date."""
    x, y, *_ = sample_date_effects(setting, rng, n)
    subject = np.arange(n) % setting[0]
    return x, y + 2 * rng.normal(size=n)[subject], {"units": subject, **SERIAL}, 1


def sample_groups(setting, rng, n):
    """Draw groups with a common slope. `setting` is (group size, extra spread of odd groups)."""
    group_size, extra_spread = setting
    group = np.arange(n) // group_size
    spread = 1 + extra_spread * (group % 2)
    x, y, _, slope = sample_normal(0.6, rng, n)
    return spread * x + group, spread * y - group, {"hue": group, "common_slope": True}, slope


class Scenario(NamedTuple):
    data: str
    model: Callable
    settings: tuple
    sizes: tuple
    method: str = "y_on_x"


DATE_EFFECT_SETTINGS = ((5, 0.5), (5, 1), (10, 0.3), (10, 1))
TREND_SCENARIOS = [
    Scenario("AR(1), 0 to 0.9", sample_ar1_series, (0, 0.3, 0.7, 0.9), (60, 200)),
    Scenario("AR(1) with noise", sample_noisy_series, (0.3, 0.7, 0.9), (200, 1000)),
    Scenario("drift with noise", sample_drift, (0.02, 0.05), (60, 200, 1000)),
    Scenario("random date effects", sample_date_effects, DATE_EFFECT_SETTINGS, (60, 300)),
]
SCENARIOS = [
    *(Scenario("real tables", sample_table, TABLE_INDICES, (n,)) for n in (8, 10, 30, 100)),
    *(Scenario("normal", sample_normal, (0.3, 0.5, 0.7), (n,)) for n in (10, 30)),
    Scenario("3 tied points against 30", sample_tied_counts, ((0.5, 0.5), (2, 2), (10, 10)), (33,)),
    Scenario(
        "the same, with 1.5 times the variance",
        sample_tied_counts,
        ((0.75, 0.5), (3, 2), (15, 10)),
        (33,),
    ),
    Scenario("dilution series", sample_dilution_series, (False,), (8,)),
    Scenario("the same, `weights=1 / x**2`", sample_dilution_series, (True,), (8,)),
    Scenario("AR(1), 0 to 0.7", sample_ar1_series, (0, 0.3, 0.7), (20,)),
    *TREND_SCENARIOS,
    Scenario("slower drift with noise", sample_drift, (0.15,), (60, 200)),
    *(
        scenario._replace(data=f"{scenario.data}, Theil-Sen", method="theil_sen")
        for scenario in TREND_SCENARIOS
    ),
    Scenario(
        "random date effects, with `units`", sample_panel_data, DATE_EFFECT_SETTINGS, (60, 300)
    ),
    Scenario("common slope, groups of 2 to 20", sample_groups, ((2, 0), (3, 0), (20, 0)), (60,)),
    Scenario("the same, heteroscedastic groups", sample_groups, ((2, 2), (3, 2), (20, 2)), (60,)),
]


def evaluate_sample(scenario, setting, n, rng):
    x, y, options, slope = scenario.model(setting, rng, n)
    classical_options = {k: v for k, v in options.items() if k != "units"} | {
        "ci_method": "classical"
    }
    fits = [
        sl.fit_lines(x, y, methods=scenario.method, **fit_options)
        for fit_options in (options, classical_options)
    ]
    fit, classical = (fit[0] if "hue" in options else fit for fit in fits)
    default_line, classical_line = fit.lines[0], classical.lines[0]
    is_significant = default_line.slope_ci[0] * default_line.slope_ci[1] > 0
    return (
        contains_slope(default_line.slope_ci, slope),
        contains_slope(classical_line.slope_ci, slope),
        default_line.slope_ci == classical_line.slope_ci,
        is_significant,
        classical_line.slope_ci[0] * classical_line.slope_ci[1] > 0,
        fit._conflicting_sandwich_p is not None,
        np.ptp(default_line.slope_ci) / np.ptp(classical_line.slope_ci),
    )


def simulate_setting(sample_count, job):
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(job[2])
    results = np.array([evaluate_sample(*job, rng) for _ in range(sample_count)])
    return [*100 * results[:, :-1].mean(axis=0), np.nanmedian(results[:, -1])]


def main(sample_count=2000, *name_filters):
    print(
        "| Data | n | Median | Tenth percentile | Worst | Classical's median | Same | Width "
        "| Power | Two p |\n" + "|---" * 10 + "|"
    )
    load_populations()  # once, before the workers start
    with ProcessPoolExecutor() as pool:
        for scenario in SCENARIOS:
            if name_filters and not any(word in scenario.data for word in name_filters):
                continue
            jobs = [(scenario, setting, n) for setting in scenario.settings for n in scenario.sizes]
            results = np.array(list(pool.map(partial(simulate_setting, int(sample_count)), jobs))).T
            (
                default_coverage,
                classical_coverage,
                identical_rate,
                power,
                classical_power,
                second_p_rate,
                width_ratio,
            ) = results
            cells = [
                scenario.data,
                ", ".join(map(str, scenario.sizes)),
                *(
                    f"{value:.1f}"
                    for value in (
                        *np.percentile(default_coverage, [50, 10, 0]),
                        np.median(classical_coverage),
                    )
                ),
                f"{identical_rate.mean():.0f}",
                f"{np.median(width_ratio):.2f}",
                f"{100 * power.sum() / classical_power.sum():.0f}",
                f"{second_p_rate.mean():.1f}",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
