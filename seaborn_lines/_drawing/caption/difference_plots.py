"""The lines and bands of difference plots."""

from ..._utils.formatting import join_with_and
from .entries import Contents, Entry, group_by, is_visible
from .statements import Statement, Statements, Wording


def describe_difference_plots(contents: Contents) -> Statements:
    plots, population = contents.difference_plots, contents.entries
    statements: Statements = [
        Statement(members, population, Wording(text, "", ": "), Wording(text))
        for text, members in group_by(plots, _format_key).items()
    ]
    for level, members in group_by(plots, _get_band_level).items():
        text = f"the bands are {level:g}% confidence intervals"
        statements.append(Statement(members, population, Wording(text, "", ", "), Wording(text)))
    return statements


def _format_key(entry: Entry) -> str | None:
    _, upper, bias, lower = entry.layer.lines
    limits = list(filter(is_visible, (upper, lower)))
    if is_visible(bias) and any(line.dash_name == bias.dash_name for line in limits):
        return f"{bias.dash_name} lines, mean difference (bias) and 95% limits of agreement"
    items = [f"{bias.dash_name} line, mean difference (bias)"] if is_visible(bias) else []
    if limits:
        dash_names = join_with_and(list(dict.fromkeys(line.dash_name for line in limits)))
        suffix = "s" if len(limits) > 1 else ""
        items.append(f"{dash_names} line{suffix}, 95% limit{suffix} of agreement")
    return "; ".join(items) or None


def _get_band_level(entry: Entry) -> float | None:
    agreement = entry.description.agreement
    return (
        agreement._confidence_level
        if agreement and any(map(is_visible, entry.layer.bands))
        else None
    )
