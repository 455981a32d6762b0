"""Assemble a caption: the statements common to all panels, then the per-panel clauses."""

from ..layers import PanelLayers
from . import fit_remarks, group_key, intervals
from .correlations import describe_correlation_kinds
from .counts import SampleSizes
from .difference_plots import describe_difference_plots
from .entries import Contents
from .line_key import describe_lines, describe_panel_settings

_TOPICS = (
    describe_lines,
    group_key.describe_colors,
    group_key.describe_markers,
    group_key.describe_shades,
    fit_remarks.describe_scales,
    describe_panel_settings,
    fit_remarks.describe_coincident_lines,
    intervals.describe_confidence_bands,
    intervals.describe_prediction_bands,
    intervals.describe_uncertain_lines,
    intervals.describe_ellipses,
    describe_correlation_kinds,
    fit_remarks.describe_tests,
    fit_remarks.describe_second_p_values,
    describe_difference_plots,
    fit_remarks.describe_excluded_points,
    group_key.describe_hue_variables,
)


def build_caption(drawn: list[PanelLayers]) -> str:
    contents = Contents(drawn)
    sentences = []
    clauses: dict[str, list[str]] = {panel: [] for panel in contents.layers_by_panel}
    for statement in (statement for describe in _TOPICS for statement in describe(contents)):
        if isinstance(statement, str):
            sentences.append(_capitalize(statement))
        elif (sentence := statement.format_sentence()) is not None:
            sentences.append(_capitalize(sentence))
        else:
            for panel, clause in statement.format_clauses().items():
                clauses[panel].append(clause)

    sizes = SampleSizes(contents)
    if (sentence := sizes.format_common_sentence()) is not None:
        sentences.append(sentence)
    elif any(clauses.values()):
        for panel in sizes.by_panel:
            clauses[panel].append(sizes.format_clause(panel))
    elif sizes.by_panel:
        sentences.append(sizes.format_list_sentence())
    sentences += [f"Panel {panel}: {'; '.join(items)}" for panel, items in clauses.items() if items]
    return " ".join(f"{sentence}." for sentence in sentences)


def _capitalize(sentence: str) -> str:
    """Return the text with an uppercase first character, and the rest of its case unchanged."""
    return sentence[0].upper() + sentence[1:]
