"""Caption statements that identify groups by colour, marker or shade if no legend does."""

from matplotlib.artist import Artist
from matplotlib.colors import to_hex
from matplotlib.legend import Legend

from ..._axes.artist_queries import get_twin_axes
from ..._axes.legends import PACKAGE_LEGEND_LABEL, get_root_figure
from ..._axes.legends import read_legend_entries as read_legend_entries
from ..._axes.markers import decode_color
from ..._utils.formatting import join_with_and
from ..figure_manager import find_figure_manager
from ..group_names import name_colors
from ..labels.group_prefixes import select_unlabelled_groups
from ..manager import find_manager
from ..style import compute_luminance
from ..typesetting import list_spellings
from .entries import Contents, Entry, group_by
from .line_key import has_group_color
from .qualifiers import qualify
from .statements import Statement, Statements, Wording

MAX_LISTED_COLORS = 10


def describe_colors(contents: Contents) -> Statements:
    """Return statements of the colours of the groups that neither a legend nor a label names."""
    groups = _list_colored_groups(contents)
    unexplained = [e for e in groups if not (_is_in_legend(e) or _is_labelled(contents, e))]
    return _list_colors(contents, unexplained, groups)


def describe_hue_variables(contents: Contents) -> Statements:
    """Return statements that name the hue variable where labels replace the legend."""
    groups = _list_colored_groups(contents)
    labelled = [e for e in groups if _is_labelled(contents, e) and not _is_in_legend(e)]
    statements: Statements = []
    for variable, members in group_by(labelled, lambda e: e.description.hue_name).items():
        wording, selected = Wording(f"colours show {variable}"), contents.select_panels(members)
        statements.append(Statement(selected, contents.entries, wording, wording))
    return statements


def _list_colored_groups(contents: Contents) -> list[Entry]:
    """Return one entry for each named group. A generated name includes its colour already."""
    colored = [
        entry
        for entry in contents.lines
        if entry.layer.style.uses_group_color and entry.description.name is not None
    ]
    if len({entry.description.color for entry in colored}) < 2:
        return []
    return list({entry.layer: entry for entry in colored if has_group_color(entry)}.values())


def _is_labelled(contents: Contents, entry: Entry) -> bool:
    """Return whether the labels in the panel of `entry` replace a legend of the groups."""
    may_omit_legend = contents.has_several_panels or entry.description.legend.scope is not None
    layers = contents.layers_by_panel[entry.address.panel]
    return may_omit_legend and entry.layer not in select_unlabelled_groups(layers)


def _list_colors(contents: Contents, unexplained: list[Entry], groups: list[Entry]) -> Statements:
    """Return one colour list if it applies to all `groups`, or else a list for each panel."""
    if not unexplained:
        return []
    pairs = {(entry.address.group, entry.description.color) for entry in groups}
    is_one_to_one = all(len(set(column)) == len(pairs) for column in zip(*pairs, strict=True))
    if is_one_to_one or not contents.has_several_panels:
        items = [f"{group}, {color}" for group, color in _pair_with_colors(unexplained, groups)]
        is_short = len(items) <= MAX_LISTED_COLORS
        return [f"colours: {'; '.join(items)}" if is_short else "colours tell the groups"]
    statements: Statements = []
    groups_by_panel = group_by(groups, lambda entry: entry.address.panel)
    for panel, members in group_by(unexplained, lambda entry: entry.address.panel).items():
        named_pairs = _pair_with_colors(members, groups_by_panel[panel])
        items = [f"{group} in {color}" for group, color in named_pairs]
        clause = (
            join_with_and(items) if len(items) <= MAX_LISTED_COLORS else "colours tell the groups"
        )
        statements.append(Statement(members, members, None, Wording(clause)))
    return statements


def _pair_with_colors(selected: list[Entry], groups: list[Entry]) -> list[tuple[str, str]]:
    """Return group names with colour names, which are distinct among `groups`."""
    color_names = name_colors(entry.description.color for entry in groups)
    by_pair = group_by(selected, lambda entry: (entry.address.group, entry.description.color))
    return [(group, color_names[color]) for group, color in by_pair]


def _is_in_legend(entry: Entry) -> bool:
    return _is_in_package_legend(entry) or _is_in_user_legend(entry)


def _is_in_package_legend(entry: Entry) -> bool:
    figure, description = get_root_figure(entry.ax), entry.description
    managers = [
        *map(find_figure_manager, dict.fromkeys((figure, entry.ax.figure))),
        *map(find_manager, dict.fromkeys((entry.ax, *figure.axes))),
    ]
    legends = [manager.legend for manager in managers if manager and manager.legend.is_attached]
    return any(
        (layer.description.name, layer.description.color) == (description.name, description.color)
        for legend in legends
        if legend.artist and legend.artist.get_visible()
        for row in legend.rows
        if row.names_group
        for layer in row.layers
    )


def _is_in_user_legend(entry: Entry) -> bool:
    """Return whether a user's legend identifies the group.

    A legend in another panel must also match the name, since default colours match any group.
    """
    ax, layer, figure = entry.ax, entry.layer, get_root_figure(entry.ax)
    local_artists: list[Artist] = [*figure.legends, *ax.figure.legends]
    local_artists += [
        artist for panel in (ax, *get_twin_axes(ax)) for artist in panel.get_children()
    ]
    artists = [
        *local_artists,
        *(artist for panel in figure.axes for artist in panel.get_children()),
    ]
    colors = {to_hex(layer.description.color), to_hex(layer.style.line_color)}
    names = list_spellings(layer.description.text)
    # ax.legend() also collects fit lines, whose rows have a group's colour but name a method.
    line_labels = {line.get_label() for line in layer.lines}
    for legend in dict.fromkeys(artist for artist in artists if isinstance(artist, Legend)):
        if legend.get_label() == PACKAGE_LEGEND_LABEL or not legend.get_visible():
            continue
        for text, appearance in read_legend_entries(legend, include_lines=True):
            is_local_key = legend in local_artists and text not in line_labels
            is_match = is_local_key or any(name in text for name in names)
            if is_match and to_hex(decode_color(appearance.color)) in colors:
                return True
    return False


def describe_markers(contents: Contents) -> Statements:
    """Return statements for the named groups that share a colour and differ in marker."""
    marked = [
        entry
        for entry in contents.lines
        if (rank := entry.layer.style.rank)
        and rank.markers_differ
        and entry.description.name is not None
    ]
    symbols = [entry.description.symbol for entry in marked]
    if not marked or not all(symbol and symbol.has_name for symbol in symbols):
        return []
    items = []
    by_marker = group_by(marked, lambda entry: (entry.description.marker_name, entry.address.group))
    for (marker, group), members in by_marker.items():
        same_group = [entry for entry in marked if entry.address.group == group]
        items.append(Wording(f"{marker}, {group}").format(qualify(members, same_group)))
    return ["; ".join(items)]


def describe_shades(contents: Contents) -> Statements:
    """Return statements for same-colour groups that differ in shade, as dashes encode methods."""
    shaded = [
        entry for entry in contents.lines if entry.layer.style.is_shaded and entry.address.group
    ]
    by_order: dict[tuple[str, ...], list[Entry]] = {}
    for members in group_by(shaded, lambda e: (e.address.panel, e.description.color)).values():
        members.sort(key=lambda entry: compute_luminance(entry.layer.style.line_color))
        order = tuple(dict.fromkeys(entry.address.group for entry in members))
        by_order.setdefault(order, []).extend(members)
    return [
        Statement(
            contents.select_panels(members),
            contents.entries,
            Wording(f"the shades are, from dark to light, {join_with_and(list(order))}"),
            Wording(f"from dark to light, {join_with_and(list(order))}"),
        )
        for order, members in by_order.items()
        if len(order) > 1
    ]
