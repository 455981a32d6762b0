"""The layer of one fitted group: its lines, bands, ellipse, residuals and labels."""

import math
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from .._axes.scales import AxisMap, to_axis_coordinates
from .._estimators.methods import METHODS
from .._estimators.sample import FloatArray, Sample
from .._inputs.hue import Group
from .._inputs.plot_options import PlotOptions
from .._results.fit import Fit
from .._results.line import Line
from .._results.qualifiers import list_short_qualifiers
from .._utils.exceptions import LinesError, warn
from .artists import Ellipse, FitLine, Label, Residuals
from .bands import build_bands
from .builder import PanelBuilder
from .descriptions import LineDescription, LineVariant
from .geometry import LinePath, compute_data_box, merge_boxes
from .labels.items import FitItems
from .labels.label_rows import RowBuilder
from .labels.templates import FieldValues
from .layers import FittedRows
from .markup import check_mathtext, mark_up_numbers, quote_name
from .outlines import Outlines
from .point_builder import to_axis_box
from .points import MAX_VECTOR_POINTS
from .properties import is_default, set_default
from .style import get_method_style


class FittedGroup(NamedTuple):
    """A group's fit, with the other values needed to draw it."""

    fit: Fit
    points: Sample
    """The fitted points, in data units."""
    residual_ends: tuple[FloatArray, FloatArray] | None
    context: str


def add_fit_layer(
    builder: PanelBuilder,
    options: PlotOptions,
    group: Group,
    fitted: FittedGroup,
    is_last: bool,
) -> None:
    """Add the layer of `group` to `builder`, including the panel-wide labels if `is_last`."""
    fit, points = fitted.fit, fitted.points
    box = compute_data_box(points.x, points.y)
    signature = _compute_signature(builder, group, points, box)
    group = builder.assign_color(group, signature)
    extents = [to_axis_box(builder.panel, box)]

    fitted_box = _to_fitted_space(fit, box)
    lines = [line for line in fit.lines if not math.isnan(line.slope)]
    artists = [_create_line(builder, options, fit, line, fitted_box) for line in lines]
    name = "" if group.name is None else quote_name(group.name)
    names = {line.method: artist.name for line, artist in zip(lines, artists, strict=True)}
    fields = FieldValues(FitItems(fit, points, options.identity), name, names)
    for line, artist in zip(lines, artists, strict=True):
        if artist.template:
            artist.user_label = fields.fill_template(artist.template, line)
            check_mathtext(artist.user_label, "line_kws' label")
    is_hue_level = group.use_group_color and builder.is_named_in_legend(group)
    bands = build_bands(builder, options, lines, artists, is_hue_level, fitted.context)
    outlines = Outlines(artists, bands, builder.theme)
    outlines.set_zorder(builder.line_zorder - 0.01)
    ellipse = _create_ellipse(builder, fitted, options.ellipse) if options.ellipse else None
    if ellipse:
        extents.append(ellipse.get_xy())
    residuals = None
    if fitted.residual_ends:
        target = next(
            artist for artist in artists if artist.description.method == options.residuals
        )
        residuals = _create_residuals(builder, points, fitted.residual_ends, target)
        endpoint_box = compute_data_box(*fitted.residual_ends)
        if np.isfinite(fitted_endpoint_box := _to_fitted_space(fit, endpoint_box)).all():
            # Extend the line to meet the outermost residual segments.
            target.path = target.path._replace(box=merge_boxes([fitted_box, fitted_endpoint_box]))
            # Rounding in the logs must not give a constant column a range.
            endpoint_box = to_axis_box(builder.panel, endpoint_box)
            extents.append(
                np.where(np.isclose(endpoint_box, extents[0], 1e-13, 0), extents[0], endpoint_box)
            )

    shaded_points = None
    if builder.density_artists:
        step = fit.n // 2000 + 1
        shaded_points = to_axis_coordinates(
            builder.panel.axis_maps, points.x[::step], points.y[::step]
        )
    builder.add_layer(
        group,
        merge_boxes(extents),
        has_points=not builder.panel.pooled_group,
        fit=fit,
        signature=signature,
        shaded_points=shaded_points,
        fitted_rows=FittedRows(
            Sample(points.x, points.y, source_rows=points.source_rows), builder.panel.axis_maps
        ),
        lines=artists,
        bands=bands,
        outlines=outlines,
        ellipse=ellipse,
        residuals=residuals,
        labels=_build_labels(builder, group, fields, artists, is_last),
    )


def add_identity_layer(builder: PanelBuilder) -> None:
    """Add y = x across the view. On a package-populated Axes, it makes the limits equal."""
    layers = *builder.existing_layers, *builder.layers
    extents = [layer.description.extent for layer in layers if layer.description.extent is not None]
    if not extents or any(layer.identity_line for layer in layers):
        return
    for group in builder.panel.groups:
        if group.sample.variables[0].is_date != group.sample.variables[1].is_date:
            raise LinesError(
                "identity=True requires x and y of the same type, but only one is dates. "
                "Pass identity=False."
            )
    box = merge_boxes(extents)
    # y = x is the same line in logs, so only dates and categories need mapping.
    x, y = (
        AxisMap() if axis_map.values is None else axis_map for axis_map in builder.panel.axis_maps
    )
    path = LinePath(
        point=(0.0, 0.0),
        slope=1.0,
        scale=(1.0, 1.0),
        box=box,
        predictor=None,
        maps=(x, y),
        truncate=False,
    )
    line = builder.create_reference_line(path, LineDescription(title="y = x", is_identity=True))
    extent = None
    if box.min() > 0 or not any(builder.panel.log_scale):
        extent = np.array([[box.min()] * 2, [box.max()] * 2])
    no_points = Sample(np.empty(0), np.empty(0))
    group = Group(no_points, color=builder.theme.text_color, use_group_color=True)
    builder.add_layer(group, extent, has_points=False, lines=[line])


def _compute_signature(
    builder: PanelBuilder, group: Group, points: Sample, box: FloatArray
) -> Hashable:
    """Return a key that is equal for two calls on the same `points`, which are then one group."""
    with np.errstate(all="ignore"):
        cross_product = points.x @ points.y  # distinguishes different pairings of the same values
    signature = len(points.x), *(f"{value:.8e}" for value in (*box.flat, cross_product))
    has_another_name = builder.is_named_in_legend(group) and any(
        layer.description.name != group.name
        for layer in builder.existing_layers
        if layer.description.signature == signature and layer.is_listed
    )
    return (signature, group.name) if has_another_name else signature


def _to_fitted_space(fit: Fit, box: FloatArray) -> FloatArray:
    with np.errstate(divide="ignore"):  # a back-transformed value can underflow to 0
        return np.array([v.to_fitted(box[:, i]) for i, v in enumerate(fit._variables)]).T


def _create_line(
    builder: PanelBuilder, options: PlotOptions, fit: Fit, line: Line, box: FloatArray
) -> FitLine:
    path = LinePath(
        point=line._point,
        slope=line.slope,
        scale=fit._moments.scale,
        box=box,
        predictor=METHODS[line.method].predictor,
        maps=builder.panel.axis_maps,
        truncate=options.truncate,
    )
    has_band_request = line.method in (*options.bands, *options.prediction)
    description = LineDescription(
        title=line._title,
        variant=LineVariant(
            method=line.method,
            standardized=line.standardized,
            robust=line._is_robust,
            has_common_slope=fit._has_common_slope,
            qualifiers=list_short_qualifiers(line),
        ),
        coincides_with=line._coincident_method,
        is_direction_unknown=line._is_direction_unknown,
        is_band_requested=line.method in options.bands,
        no_band_reason=line._no_band_reason if has_band_request else "",
    )
    artist = builder.create_line(path, description, options.method_kws.get(line.method, {}))
    if is_default(artist, "zorder"):  # wider dashes go on top, so coincident lines stay visible
        artist.zorder += get_method_style(line.method).width / 100
    return artist


def _create_ellipse(
    builder: PanelBuilder, fitted: FittedGroup, coverage_percent: float
) -> Ellipse | None:
    if (outline := fitted.fit._compute_ellipse(coverage_percent)) is None:
        warn(
            f"ellipse={coverage_percent:g} is not drawn, because the points lie on one line.",
            fitted.context,
        )
        return None
    xy = np.column_stack(
        [
            axis_map.to_axis(v)
            for axis_map, v in zip(builder.panel.axis_maps, outline.T, strict=True)
        ]
    )
    width = 0.65 * builder.theme.line_width
    title = mark_up_numbers(f"{coverage_percent:g}% data ellipse")
    ellipse = Ellipse(
        xy, coverage_percent=coverage_percent, title=title,
        fill=False, linewidth=width, zorder=builder.line_zorder,
    )  # fmt: skip
    set_default(ellipse, "label", "_nolegend_")
    return ellipse


def _create_residuals(
    builder: PanelBuilder, points: Sample, ends: tuple[FloatArray, FloatArray], line: FitLine
) -> Residuals:
    maps = builder.panel.axis_maps
    segments = np.stack(
        [to_axis_coordinates(maps, points.x, points.y), to_axis_coordinates(maps, *ends)], axis=1
    )
    return Residuals(
        segments, line=line,
        linewidths=0.55 * builder.theme.line_width, alpha=0.75, zorder=0.95,
        rasterized=len(segments) > MAX_VECTOR_POINTS, label="_nolegend_",
    )  # fmt: skip


def _build_labels(
    builder: PanelBuilder, group: Group, fields: FieldValues, lines: list[FitLine], is_last: bool
) -> list[Label]:
    """Return the labels of `group`, and also the panel-wide labels if `is_last`."""
    lines_by_method = {line.description.method: line for line in lines}
    rows = RowBuilder(fields).build_rows(builder.style.annot, builder.is_named_in_legend(group))
    return [
        builder.create_label(row, lines_by_method.get(row.method))
        for row in rows
        if is_last or not row.is_panel_wide
    ]
