"""Bring a figure's styles, legends and limits up to date after its layers have changed."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

from matplotlib.axes import Axes

from .._axes.artist_queries import get_frame_key, get_shared_siblings, has_user_data
from .._axes.legends import get_root_figure
from .exclusion_marks import update_mark_masks, update_mark_styles
from .figure_manager import FigureManager, find_figure_manager
from .headroom import compute_headroom
from .labels.group_prefixes import update_group_prefixes
from .layers import UNSTYLED, Layer
from .legend.sharing import FIGURE, Panel, assign_to_legends, label_artists
from .manager import AxesManager, find_manager
from .style_assignment import assign_styles
from .styling import apply_style


def update_figure(*changed_axes: Axes) -> None:
    """Update `changed_axes`, and all that share a legend with them, after a call or `remove`."""
    _update_styles_and_legends(get_root_figure(changed_axes[0]), changed_axes, False)
    _update_headroom(changed_axes)


def handle_user_change(ax: Axes) -> None:
    """Update as `update_figure` does, but keep the limits and do not rebuild a removed legend."""
    _update_styles_and_legends(get_root_figure(ax), [ax], True)


def _handle_axes_removal(figure: Any) -> None:
    _update_styles_and_legends(figure, [], True)


def _update_styles_and_legends(
    figure: Any, changed_axes: Iterable[Axes], only_existing: bool
) -> None:
    frames = {ax: get_frame_key(ax) for ax in (*figure.axes, *changed_axes)}
    managers = {ax: manager for ax in frames if (manager := find_manager(ax))}
    panels: dict[Hashable, Panel] = defaultdict(dict)
    for ax, manager in managers.items():
        panels[frames[ax]][ax] = [
            layer for layer in manager.layers if layer.is_active or layer.points
        ]

    figure_manager = find_figure_manager(figure)
    shared_frames = _find_shared_frames(panels)
    changed_frames = {frames[ax] for ax in changed_axes}
    if figure_manager:  # a panel that has stopped sharing the legend needs its own styles again
        changed_frames.update(frames[ax] for ax in figure_manager.shared_axes if ax in frames)
    scopes = [[panels[frame] for frame in shared_frames]]
    scopes += [[panels[frame]] for frame in changed_frames - set(shared_frames) if frame in panels]

    for scope in scopes:
        _apply_styles(scope)
    for ax in managers.keys() & changed_axes:
        update_mark_masks(ax, managers[ax].layers)
    update_mark_styles(frames, (layer for manager in managers.values() for layer in manager.layers))
    contents = assign_to_legends([panel for scope in scopes for panel in scope])
    for scope in scopes:
        label_artists(scope)

    shared_contents = contents.pop(FIGURE)
    for ax, axes_contents in contents.items():
        assert ax
        if not (only_existing and managers[ax].legend.was_removed):
            managers[ax].legend.update(axes_contents)
    has_shared_legend = any(map(_has_figure_scope, scopes[0]))
    if has_shared_legend and not figure_manager:
        figure_manager = figure.add_artist(FigureManager(figure, _handle_axes_removal))
    if figure_manager:
        figure_manager.shared_axes = [ax for panel in scopes[0] for ax in panel]
        if not (only_existing and figure_manager.legend.was_removed):
            figure_manager.legend.update(shared_contents)
        if not has_shared_legend:
            figure_manager.detach()
    for ax in filter(None, contents):
        update_group_prefixes(ax, managers[ax].layers)


def _list_layers(panel: Panel) -> list[Layer]:
    return [layer for layers in panel.values() for layer in layers]


def _has_figure_scope(panel: Panel) -> bool:
    return any(layer.description.legend.scope == "figure" for layer in _list_layers(panel))


def _find_shared_frames(panels: dict[Hashable, Panel]) -> list[Hashable]:
    """Return the keys of the `panels` whose lines must be styled alike.

    A reader applies a figure's legend to every panel that has none of its own.
    """
    has_shared_legend = any(map(_has_figure_scope, panels.values()))
    shared_frames = []
    for frame, panel in panels.items():
        requests = {layer.description.legend for layer in _list_layers(panel)}
        has_no_legend = all(request.scope is None for request in requests)
        if (has_shared_legend and has_no_legend) or any(
            request.scope == "figure" or request.in_grid for request in requests
        ):
            shared_frames.append(frame)
    return shared_frames


def _apply_styles(scope: list[Panel]) -> None:
    layers_by_panel = [_list_layers(panel) for panel in scope]
    styles = assign_styles([[layer.description for layer in layers] for layers in layers_by_panel])
    for layer in (layer for layers in layers_by_panel for layer in layers):
        if (style := styles[layer.description]) != layer.style or layer.style is UNSTYLED:
            apply_style(layer, style)


def _update_headroom(changed_axes: Iterable[Axes]) -> None:
    """Reserve text space on package-populated `changed_axes`, and on Axes that share their y."""
    visited: set[Axes] = set()
    for ax in changed_axes:
        if ax in visited:
            continue
        siblings = get_shared_siblings(ax, "y")
        visited.update(siblings)
        managers: list[AxesManager] = [m for m in map(find_manager, siblings) if m]
        filled = [manager for manager in managers if manager.limits.axes_setup]
        if not (filled and ax.get_autoscaley_on()) or any(map(has_user_data, siblings)):
            continue
        # Each Axes is measured against the limits of the data alone.
        for manager in filled:
            manager.limits.set_headroom(manager.axes, manager.layers, None)
        descriptions = [layer.description for manager in filled for layer in manager.layers]
        tops = [
            compute_headroom(m.axes, m.layers, m.legend, descriptions, m.limits.headroom_cache)
            for m in filled
        ]
        for manager, top in zip(filled, tops, strict=True):
            manager.limits.set_headroom(manager.axes, manager.layers, top)
