"""Rebuild the gallery's README.md from its scripts. Its images are the test baselines."""

import ast
import contextlib
import html
import io
import tempfile
from pathlib import Path
from unittest import mock

import matplotlib.pyplot as plt

GALLERY_DIRECTORY = Path(__file__).resolve().parent
SCRIPTS = sorted(GALLERY_DIRECTORY.glob("plot_*.py"))
SCRIPTS_WITH_OUTPUT = (
    "plot_11_allometry",
    "plot_13_method_comparison",
    "plot_21_panels",
    "plot_26_black_and_white",
)
"""Scripts whose stdout is included in README.md."""
SCRIPT_NUMBERS_BY_TASK = {
    "Start": (1, 27, 2),
    "Add the lines to a seaborn figure": (3, 4, 5, 6, 7),
    "Prepare a figure for a journal": (21, 20, 26, 9, 8),
    "Choose another line": (10, 11, 12, 18, 19),
    "Compare methods and check a fit": (13, 14, 15, 16, 17),
    "Understand the three lines": (22, 23, 24, 25),
}
THUMBNAILS_PER_ROW = 3
HEADER = """# Gallery

Select a picture to see its script. Each script runs offline, wherever it is pasted.

To use your own table, edit the block at the script's top: add `import pandas as pd`, set
`data = pd.read_csv("yours.csv")`, and give your column names and labels. The scripts under
"Understand the three lines" have no such block.
"""


def run_script(source, **namespace):
    """Execute `source` in a temporary directory, and return its figure and its stdout."""
    with (
        tempfile.TemporaryDirectory() as temporary_directory,
        contextlib.chdir(temporary_directory),
        contextlib.redirect_stdout(io.StringIO()) as output,
        mock.patch.object(plt, "show"),
    ):
        exec(source, namespace)
    return plt.gcf(), output.getvalue()


def capture_output(script):
    with plt.style.context("default"):
        figure, output = run_script(script.read_text(encoding="utf-8"))
    plt.close(figure)
    return output


def parse_script(script):
    """Return the title, the description and the code of `script`."""
    source = script.read_text(encoding="utf-8")
    title, _, _, *description_lines = ast.get_docstring(ast.parse(source)).splitlines()
    return title, "\n".join(description_lines).replace("``", "`"), source.split('"""', 2)[2].strip()


def render_image(script, width):
    title = html.escape(parse_script(script)[0])
    return f'<img src="../baseline_images/{script.stem}.png" alt="{title}" width="{width}">'


def render_thumbnails(task, scripts):
    cells = [
        f'<td align="center" valign="bottom" width="33%"><a href="#{script.stem}">'
        f"{render_image(script, 260)}<br>{html.escape(parse_script(script)[0])}</a></td>\n"
        for script in scripts
    ]
    starts = range(0, len(cells), THUMBNAILS_PER_ROW)
    rows = (f"<tr>\n{''.join(cells[i : i + THUMBNAILS_PER_ROW])}</tr>\n" for i in starts)
    return f"### {task}\n\n<table>\n{''.join(rows)}</table>\n"


def render_section(script):
    title, description, code = parse_script(script)
    section = (
        f'<a id="{script.stem}"></a>\n\n## {title}\n\n{description}\n\n'
        f"{render_image(script, 640)}\n\n```python\n{code}\n```\n"
    )
    if script.stem in SCRIPTS_WITH_OUTPUT:
        section += f"\nIt prints:\n\n```text\n{capture_output(script)}```\n"
    return section


def render_page():
    scripts_by_number = {int(script.stem.split("_")[1]): script for script in SCRIPTS}
    scripts_by_task = {
        task: [scripts_by_number.pop(number) for number in numbers]
        for task, numbers in SCRIPT_NUMBERS_BY_TASK.items()
    }
    if scripts_by_number:
        raise ValueError(f"Add {list(scripts_by_number)} to SCRIPT_NUMBERS_BY_TASK.")
    grids = [render_thumbnails(task, scripts) for task, scripts in scripts_by_task.items()]
    sections = [render_section(s) for scripts in scripts_by_task.values() for s in scripts]
    return "\n".join([HEADER, *grids, *sections])


if __name__ == "__main__":
    plt.switch_backend("agg")
    (GALLERY_DIRECTORY / "README.md").write_text(render_page(), encoding="utf-8")
