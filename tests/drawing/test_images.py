"""Image comparisons without text, whose rendering varies between matplotlib versions."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import BILL_COLUMNS, X, Y, make_sample
from matplotlib.testing.compare import compare_images

import seaborn_lines as sl

BASELINE_DIRECTORY = Path(__file__).parents[2] / "baseline_images"
TOLERANCE = 0.3
image_comparison = pytest.mark.mpl_image_compare(
    baseline_dir=str(BASELINE_DIRECTORY),
    style="default",
    tolerance=TOLERANCE,
    savefig_kwargs={"dpi": 100},
)


def plot_without_text(*args, **options):
    ax = plt.figure(figsize=(4, 3)).add_axes((0, 0, 1, 1))
    ax.set_axis_off()
    return ax, ax.threelines(*args, legend=False, **options)


def plot_three_lines():
    return plot_without_text(*make_sample(noise=2), ci=95)


@image_comparison
def test_three_lines():
    return plot_three_lines()[0].figure


@image_comparison
def test_vertical():
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    return plot_without_text(np.cos(angles), 3 * np.sin(angles), ci=95)[0].figure


@image_comparison
def test_groups():
    return plot_without_text(
        **BILL_COLUMNS, data=sl.load_example("penguins"), hue="species", ci=95
    )[0].figure


@image_comparison
def test_residuals():
    options = {"residuals": "orthogonal", "identity": True, "line_kws": {"alpha": 1}}
    ax, _ = plot_without_text(X, Y, methods="orthogonal", **options)
    ax.set_aspect("equal", "datalim")
    return ax.figure


@image_comparison
def test_raw_fit_on_log_axes():
    ax, _ = plot_without_text(
        *make_sample(), methods="y_on_x", ci=95, prediction=True, truncate=False
    )
    ax.set(xscale="log", yscale="log", xlim=(0.5, 50), ylim=(1, 100))
    return ax.figure


def perturb_slope(line):
    y = line.get_ydata()
    line.set_ydata(y.mean() + 1.01 * (y - y.mean()))


@pytest.mark.parametrize(
    "inject_fault",
    [None, perturb_slope, lambda line: line.remove()],
    ids=["none", "1% slope", "missing"],
)
@pytest.mark.parametrize("line_index", range(3))
def test_image_comparison_detects_injected_faults(inject_fault, line_index, tmp_path):
    with plt.style.context("default"):
        ax, overlay = plot_three_lines()
        if inject_fault:
            inject_fault(overlay.lines[line_index])
        ax.figure.savefig(tmp_path / "drawn.png", dpi=100)
    baseline = BASELINE_DIRECTORY / "test_three_lines.png"
    assert bool(compare_images(baseline, str(tmp_path / "drawn.png"), TOLERANCE)) == bool(
        inject_fault
    )
