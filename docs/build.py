"""Rewrite the tables of options in api.md from the docstrings."""

import inspect
import re
from pathlib import Path

import seaborn_lines as sl
from seaborn_lines._utils.parameter_docs import parse_parameter_docs

PAGE_PATH = Path(__file__).with_name("api.md")


def render_page():
    """Return the text of api.md with regenerated option tables."""
    tables, entries = {"Fitting": {}, "Drawing": {}}, parse_parameter_docs(sl.threelineplot)
    for name, parameter in list(inspect.signature(sl.threelineplot).parameters.items())[4:]:
        signature_line, *description_lines = entries[name].splitlines()
        names = ", ".join(
            f"`{parameter_name}`" for parameter_name in signature_line.split(" : ")[0].split(", ")
        )
        default = "`None`; `95` in `fit_lines`" if name == "ci" else f"`{parameter.default!r}`"
        section = "Fitting" if name in inspect.signature(sl.fit_lines).parameters else "Drawing"
        tables[section][names] = (
            f"| {names} | {default} | {' '.join(map(str.strip, description_lines))} |\n"
        )
    body = "\n".join(
        f"| {section} | Default | |\n|---|---|---|\n{''.join(rows.values())}"
        for section, rows in tables.items()
    )
    return re.sub(
        r"(?s)(?<=<!-- options -->\n).*(?=<!-- end -->)",
        lambda _: f"\n{body}\n",
        PAGE_PATH.read_text(encoding="utf-8"),
    )


if __name__ == "__main__":
    PAGE_PATH.write_text(render_page(), encoding="utf-8")
