"""Caption statements on scales, coincident lines, p-values and excluded points."""

from ..._axes.scales import get_log_scale_flags
from ..._estimators.sample import LogScaleFlags
from ..._results.qualifiers import SCALE_QUALIFIERS
from ..._results.reports import format_conflicting_p, format_test_name
from ..._utils.formatting import format_pvalue, join_with_and
from .entries import Contents, Entry, group_by, is_visible
from .statements import Statement, Statements, Wording

_TEST_ALLOWANCES = {
    "sandwich": "uneven scatter",
    "clustered": "repeated measures",
    "serial": "autocorrelation",
    "robust": "outliers",
    "jackknife": "uneven scatter",
    "bootstrap": "uneven scatter",
}


def describe_scales(contents: Contents) -> Statements:
    """Return statements on fit scales. Raw values are stated only with a log axis or log fit."""
    log_panels = {entry.address.panel for entry in contents.fits if any(entry.fit.log_scale)}

    def get_scale(entry: Entry) -> tuple[LogScaleFlags, bool, bool] | None:
        log_scale = entry.fit.log_scale
        differs_from_axes = not any(log_scale) and any(get_log_scale_flags(entry.ax))
        if not (differs_from_axes or entry.address.panel in log_panels):
            return None
        return log_scale, differs_from_axes, bool(entry.fit.lines)

    statements: Statements = []
    for key, members in group_by(contents.fits, get_scale).items():
        log_scale, differs_from_axes, has_lines = key
        scale = SCALE_QUALIFIERS[log_scale].caption_text
        tail = ", although an axis is logarithmic" if differs_from_axes else ""
        sentence = f"the fit is to {scale}" if has_lines else f"the statistics are of {scale}"
        clause = f"fit to {scale}" if has_lines else f"statistics of {scale}"
        statements.append(
            Statement(
                members, contents.entries, Wording(sentence, tail, ", "), Wording(clause, tail)
            )
        )
    return statements


def describe_coincident_lines(contents: Contents) -> Statements:
    def get_names(entry: Entry) -> tuple[str, str] | None:
        method = entry.line_description.coincides_with
        return (entry.address.line, entry.layer.get_line_name(method)) if method else None

    statements: Statements = []
    for (name, other_name), members in group_by(contents.lines, get_names).items():
        population = [
            entry for entry in contents.lines if entry.line.method == members[0].line.method
        ]
        if not contents.has_several_panels:  # where other variants have other names
            population = [entry for entry in population if entry.address.line == name]
        text = f"{name} line nearly equals {other_name}"
        sentence = Wording(f"the {text}", ", because it depends on the variables' units")
        statements.append(Statement(members, population, sentence, Wording(text)))
    return statements


def describe_tests(contents: Contents) -> Statements:
    """Return statements that define labels such as "sandwich p", and p-values without a line."""
    fits = [entry.fit for entry in contents.fits if entry.layer.displays_p_value]
    explanations = dict.fromkeys(
        f"the {format_test_name(fit)} p allows for {_TEST_ALLOWANCES[fit._p_test]}"
        for fit in fits
        if fit._p_test != "pearson"
    )
    if explanations:
        return [join_with_and(list(explanations))]
    is_unexplained = fits and not contents.lines
    return ["the p value is from Pearson's two-sided test"] if is_unexplained else []


def describe_second_p_values(contents: Contents) -> Statements:
    def format_p_values(entry: Entry) -> str | None:
        fit = entry.fit
        suffix = format_conflicting_p(fit)
        return f"{format_test_name(fit)} p {format_pvalue(fit.pvalue)}{suffix}" if suffix else None

    return [
        Statement(members, contents.entries, Wording(text, "", ", "), Wording(text))
        for text, members in group_by(contents.fits, format_p_values).items()
    ]


def describe_excluded_points(contents: Contents) -> Statements:
    """Return statements on exclusion markers, per panel: other panels may reuse the marker."""
    panels_by_marks: dict[tuple[str, ...], set[str]] = {}
    for panel, layers in contents.layers_by_panel.items():
        artists = [layer.excluded for layer in layers if layer.excluded]
        if marks := tuple(dict.fromkeys(a.mark_name for a in artists if is_visible(a))):
            panels_by_marks.setdefault(marks, set()).add(panel)
    statements: Statements = []
    for marks, panels in panels_by_marks.items():
        wording = Wording(f"{join_with_and(list(marks))} were excluded from the fit")
        members = [entry for entry in contents.entries if entry.address.panel in panels]
        statements.append(Statement(members, contents.entries, wording, wording))
    return statements
