"""Measure the size and power of the tests of `compare_slopes` at the 5% level.

Prints the rates for docs/coverage.md, and exits with status 1 if a default test's size exceeds
MAX_SIZE_PERCENT. Each setting's rates go to stderr.
"""

import argparse
import itertools
import math
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

import seaborn_lines as sl

METHODS = ("y_on_x", "geometric_mean", "orthogonal")
SLOPE = 1.3
MAX_SIZE_PERCENT = 7
POINT_COUNTS = (10, 30)
X_OFFSETS = (0, 2)
# Each group's correlation and scale.
SCATTERS = {
    "equal": [[(0.8, 1)] * 2, [(0.8, 1)] * 3],
    "unequal": [[(0.95, 1), (0.6, 2)], [(0.95, 2), (0.8, 1), (0.6, 0.5)]],
    "weak correlation": [[(0.4, 1)] * 2, [(0.4, 1), (0.3, 2), (0.5, 1)]],
}


def draw_group(rng, method, point_count, rho, scale):
    """Draw normal points whose population line by `method` is y = SLOPE·x."""
    u, v = scale * rng.normal(size=(2, point_count))
    if method == "orthogonal":  # rho is the correlation that the distribution would have at 45°
        minor, angle = v * math.sqrt((1 - rho) / (1 + rho)), math.atan(SLOPE)
        cos, sin = math.cos(angle), math.sin(angle)
        return cos * u - sin * minor, sin * u + cos * minor
    y = SLOPE * (rho * u + math.sqrt(1 - rho * rho) * v)
    return u, y / rho if method == "y_on_x" else y


def measure_size(sample_count, ci_method, setting):
    """Return percentages: rejections for slope, elevation and shift, then each test's NaN p."""
    method, groups, point_count, x_offset = setting
    warnings.simplefilter("ignore")
    rng, counts = np.random.default_rng(point_count), np.zeros(6)
    fit_group = partial(sl.fit_lines, methods=method, ci_method=ci_method)
    for _ in range(sample_count):
        samples = [draw_group(rng, method, point_count, *group) for group in groups]
        result = sl.compare_slopes(
            fit_group(x + x_offset * index, y + SLOPE * x_offset * index)
            for index, (x, y) in enumerate(samples)
        )
        # With an offset, the hypothesis of no shift is false, so it is not counted.
        shift_pvalue = 1 if x_offset else result.shift.pvalue
        pvalues = np.array([result.pvalue, result.elevation.pvalue, shift_pvalue])
        counts += [*(pvalues < 0.05), *np.isnan(pvalues)]
    percentages = 100 * counts / sample_count
    print(ci_method, *setting, percentages.round(1), file=sys.stderr, flush=True)
    return percentages


def measure_power(sample_count, ci_method, setting):
    """Return the percentages that detect one group's y multiplied by 1.5, and increased by 1."""
    method, groups, point_count = setting
    warnings.simplefilter("ignore")
    rng, counts = np.random.default_rng(point_count), np.zeros(2)
    fit_group = partial(sl.fit_lines, methods=method, ci_method=ci_method)
    for _ in range(sample_count):
        (x, y), *samples = (draw_group(rng, method, point_count, *group) for group in groups)
        fits = [fit_group(*sample) for sample in samples]
        scaled, offset = (sl.compare_slopes([fit_group(x, v), *fits]) for v in (1.5 * y, y + 1))
        counts += scaled.pvalue < 0.05, offset.elevation.pvalue < 0.05
    return 100 * counts / sample_count


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=2000, help="per setting; 1/4 for power")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--ci-method", choices=["classical"], help="measure the classical tests")
    parser.add_argument("--processes", type=int, help="default: one per CPU")
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    size_task = partial(measure_size, arguments.samples, arguments.ci_method)
    power_task = partial(measure_power, arguments.samples // 4, arguments.ci_method)
    print(
        "| Line | Scatter | Slope | Elevation | Shift | No p, slope | No p, elevation "
        "| No p, shift | Power, slope | Power, elevation |\n" + "|---" * 10 + "|"
    )
    max_size = 0.0
    with ProcessPoolExecutor(arguments.processes) as pool:
        for method, (name, scatters) in itertools.product(arguments.methods, SCATTERS.items()):
            settings = itertools.product([method], scatters, POINT_COUNTS, X_OFFSETS)
            sizes = np.max(list(pool.map(size_task, settings)), axis=0)
            settings = itertools.product([method], scatters, POINT_COUNTS)
            powers = np.mean(list(pool.map(power_task, settings)), axis=0)
            cells = [*(f"{size:.1f}" for size in sizes), *(f"{power:.0f}" for power in powers)]
            print(f"| `{method}` | {name} | {' | '.join(cells)} |", flush=True)
            max_size = max(max_size, *sizes[:3])
    return int(arguments.ci_method is None and max_size > MAX_SIZE_PERCENT)


if __name__ == "__main__":
    sys.exit(main())
