"""The documentation examples run, and the generated pages are up to date."""

import re
import runpy
import tomllib
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import seaborn_lines as sl

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("directory, name", [("gallery", "README.md"), ("docs", "api.md")])
def test_generated_page_is_current(directory, name):
    page = runpy.run_path(str(ROOT / directory / "build.py"))["render_page"]()
    assert (ROOT / directory / name).read_text(encoding="utf-8") == page, (
        f"Run {directory}/build.py"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
def test_page_examples_run_and_links_resolve(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text, namespace = page.read_text(encoding="utf-8"), {}
    for block in re.findall(r"(?s)```python\n(.*?)```", text):
        exec(block, namespace)
    output = " ".join(capsys.readouterr().out.split())
    for expected_output in re.findall(r"(?s)```text\n(.*?)```", text):
        assert " ".join(expected_output.split()) in output
    for figure_number in plt.get_fignums():
        plt.figure(figure_number).canvas.draw()
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", text):
        target = (page.parent / (path or page.name)).read_text(encoding="utf-8")
        headings = [
            heading.lower().replace(" ", "-") for heading in re.findall(r"(?m)^#+ (.*)", target)
        ]
        assert not anchor or anchor in headings or f'id="{anchor}"' in target


def test_oldest_pinned_versions_match_declared_minimums():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    pinned = (ROOT / "tests" / "oldest.txt").read_text().splitlines()
    assert {requirement.replace(">=", "==") for requirement in declared} <= set(pinned)


@pytest.mark.parametrize(
    ("path", "prefix"), [("CITATION.cff", "\nversion: "), ("docs/start.md", "seaborn-lines ")]
)
def test_cited_version_is_the_package_version(path, prefix):
    assert prefix + sl.__version__ in (ROOT / path).read_text(encoding="utf-8")
