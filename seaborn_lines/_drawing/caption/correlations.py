"""Caption statements for an r or R² that is not the ordinary Pearson correlation."""

from .entries import Contents, Entry, group_by
from .statements import Statement, Statements, Wording

_SYMBOLS = {"r": "r", "r_ci": "r", "r2": "R²", "r2_adj": "R²"}


def describe_correlation_kinds(contents: Contents) -> Statements:
    """Return a statement for each kind of correlation that a label or legend row displays."""

    def format_explanation(entry: Entry) -> str | None:
        fit, layers = entry.fit, contents.layers_by_panel[entry.address.panel]
        # With a common slope, one group's label shows the correlation of all groups.
        sources = layers if fit._has_common_slope else [entry.layer]
        fields = {field for layer in sources for field in layer.displayed_fields}
        symbols = list(dict.fromkeys(symbol for name, symbol in _SYMBOLS.items() if name in fields))
        kinds = {
            "robust (Huber)": fit._is_robust,
            "uncentred (measured from the origin)": fit._moments.through_origin,
            "within-group (pooled over the groups)": fit._has_common_slope,
        }
        applicable = [kind for kind, applies in kinds.items() if applies]
        if not (symbols and applicable):
            return None
        verb = "values are" if len(symbols) > 1 else "value is"
        return f"the {' and '.join(symbols)} {verb} {' and '.join(applicable)}"

    return [
        Statement(members, contents.entries, Wording(text, "", ", "), Wording(text))
        for text, members in group_by(contents.fits, format_explanation).items()
    ]
