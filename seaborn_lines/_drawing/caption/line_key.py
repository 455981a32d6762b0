"""Caption statements that map each line's dashes and colour to its method and settings."""

from collections import defaultdict

from matplotlib.colors import to_hex, to_rgb

from ..._estimators.methods import METHODS
from ..._results.qualifiers import FitQualifier, list_fit_qualifiers
from ..._utils.formatting import join_with_and
from ..group_names import name_color
from ..properties import is_default
from ..style import get_method_color
from .entries import Contents, Entry, group_by, is_visible
from .qualifiers import find_selectors, format_lines, format_qualifier
from .statements import Statement, Statements, Wording

PanelSettings = set[tuple[str, FitQualifier]]
"""Pairs of a method and a setting that are given panel by panel, and so not in the key."""


def describe_lines(contents: Contents) -> Statements:
    """Return the line key, which states each description once, after the lines it applies to."""
    panel_settings = _find_panel_settings(contents)
    items = []
    by_description = group_by(
        contents.lines, lambda entry: _format_description(entry, panel_settings)
    )
    for description, members in by_description.items():
        items += [f"{subject}, {description}" for subject in _format_subjects(contents, members)]
    identity_lines = (layer.identity_line for layer in contents.layers)
    dash_names = dict.fromkeys(
        line.dash_name for line in identity_lines if line and is_visible(line)
    )
    items += [f"thin {dash_name} line, y = x" for dash_name in dash_names]
    return ["; ".join(items)] if items else []


def _find_panel_settings(contents: Contents) -> PanelSettings:
    """Return the settings that differ between panels, but within none."""
    panel_settings = set()
    for method, members in group_by(contents.lines, lambda entry: entry.line.method).items():
        for setting in {
            setting for entry in members for setting in list_fit_qualifiers(entry.line)
        }:
            flags = {(e.address.panel, setting in list_fit_qualifiers(e.line)) for e in members}
            panels, values = map(set, zip(*flags, strict=True))
            if len(values) > 1 and len(flags) == len(panels):
                panel_settings.add((method, setting))
    return panel_settings


def describe_panel_settings(contents: Contents) -> Statements:
    panel_settings = _find_panel_settings(contents)
    statements: Statements = []
    for members in group_by(contents.lines, lambda entry: entry.address.panel).values():
        names_by_setting: dict[FitQualifier, dict[str, None]] = defaultdict(dict)
        for entry in members:
            method = entry.line.method
            for setting in list_fit_qualifiers(entry.line):
                if (method, setting) in panel_settings:
                    name = entry.artist.name if _is_renamed(entry) else METHODS[method].title
                    names_by_setting[setting][name] = None
        for setting, names in names_by_setting.items():
            clause = f"{format_lines(list(names))} {setting.participle or setting.caption_text}"
            statements.append(Statement(members, members, None, Wording(clause)))
    return statements


def _is_renamed(entry: Entry) -> bool:
    return entry.artist.name != entry.line_description.title


def _format_description(entry: Entry, panel_settings: PanelSettings) -> str:
    method = entry.line.method
    settings = [
        s.caption_text for s in list_fit_qualifiers(entry.line) if (method, s) not in panel_settings
    ]
    description = f"{METHODS[method].description} {', '.join(settings)}".strip()
    return f"{entry.artist.name} ({description})" if _is_renamed(entry) else description


def _format_subjects(contents: Contents, members: list[Entry]) -> list[str]:
    """Return noun phrases, such as "dashed green lines", for `members` with one description."""
    phrases, has_inner_list = [], False
    for dash_name, selected in group_by(members, lambda entry: entry.artist.dash_name).items():
        same_dashes = [entry for entry in contents.lines if entry.artist.dash_name == dash_name]
        population = [*same_dashes, *members, *contents.difference_plots]
        selectors = find_selectors(_drop_line_names(selected), _drop_line_names(population))
        has_inner_list |= len(selectors) > 1
        noun = "lines" if len(selected) > 1 else "line"
        words = dash_name, _name_common_color(selected), noun, format_qualifier(selectors)
        phrases.append(" ".join(filter(None, words)))
    return phrases if has_inner_list else [join_with_and(phrases)]  # nested lists are ambiguous


def _drop_line_names(entries: list[Entry]) -> list[Entry]:
    """Return the entries without line names, which the key defines and so cannot select by."""
    return [entry._replace(address=entry.address._replace(line="")) for entry in entries]


def _name_common_color(entries: list[Entry]) -> str:
    """Return the name of the colour that `entries` share, or "" if none or a group colour."""
    colors = {to_hex(entry.artist.get_color()) for entry in entries}
    if len(colors) > 1 or any(map(has_group_color, entries)):
        return ""
    color, style = colors.pop(), entries[0].artist.line_style
    if style and color == to_hex(get_method_color(style, entries[0].description.theme.background)):
        return style.color_name
    return name_color(to_rgb(color))


def has_group_color(entry: Entry) -> bool:
    return entry.layer.style.uses_group_color and is_default(entry.artist, "color")
