"""The rows of the managed legend: one for each group, each method and each kind of band.

A row states only what applies to every line that it represents. The caption has the details.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch

from ..._axes.artist_queries import get_frame_key
from ..._axes.panel_names import format_panel_reference, name_panels
from ..._axes.scales import get_log_scale_flags
from ..._inputs.palette import Color
from ..._results.qualifiers import SCALE_QUALIFIERS
from ..._utils.formatting import format_panel_name
from ..artists import Ellipse, FitBand, FitLine, LegendProxy
from ..layers import Layer
from ..markup import mark_up_numbers, quote_name
from ..style import FAINT_ALPHA, blend_colors
from ..styling import style_group_handle, style_marker_handle
from .swatch import copy_band

MAX_LISTED_GROUPS = 40
"""The maximum group count in a legend. More colours would be indistinguishable."""
_MAX_PANEL_LIST_LENGTH = 20
"""The maximum length in characters of a list of panel names. Longer lists become a count."""
Members = list[tuple[FitLine, Layer]]


@dataclass(frozen=True, eq=False, kw_only=True)
class LegendRow:
    title: str
    color: Color | None
    """None for the legend's text colour."""
    layers: list[Layer]
    is_group_specific: bool = False
    """Whether the row shows one group's line style, which a legend of the points cannot."""

    @property
    def name(self) -> str:
        """The row's title, without the qualifiers that a later call may add."""
        return self.title

    @property
    def identity(self) -> Hashable:
        """A key that is unchanged when the row is only renamed."""
        return self.title

    @property
    def appearance(self) -> tuple[Hashable, ...]:
        """A key that is equal for rows with visually identical handles."""
        return type(self).__name__, self.color, self.is_group_specific

    @property
    def names_group(self) -> bool:
        return False

    def format_text(self) -> str:
        """Return the text to draw, which may depend on the current scales and titles."""
        return self.title

    def make_handle(self, color: Color, background: Color) -> Artist:
        raise NotImplementedError


class GroupRow(LegendRow):
    @property
    def names_group(self) -> bool:
        return True

    @property
    def is_marker(self) -> bool:
        """Whether its handle is a marker without a line."""
        return not (self.is_group_specific or self.layers[0].description.is_pooled)

    def make_handle(self, color: Color, background: Color) -> Artist:
        return style_group_handle(self.layers[0], LegendProxy([], []))


@dataclass(frozen=True, eq=False, kw_only=True)
class LineRow(LegendRow):
    lines: list[FitLine]
    """One for each of `layers`."""
    qualifiers: tuple[str, ...]
    """The settings that `title` names."""

    @property
    def name(self) -> str:
        line = self.lines[0]
        if self.is_group_specific:
            return self.title
        return line.title

    @property
    def identity(self) -> Hashable:
        return self.lines[0]

    @property
    def appearance(self) -> tuple[Hashable, ...]:
        line = self.lines[0]
        return *super().appearance, line.line_style, line.dash_name

    @property
    def names_group(self) -> bool:
        template = self.lines[0].template
        return self.is_group_specific and (not template or "group" in template.fields)

    def format_text(self) -> str:
        text = self.title
        if panels := self._format_standardized_panels():
            text += f" (standardized in {panels})"
        scale_notes = {get_scale_note(layer) for layer in self.layers}
        if (
            len(scale_notes) == 1
            and (scale_note := scale_notes.pop())
            and scale_note not in self.qualifiers
        ):
            text += f" ({scale_note})"
        return text

    def make_handle(self, color: Color, background: Color) -> Artist:
        line, layer = self.lines[0], self.layers[0]
        has_marker = self.is_group_specific and bool(
            layer.style.rank or (layer.points and layer.is_listed)
        )
        is_line_usable = not (
            color != to_rgb(line.get_color())
            or line.is_faint
            or line.get_path_effects()
            or str(line.get_label()).startswith("_")
        )
        if is_line_usable and not has_marker:
            return line
        handle = _copy_line(line, color)
        return style_marker_handle(layer, handle) if has_marker else handle

    def _format_standardized_panels(self) -> str:
        """Return the panels whose line is standardized, if only some are."""
        is_standardized = {
            line.axes: line.description.variant.standardized
            for line in self.lines
            if line.description.variant and line.user_label is None and line.axes.figure
        }
        axes = [ax for ax, flag in is_standardized.items() if flag]
        if len(axes) in (0, len(is_standardized)):
            return ""
        listed = ", ".join(dict.fromkeys(map(format_panel_name, name_panels(axes).values())))
        if len(listed) <= _MAX_PANEL_LIST_LENGTH:
            return quote_name(listed)
        return f"{len(axes)} of {len(is_standardized)} panels"


@dataclass(frozen=True, eq=False, kw_only=True)
class FaintRow(LegendRow):
    """The legend row that explains the faint lines."""

    line: FitLine | None
    """One of the faint lines, if they all have the same dash pattern."""

    @property
    def appearance(self) -> tuple[Hashable, ...]:
        return *super().appearance, self.line and self.line.dash_name

    def make_handle(self, color: Color, background: Color) -> Artist:
        # Blended, not translucent, so that it is faint in PostScript too.
        color = blend_colors(background, color, FAINT_ALPHA)
        if self.line:
            return _copy_line(self.line, color)
        return LegendProxy(
            [], [], color=color, linewidth=self.layers[0].description.theme.line_width
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class AreaRow(LegendRow):
    artist: FitBand | Ellipse

    def make_handle(self, color: Color, background: Color) -> Artist:
        if isinstance(self.artist, FitBand):
            return copy_band(self.artist, color)
        return Patch(fill=False, edgecolor=color, linewidth=self.artist.get_linewidth())


def build_rows(group_layers: list[Layer], line_layers: list[Layer]) -> list[LegendRow]:
    """Return rows for the groups of `group_layers`, and the lines and areas of `line_layers`.

    A layer that asked for no legend adds no row, but a row must be true of its lines too.
    """
    requesting = [layer for layer in line_layers if layer.description.legend.scope]
    line_rows = [
        row
        for row in build_line_rows(line_layers)
        if any(layer.description.legend.scope for layer in row.layers)
    ]
    # Beside keys in the text colour, a key in a method's colour would seem to be a group's.
    method_rows = [
        r for r in line_rows if not r.is_group_specific and r.lines[0].user_label is None
    ]
    if any(row.color is None for row in method_rows):
        line_rows = [replace(row, color=None) if row in method_rows else row for row in line_rows]
    return [
        *_build_group_rows(group_layers, line_rows),
        *line_rows,
        *_build_faint_row(line_rows),
        *_build_area_rows([layer for layer in requesting if layer.lines]),
    ]


def build_line_rows(layers: list[Layer]) -> list[LineRow]:
    """Return a row for each line style, and for each line with numbers or a group's dashes."""
    members_by_style: dict[Hashable, Members] = defaultdict(list)
    template_frames = set()
    for layer in layers:
        for line in layer.visible_lines:
            if line.title:
                name = line.title if line.style_key is None else line.user_label
                members_by_style[name, line.style_key].append((line, layer))
                if line.template:
                    template_frames.add(get_frame_key(line.axes))

    titles = {key: _get_common_title(members) for key, members in members_by_style.items()}
    title_order = list(dict.fromkeys(titles.values()))
    rows = []
    for key in sorted(titles, key=lambda key: title_order.index(titles[key])):
        has_homonym = list(titles.values()).count(titles[key]) > 1
        for owner, members in _split_by_owner(members_by_style[key]):
            line = members[0][0]
            title = f"{owner}: {titles[key]}" if isinstance(owner, str) and owner else titles[key]
            if line.template and len(template_frames) > 1:
                panel_name = name_panels([line.axes])[line.axes]
                title = f"{quote_name(format_panel_reference(panel_name))}: {title}"
            qualifiers = _list_qualifiers(line) if has_homonym else ()
            title += "".join(f", {mark_up_numbers(qualifier)}" for qualifier in qualifiers)
            rows.append(
                LineRow(
                    title=title + _format_coincidence(members),
                    color=_get_common_color(members, bool(owner)),
                    layers=[layer for _, layer in members],
                    lines=[line for line, _ in members],
                    qualifiers=qualifiers,
                    is_group_specific=bool(owner),
                )
            )
    return rows


def get_scale_note(layer: Layer) -> str:
    """Return a qualifier such as "linear fit" if the fit and axis scales of `layer` differ."""
    fit, lines = layer.description.fit, layer.attached_lines
    if fit and lines and fit.log_scale != get_log_scale_flags(lines[0].axes):
        return SCALE_QUALIFIERS[fit.log_scale].short_text
    return ""


def _build_group_rows(layers: list[Layer], line_rows: list[LineRow]) -> list[LegendRow]:
    """Return a row for each group that `line_rows` do not name."""
    named = {layer.short_name for row in line_rows if row.names_group for layer in row.layers}
    first_layers: dict[str, Layer] = {}
    for layer in layers:
        is_listed = layer.is_listed and not layer.description.legend.grid_names_groups
        if (is_listed or layer.style.is_shaded) and layer.short_name not in named:
            first_layers.setdefault(layer.short_name, layer)
    if len(first_layers) > MAX_LISTED_GROUPS:
        return []
    return [
        GroupRow(
            title=name,
            color=layer.style.line_color,
            layers=[layer],
            is_group_specific=layer.style.is_shaded,
        )
        for name, layer in first_layers.items()
    ]


def _build_faint_row(line_rows: list[LineRow]) -> list[LegendRow]:
    pairs = [(row, line) for row in line_rows for line in row.lines if line.is_faint]
    if not pairs:
        return []
    colors = {row.color for row, _ in pairs}
    first_row, first_line = pairs[0]
    has_one_pattern = len({line.dash_name for _, line in pairs}) == 1
    row = FaintRow(
        title="direction unknown",
        color=colors.pop() if len(colors) == 1 else None,
        layers=first_row.layers[:1],
        line=first_line if has_one_pattern else None,
    )
    return [row]


def _build_area_rows(layers: list[Layer]) -> list[LegendRow]:
    bands_by_title = defaultdict(list)
    for band in (band for layer in layers for band in layer.bands):
        if band.has_legend_row and band.axes and band.get_visible():
            bands_by_title[band.title].append(band)
    rows: list[LegendRow] = []
    for title, bands in sorted(bands_by_title.items()):
        colors = {to_rgb(np.asarray(band.get_facecolor())[0]) for band in bands}
        color = colors.pop() if len(colors) == 1 else None
        rows.append(AreaRow(title=title, color=color, layers=[], artist=bands[0]))
    ellipses = {
        layer.ellipse.title: (layer.ellipse, layer.description.theme.grey)
        for layer in layers
        if layer.ellipse and layer.ellipse.axes
    }
    for title, (ellipse, grey) in ellipses.items():
        rows.append(AreaRow(title=title, color=grey, layers=[], artist=ellipse))
    return rows


def _get_common_title(members: Members) -> str:
    """Return the title of the lines, with only the settings that they all have."""
    line, layer = members[0]
    variants = {line.description.variant for line, _ in members}
    if line.user_label is not None or len(variants) == 1:
        return line.title
    assert layer.description.fit and line.description.method
    settings = frozenset.intersection(*(variant.settings for variant in variants if variant))
    fitted = layer.description.fit[line.description.method]
    return replace(
        fitted,
        standardized="standardized" in settings,
        _is_robust="robust" in settings,
        _separate_line=fitted._separate_line if "has_common_slope" in settings else None,
    )._title


def _split_by_owner(members: Members) -> list[tuple[FitLine | str | None, Members]]:
    """Split lines of one style by the line, or the group's name, that needs a row of its own."""
    dashes_differ = len({line.dash_name for line, _ in members}) > 1
    parts = defaultdict(list)
    for line, layer in members:
        group = layer.short_name if dashes_differ and layer.style.uses_group_color else None
        parts[line.dash_name, line if line.template else group].append((line, layer))
    return [(owner, part) for (_, owner), part in parts.items()]


def _list_qualifiers(line: FitLine) -> tuple[str, ...]:
    """Return the settings that distinguish `line` from other lines of its method."""
    variant, key = line.description.variant, line.style_key
    return tuple(q for q in variant.qualifiers if q in key.settings) if variant and key else ()


def _format_coincidence(members: Members) -> str:
    """Return a suffix such as " ≈ y on x", if the same line hides every one of `members`."""
    names = {
        (method := line.description.coincides_with) and layer.get_line_name(method)
        for line, layer in members
    }
    return f" ≈ {name}" if len(names) == 1 and (name := names.pop()) else ""


def _get_common_color(members: Members, is_group_specific: bool) -> Color | None:
    """Return the colour that all `members` share, or None if it varies or encodes a group."""
    colors = {to_rgb(color) for color in {_freeze_color(line) for line, _ in members}}
    stands_for_groups = members[0][0].user_label is None and any(
        layer.style.uses_group_color and (layer.is_listed or layer.style.is_one_of_several)
        for _, layer in members
        if layer.description.fit
    )
    is_neutral = len(colors) > 1 or (stands_for_groups and not is_group_specific)
    return None if is_neutral else colors.pop()


def _freeze_color(line: FitLine) -> Any:
    color = line.get_color()
    return color if isinstance(color, str) else tuple(color)


def _copy_line(line: FitLine, color: Color) -> LegendProxy:
    handle = LegendProxy([], [])
    handle.update_from(line)
    handle.set(path_effects=[], color=color, alpha=None if line.is_faint else line.get_alpha())
    return handle
