"""Caption statements on bands, ellipses, and lines that are faint or have no band."""

from ..._estimators.methods import METHODS
from ..._results.reports import INTERVAL_NAMES
from ..._utils.formatting import join_with_and
from ..artists import FitBand
from .entries import Contents, Entry, group_by, is_visible
from .qualifiers import qualify
from .statements import Statement, Statements, Wording

IntervalKind = tuple[str, bool]
"""A line's `_ci_method`, and whether its fit has `units`."""


def describe_confidence_bands(contents: Contents) -> Statements:
    banded = [entry for entry in contents.lines if _list_bands(entry, is_prediction=False)]
    if not banded:
        return []
    # A line that was drawn twice has one address for both its levels.
    by_address = group_by(banded, lambda entry: entry.address)
    by_level = group_by(banded, lambda entry: _format_levels(by_address[entry.address]))
    sentences, statements = [], Statements()
    if contents.has_several_panels and len(by_level) > 1:
        sentences.append(_format_band_sentence(contents, banded, banded, ""))
        statements += [
            Statement(
                members,
                banded,
                Wording(f"the bands are at {level}", leading_separator=", "),
                Wording(f"{level} bands"),
            )
            for level, members in by_level.items()
        ]
    else:
        for level, members in by_level.items():
            sentences.append(_format_band_sentence(contents, members, banded, level))
    by_kind = group_by(banded, lambda entry: (entry.line.ci_method, bool(entry.fit._cluster_count)))
    if not (rule := _format_common_rule(by_kind)):
        statements += _describe_kinds(contents, by_kind, banded)
    elif len(sentences) == 1:
        sentences[0] += f": {rule}"
    else:
        sentences.append(f"the intervals are {rule}")
    return [*sentences, *statements, *_describe_edges(contents, banded)]


def _format_band_sentence(
    contents: Contents, selected: list[Entry], banded: list[Entry], level: str
) -> str:
    """Return the band sentence, qualified only if another band differs in level or kind."""
    banded_panels = {entry.address.panel for entry in banded}
    other_banded = [
        entry
        for entry in contents.entries
        if any(map(is_visible, entry.layer.bands))
        and (entry.description.agreement or entry.address.panel not in banded_panels)
    ]
    qualifier, owner = qualify(selected, banded + other_banded), "its own line"
    requested = [entry for entry in contents.lines if entry.line_description.is_band_requested]
    names = dict.fromkeys(entry.address.line for entry in requested)
    neighbours = contents.select_panels(requested)
    if not qualifier and any(e.optional_artist and e.address.line not in names for e in neighbours):
        owner = f"the {' or '.join(names)} line"
    interval = " ".join(filter(None, ("pointwise", level, "confidence interval")))
    return Wording(f"each band is the {interval} of {owner}", "", ", ").format(qualifier)


def _describe_kinds(
    contents: Contents, by_kind: dict[IntervalKind, list[Entry]], banded: list[Entry]
) -> Statements:
    *rare_kinds, dominant_kind = sorted(by_kind, key=lambda kind: len(by_kind[kind]))
    if not contents.has_several_panels:
        items = [Wording(_format_kind(k)).format(qualify(by_kind[k], banded)) for k in rare_kinds]
        return [
            f"the intervals are {'; '.join(items)}; and otherwise {_format_kind(dominant_kind)}"
        ]
    statements: Statements = [f"unless stated, the intervals are {_format_kind(dominant_kind)}"]
    for kind in rare_kinds:
        wording = Wording("the intervals", f" are {_format_kind(kind)}")
        statements.append(Statement(by_kind[kind], banded, wording, wording))
    return statements


def _describe_edges(contents: Contents, banded: list[Entry]) -> Statements:
    edged = [
        e for e in banded if any(band.has_edges for band in _list_bands(e, is_prediction=False))
    ]
    if not edged:
        return []
    if contents.has_several_panels and len(edged) < len(banded):  # identifiable in the figure
        return ["thin lines mark the limits of some bands"]
    return [Wording("thin lines mark the bands' limits").format(qualify(edged, banded))]


def describe_prediction_bands(contents: Contents) -> Statements:
    predicted = [entry for entry in contents.lines if _list_bands(entry, is_prediction=True)]
    banded = [entry for entry in contents.entries if any(map(is_visible, entry.layer.bands))]
    statements: Statements = []
    for (level, is_paler), members in group_by(predicted, _get_prediction_key).items():
        layers = {entry.layer for entry in members}
        text = f"{'paler ' if is_paler else ''}bands are {level} prediction intervals"
        selected = [entry for entry in banded if entry.layer in layers]
        statements.append(Statement(selected, banded, Wording(text, "", ", "), Wording(text)))
    return statements


def _get_prediction_key(entry: Entry) -> tuple[str, bool]:
    """Return the level, and whether the layer has a confidence band too."""
    has_both = any(is_visible(band) and not band.is_prediction for band in entry.layer.bands)
    return _format_levels([entry]), has_both


def describe_uncertain_lines(contents: Contents) -> Statements:
    """Return statements of why lines are faint or have no band, which could imply precision."""
    statements: Statements = []
    remaining = contents.lines
    faint = [entry for entry in contents.lines if entry.artist.is_faint]
    if faint and contents.has_several_panels:  # identifiable in the figure
        text = "faint lines are of unknown direction (the data do not determine it)"
        lacks_band = any(entry.line_description.no_band_reason for entry in faint)
        statements.append(f"{text}, and have no band" if lacks_band else text)
        remaining = [entry for entry in contents.lines if not entry.artist.is_faint]
    for (name, predicate, reason), members in group_by(remaining, _get_uncertainty).items():
        population = [entry for entry in contents.lines if entry.address.line == name]
        tail = f" {predicate}, because {reason}"
        wording = Wording(f"the {name} line", tail)
        statements.append(Statement(members, population, wording, wording))
    return statements


def _get_uncertainty(entry: Entry) -> tuple[str, str, str] | None:
    """Return the line's name, how it is drawn, and the reason."""
    predicates = ["is faint"] if entry.artist.is_faint else []
    if entry.line_description.no_band_reason:
        predicates.append("has no band")
    if not predicates:
        return None
    return entry.address.line, join_with_and(predicates), entry.line._brief_no_band_reason


def describe_ellipses(contents: Contents) -> Statements:
    population = [entry for entry in contents.entries if is_visible(entry.layer.ellipse)]
    by_group = group_by(population, lambda entry: entry.address[:2])

    def format_levels(entry: Entry) -> str:
        ellipses = (member.layer.ellipse for member in by_group[entry.address[:2]])
        return join_with_and(list(dict.fromkeys(f"{e.coverage_percent:g}%" for e in ellipses if e)))

    statements: Statements = []
    for level, members in group_by(population, format_levels).items():
        subject = "each ellipse" if len({entry.layer for entry in members}) > 1 else "the ellipse"
        wording = Wording(subject, f" holds {level} of new points, if they are normal")
        statements.append(Statement(members, population, wording, wording))
    return statements


def _list_bands(entry: Entry, is_prediction: bool) -> list[FitBand]:
    bands = (band for band in entry.layer.bands if band.line is entry.artist and is_visible(band))
    return [band for band in bands if band.is_prediction == is_prediction]


def _format_levels(entries: list[Entry]) -> str:
    return join_with_and([f"{level:g}%" for level in sorted({entry.fit.ci for entry in entries})])


def _format_kind(kind: IntervalKind) -> str:
    ci_method, has_units = kind
    name = INTERVAL_NAMES[ci_method]
    if ci_method == "serial":
        return f"{name}, allowing for autocorrelation"
    return f"{name}, allowing for repeated measures" if has_units else name


def _format_common_rule(by_kind: dict[IntervalKind, list[Entry]]) -> str:
    """Return a description of the intervals that holds for every line, or an empty string."""
    if len(by_kind) == 1:
        return _format_kind(next(iter(by_kind)))
    were_selected_automatically = all(
        entry.fit._ci_rule in ("auto", "serial")
        and METHODS[entry.line.method].formula
        and not entry.fit._is_robust
        for members in by_kind.values()
        for entry in members
    )
    if were_selected_automatically and by_kind.keys() == {
        ("classical", False),
        ("sandwich", False),
    }:
        classical, sandwich = INTERVAL_NAMES["classical"], INTERVAL_NAMES["sandwich"]
        return f"{classical}, or {sandwich} where the scatter is uneven"
    return ""
