"""Position one panel's labels and legend when the figure is drawn."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from ..._axes.artist_queries import PackageArtist, get_colormapped_areas, get_twin_axes
from ..._axes.legends import get_root_figure
from ..._estimators.sample import FloatArray
from ..._inputs.plot_options import BoxLocation
from ..._utils.exceptions import warn
from ..artists import Label
from ..layers import Layer
from ..legend.axes_legend import AxesLegend
from ..legend.columns import Arrangement
from ..legend.figure_legend import is_floating
from ..legend.rows import get_scale_note
from ..outlines import update_low_contrast_segments
from ..properties import is_default, set_default
from ..style import BACKGROUND_ALPHA, BACKGROUND_ALPHA_ON_POINTS, ensure_contrast, has_transparency
from ..wrapping import wrap_label, wrap_to_width
from .group_prefixes import update_group_prefixes
from .layout import LOWER_RIGHT, UPPER_LEFT, BoxRequest, Layout, choose_layout
from .obstacles import Obstacles
from .text_metrics import LINE_HEIGHT, estimate_text_size

LabelTexts = dict[Label, str]


class TextPositioner:
    """Positions labels and the legend, and caches the result until its inputs change."""

    def __init__(self) -> None:
        self._state: object = None
        self._is_current_in_this_draw = False

    def update(
        self,
        ax: Axes,
        layers: list[Layer],
        legend: AxesLegend,
        deferred: list[Artist | None],
        renderer: RendererBase,
    ) -> None:
        """Update the positions. `deferred` text is placed later, so it is not an obstacle."""
        legend.update_for_draw()
        update_group_prefixes(ax, layers)
        for label in (label for layer in layers for label in layer.labels):
            if not label.is_automatic:  # the backend may differ from that of the last draw
                label.set_source(label.unwrapped_text)
        state, is_stale = _get_state(ax)
        if state != self._state or (is_stale and not self._is_current_in_this_draw):
            lines = (line for layer in layers for line in layer.attached_lines)
            update_low_contrast_segments(ax, [line for line in lines if line.description.variant])
            _position_text(ax, layers, legend, deferred, renderer)
        self._state, self._is_current_in_this_draw = state, True

    def finish_draw(self) -> None:
        self._is_current_in_this_draw = False


def collect_label_texts(ax: Axes, layers: list[Layer], legend: AxesLegend) -> LabelTexts:
    """Return the automatically positioned labels, each with its unwrapped text."""
    texts: LabelTexts = {}
    for layer in layers:
        labels = [t for t in layer.visible_labels if t.is_automatic and t.unwrapped_text]
        texts |= {label: label.unwrapped_text for label in labels}
        scope = layer.description.legend.scope
        has_legend = scope == "figure" or (scope == "axes" and legend.is_visible)
        # Without a legend, the last label must state that the fit and axis scales differ.
        if labels and not has_legend and (scale_note := get_scale_note(layer)):
            texts[labels[-1]] += f" ({scale_note})"
    return texts


def list_wrapped_texts(texts: LabelTexts, frame_width: float) -> list[LabelTexts]:
    """Return the distinct ways to wrap `texts`, least broken first. `frame_width` is in points."""

    def is_narrow_enough(label: Label, text: str) -> bool:
        return estimate_text_size(text, label)[0] < 0.94 * frame_width

    def fill(keep_items: bool) -> LabelTexts:
        return {
            label: wrap_to_width(text, partial(is_narrow_enough, label), keep_items)
            for label, text in texts.items()
        }

    options = [texts, filled := fill(keep_items=True)]
    for level in 1, 2, 3:
        # The text that a function returns is broken only if it would leave the Axes.
        options.append({t: wrap_label(texts[t], level) if t.can_wrap else filled[t] for t in texts})
    options.append(fill(keep_items=False))
    return list({tuple(option.values()): option for option in options}.values())


def group_into_blocks(
    labels: Iterable[Label], beside_lines: bool
) -> dict[BoxLocation | float, list[Label]]:
    """Return the labels that are stacked together, by their location or by their line's y."""
    blocks: dict[BoxLocation | float, list[Label]] = defaultdict(list)
    for label in sorted(labels, key=lambda label: label.loc is None):
        blocks[label.loc or (label.line_y if beside_lines else None)].append(label)
    return blocks


def get_label_spacing(label: Label, text: str) -> float:
    """Return the space below `label` when it shows `text`, in units of its font size."""
    if not is_default(label, "bbox"):
        return 0.6
    return 0.25 if "\n" in text else 0.05  # a wrapped label must read as one block


def _get_state(ax: Axes) -> tuple[object, bool]:
    """Return what the positions depend on, and whether an artist changed since it was drawn."""
    figure = get_root_figure(ax)
    frame = {ax.patch, ax.title, ax.xaxis, ax.yaxis, *ax.spines.values()}
    legends = [legend for legend in figure.legends if not is_floating(legend)]
    artists = [
        artist
        for artist in (*ax.get_children(), *legends)
        if artist.get_visible() and artist not in frame and artist.zorder > -np.inf
        if not isinstance(artist, Text) or artist.get_text() or isinstance(artist, PackageArtist)
    ]
    view = ax.bbox.bounds, ax.viewLim.bounds, ax.get_xscale(), ax.get_yscale()
    state = type(figure.canvas), figure.dpi, view, len(figure.axes), list(map(id, artists))
    # A twin that was drawn before this Axes is no longer marked as stale.
    return state, any(artist.stale for artist in artists) or bool(get_twin_axes(ax))


def _position_text(
    ax: Axes,
    layers: list[Layer],
    axes_legend: AxesLegend,
    deferred: list[Artist | None],
    renderer: RendererBase,
) -> None:
    texts = collect_label_texts(ax, layers, axes_legend)
    legend = axes_legend if axes_legend.is_automatic(renderer) else None
    if not ((texts or legend) and ax.bbox.width and ax.bbox.height):
        return
    moving = {*texts, *deferred, legend.artist if legend else None}
    moving.update(other for other in get_root_figure(ax).legends if is_floating(other))
    # Move them off the canvas, so that a legend with loc="best" ignores them.
    for label in texts:
        label.move_to(-1e3, -1e3)
    texts = {label: text for label, text in texts.items() if label.is_in_view}
    shaded = [xy for layer in layers if (xy := layer.description.shaded_points) is not None]
    obstacles = Obstacles.collect(ax, renderer, moving, shaded)
    text_options = list_wrapped_texts(texts, ax.bbox.width * 72 / ax.figure.dpi)
    arrangements = legend.list_arrangements() if legend else []

    def measure_legend(arrangement: Arrangement) -> BoxRequest:
        return BoxRequest(axes_legend.measure(arrangement, renderer), None, LOWER_RIGHT)

    def search(beside_lines: bool) -> Layout:
        return choose_layout(
            obstacles,
            [partial(_measure_labels, ax, o, beside_lines, renderer) for o in text_options],
            [partial(measure_legend, arrangement) for arrangement in arrangements],
        )

    layout, beside_lines = search(True), True
    if layout.cost >= 1 and any(label.line_y is not None for label in texts):
        gathered = search(False)
        if gathered.cost < layout.cost / 2:
            layout, beside_lines = gathered, False
    if layout.overlap_cost:
        warn(
            "The labels or the legend do not fit in their panel. Enlarge it, ask for less in "
            "annot, or pass legend='outside lower center'."
        )
    for label, text in text_options[layout.label_option].items():
        label.set_source(text)
    blocks = group_into_blocks(texts, beside_lines).values()
    for block, box in zip(blocks, layout.boxes, strict=False):
        _move_block(ax, block, box, obstacles, renderer)
    if legend:
        box = layout.boxes[-1]
        legend.arrange(arrangements[layout.legend_option])
        legend.move_to(box, _get_background_alpha(ax, box, obstacles))


def _measure_labels(
    ax: Axes, texts: LabelTexts, beside_lines: bool, renderer: RendererBase
) -> list[BoxRequest]:
    for label, text in texts.items():
        label.set_source(text)
    requests = []
    for loc, block in group_into_blocks(texts, beside_lines).items():
        if not isinstance(loc, str | tuple | None):
            loc = float(ax.get_yaxis_transform().transform((0, loc))[1])
        requests.append(BoxRequest(_stack_labels(ax, block, renderer)[1], loc, UPPER_LEFT))
    return requests


def _stack_labels(
    ax: Axes, labels: list[Label], renderer: RendererBase
) -> tuple[list[float], FloatArray]:
    """Return each label's offset below the first, and the size of the whole stack."""
    offsets, offset, width, height = [], 0.0, 0.0, 0.0
    for label in labels:
        extent = label.get_window_extent(renderer)
        font_size = float(label.get_fontsize()) * ax.figure.dpi / 72
        offsets.append(offset)
        width, height = max(width, extent.width), offset + extent.height
        spacing = get_label_spacing(label, label.get_text())
        offset += max(extent.height, LINE_HEIGHT * font_size) + spacing * font_size
    return offsets, np.array([width, height])


def _get_background_alpha(ax: Axes, box: Bbox, obstacles: Obstacles) -> float:
    """Return the opacity of the background that text needs at `box`."""
    if get_colormapped_areas(ax):
        return BACKGROUND_ALPHA
    return (
        BACKGROUND_ALPHA_ON_POINTS
        if has_transparency(ax) and obstacles.has_data_under(box)
        else 0.0
    )


def _move_block(
    ax: Axes, labels: list[Label], box: Bbox, obstacles: Obstacles, renderer: RendererBase
) -> None:
    alpha = _get_background_alpha(ax, box, obstacles)
    background = {"facecolor": ax.get_facecolor(), "alpha": alpha, "linewidth": 0, "pad": 1}
    is_tinted = alpha == BACKGROUND_ALPHA or obstacles.has_band_under(box)
    is_at_right = box.x0 - ax.bbox.x0 > 3 * (ax.bbox.x1 - box.x1)
    offsets = _stack_labels(ax, labels, renderer)[0] if len(labels) > 1 else [0.0]
    for label, offset in zip(labels, offsets, strict=True):
        set_default(label, "horizontalalignment", "right" if is_at_right else "left")
        fraction = {"left": 0, "center": 0.5, "right": 1}[label.get_horizontalalignment()]
        anchor = box.x0 + fraction * box.width, box.y1 - offset
        label.move_to(*ax.transAxes.inverted().transform(anchor).tolist())
        set_default(label, "color", ensure_contrast(*label.colors, is_tinted))
        set_default(label, "bbox", background if alpha else None)
