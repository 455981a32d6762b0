"""The gallery scripts and the examples in docs/start.md run and match their baseline images."""

import re
import runpy
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest
from matplotlib.testing.compare import compare_images

ROOT = Path(__file__).parents[1]
BASELINE_DIRECTORY = ROOT / "baseline_images"
GALLERY = runpy.run_path(str(ROOT / "gallery" / "build.py"))
SOURCES = {path.stem: path.read_text(encoding="utf-8") for path in GALLERY["SCRIPTS"]}
FIRST_PAGE = (ROOT / "docs" / "start.md").read_text(encoding="utf-8")
for image_match in re.finditer(r"baseline_images/(\w+)\.png", FIRST_PAGE):
    blocks = re.findall(r"(?s)```python\n(.*?)```", FIRST_PAGE[: image_match.start()])
    SOURCES[image_match[1]] = "".join(blocks)
TOLERANCE = 0.3
BASELINE_MATPLOTLIB_VERSION = (
    (BASELINE_DIRECTORY / "matplotlib.txt").read_text().strip().removeprefix("matplotlib==")
)
IS_BASELINE_VERSION = mpl.__version__ == BASELINE_MATPLOTLIB_VERSION
needs_baseline_version = pytest.mark.skipif(
    not IS_BASELINE_VERSION,
    reason=f"text varies by version; baselines need matplotlib {BASELINE_MATPLOTLIB_VERSION}",
)


def make_image_parameter(name):
    options = {"style": "default", "tolerance": TOLERANCE}
    mark = pytest.mark.mpl_image_compare(
        baseline_dir=str(BASELINE_DIRECTORY), filename=f"{name}.png", **options
    )
    return pytest.param(name, marks=mark)


def draw_script(source):
    figure = GALLERY["run_script"](source)[0]
    width, height = figure.get_size_inches()
    plt.rcParams["savefig.dpi"] = round(min(220, 1300 / width, 900 / height))
    return figure


@needs_baseline_version
@pytest.mark.parametrize("name", [make_image_parameter(name) for name in SOURCES])
def test_picture(name):
    return draw_script(SOURCES[name])


@needs_baseline_version
@pytest.mark.parametrize(
    "inject_fault",
    [None, lambda ax: ax.get_legend().remove(), lambda ax: ax.texts[0].remove()],
    ids=["nothing", "legend", "R2"],
)
def test_picture_comparison_detects_missing_artist(inject_fault, tmp_path):
    with plt.style.context("default"):
        figure = draw_script(SOURCES["plot_01_galton"])
        if inject_fault:
            inject_fault(figure.axes[0])
        figure.savefig(tmp_path / "drawn.png")
    mismatch = compare_images(
        BASELINE_DIRECTORY / "plot_01_galton.png", tmp_path / "drawn.png", TOLERANCE
    )
    assert bool(mismatch) == bool(inject_fault)


@pytest.mark.parametrize("name", SOURCES)
def test_script_imports_package_and_has_baseline(name):
    # Axes.threelines is already registered in this process, so a missing import would not raise.
    assert "import seaborn_lines" in SOURCES[name]
    assert (BASELINE_DIRECTORY / f"{name}.png").exists()
    if not IS_BASELINE_VERSION:  # otherwise test_picture runs the script
        draw_script(SOURCES[name]).canvas.draw()
