"""Measure the faults of a drawn figure from its artists, window extents and public fits only."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.legend import Legend
from matplotlib.lines import Line2D

import seaborn_lines as sl

AMBIGUOUS_DASHES = "a dash pattern stands for two methods"
FALSE_ROW = "a legend row is false of a line"
MISSING_ROW = "a line has no legend row"
LEGEND_OVER_POINT = "a shared legend covers a point"
TEXT_OUTSIDE = "text is outside its Axes or the figure"
TEXT_OVER_POINT = "our text covers a point"
METHOD_BY_TITLE = {"y on x": "y_on_x", "x on y": "x_on_y", "orthogonal": "orthogonal"}
MAX_FAINT_ALPHA = 0.5
MAX_COINCIDENT_DEGREES = 5
TOLERANCE_PIXELS = 1


class Fault(NamedTuple):
    kind: str
    panel_name: str
    detail: str


class DrawnLine(NamedTuple):
    panel_name: str
    artist: Line2D
    fit: object
    result: object
    """The public `Line` whose equation the artist's vertices satisfy."""


def to_fitted_space(vertices, fit):
    columns = zip(np.asarray(vertices, float).T, fit.log_scale, strict=True)
    with np.errstate(all="ignore"):
        return [np.log10(values) if is_log else values for values, is_log in columns]


def measure_residual(artist, fit, result):
    """Return the largest distance of the vertices from the equation, relative to their extent."""
    x, y = to_fitted_space(artist.get_xydata(), fit)
    if np.isinf(result.slope):
        return np.ptp(x) + abs(x[0] - fit.centroid[0])
    residual = np.abs(y - result.intercept - result.slope * x).max()
    return np.nan_to_num(residual / (np.ptp(y) + 1e-6 * np.abs(y).max() + 1e-300), nan=np.inf)


def match_lines(panel_name, ax):
    """Pair each fitted line with an artist by geometry. Coincident lines pair in drawing order."""
    artists = [line for line in ax.lines if len(line.get_xdata()) and line.get_visible()]
    for fit in sl.get_fits(ax) if artists else ():
        for result in fit.lines:
            matches = (line for line in artists if measure_residual(line, fit, result) < 1e-7)
            if artist := next(matches, None):
                artists.remove(artist)
                yield DrawnLine(panel_name, artist, fit, result)
    assert not artists, f"panel {panel_name} has {len(artists)} lines that match no fit"


def get_dash_pattern(line):
    # get_linestyle() returns "--" for every custom pattern.
    return tuple(line._unscaled_dash_pattern[1] or ())


def is_faint(artist):
    return to_rgba(artist.get_color(), artist.get_alpha())[3] < MAX_FAINT_ALPHA


def has_unknown_direction(line):
    low, high = line.result.slope_ci
    is_sign_of_r = line.result.standardized and low < 0 < high
    return is_sign_of_r or (low, high) == (-np.inf, np.inf)


def measure_angle(line, method):
    """Return the angle in display space, in degrees, between `line` and its fit's `method`."""
    ax = line.artist.axes
    x, y = to_fitted_space(ax.viewLim.get_points(), line.fit)
    aspect = ax.bbox.height / np.ptp(y) * np.ptp(x) / ax.bbox.width
    slopes = np.array([line.result.slope, line.fit[method].slope])
    angle = np.ptp(np.degrees(np.arctan(aspect * slopes)))
    return min(angle, 180 - angle)


def is_row_true(text, line):
    """Test each statement in a method's legend row against one line with that row's dashes."""
    if get_row_method(text) != line.result.method:
        return False
    if match := re.search(r"standardized in ([^)]*)", text):
        is_standardized = line.panel_name in re.split(r", and |, | and ", match[1])
    else:
        is_standardized = "standardized" in text
    if is_standardized != line.result.standardized:
        return False
    if match := re.search(r"\b(log|linear)\b.*?fit(?: in ([xy]))?", text):
        expected_flags = [match[1] == "log" and match[2] in (role, None) for role in "xy"]
        if list(line.fit.log_scale) != expected_flags:
            return False
    if "≈" in text:
        titles = [title for title in METHOD_BY_TITLE if title in text.partition("≈")[2]]
        methods = {METHOD_BY_TITLE[title] for title in titles} & set(line.fit)
        if not any(measure_angle(line, method) < MAX_COINCIDENT_DEGREES for method in methods):
            return False
    has_bands = any(isinstance(band, PolyCollection) for band in line.artist.axes.collections)
    return not ("no band" in text and has_bands and not has_unknown_direction(line))


def get_row_method(text):
    return next((name for title, name in METHOD_BY_TITLE.items() if text.startswith(title)), None)


def get_rows(legend):
    texts = [" ".join(text.get_text().split()) for text in legend.get_texts()]
    return list(zip(texts, legend.legend_handles, strict=True))


def find_row_faults(legends, lines):
    lines_by_pattern = defaultdict(list)
    for line in lines:
        lines_by_pattern[get_dash_pattern(line.artist)].append(line)
    for pattern, members in lines_by_pattern.items():
        if len(methods := {line.result.method for line in members}) > 1:
            yield Fault(AMBIGUOUS_DASHES, "", f"{pattern or 'solid'}: {sorted(methods)}")

    rows = [row for legend in legends for row in get_rows(legend)]
    listed_patterns = set()
    for text, handle in rows:
        if get_row_method(text):
            listed_patterns.add(pattern := get_dash_pattern(handle))
            members = lines_by_pattern.get(pattern, [])
            names = {line.panel_name for line in members if not is_row_true(text, line)}
            if names or not members:
                yield Fault(FALSE_ROW, ", ".join(sorted(names)), repr(text))
    for pattern in lines_by_pattern.keys() - listed_patterns:
        yield Fault(MISSING_ROW, lines_by_pattern[pattern][0].panel_name, str(pattern or "solid"))

    faint_lines = [line for line in lines if is_faint(line.artist)]
    if any(text == "direction unknown" for text, _ in rows):
        names = {
            line.panel_name
            for line in lines
            if is_faint(line.artist) != has_unknown_direction(line)
        }
        if names or not faint_lines:
            yield Fault(FALSE_ROW, ", ".join(sorted(names)), "'direction unknown'")
    elif faint_lines:
        yield Fault(MISSING_ROW, faint_lines[0].panel_name, "faint")


def get_display_points(ax):
    """Return the centres of the markers that are in view, in display coordinates."""
    offsets = [
        np.ma.filled(collection.get_offsets(), np.nan)
        for collection in ax.collections
        if isinstance(collection, PathCollection)
    ]
    points = ax.transData.transform(np.concatenate([np.empty((0, 2)), *offsets]))
    return points[get_inside_mask(ax.bbox, points)]


def get_inside_mask(bbox, points):
    return ((points >= bbox.min) & (points <= bbox.max)).all(axis=1)


def is_contained(inner_bbox, outer_bbox):
    return get_inside_mask(outer_bbox.padded(TOLERANCE_PIXELS), inner_bbox.get_points()).all()


def measure_data_height(ax):
    """Return the fraction of the height of `ax` that its points span."""
    points = get_display_points(ax)
    return np.ptp(points[:, 1]) / ax.bbox.height if len(points) else np.nan


def find_faults(figure, axes_by_name):
    """Yield the faults of a figure that has been drawn, and whose panels share one legend."""
    legends = [legend for legend in dict.fromkeys(figure.findobj(Legend)) if legend.get_visible()]
    shared_legends = [
        legend for legend in legends if any(get_row_method(text) for text, _ in get_rows(legend))
    ]
    lines = [line for name, ax in axes_by_name.items() for line in match_lines(name, ax)]
    yield from find_row_faults(shared_legends, lines)

    bbox_by_legend = {legend: legend.get_window_extent() for legend in legends}
    for legend, bbox in bbox_by_legend.items():
        if not is_contained(bbox, figure.bbox):
            yield Fault(TEXT_OUTSIDE, "", f"legend {get_rows(legend)[0][0]!r}")
    for name, ax in axes_by_name.items():
        points = get_display_points(ax)
        boxes = [
            (f"label {text.get_text()!r}", text.get_window_extent())
            for text in ax.texts
            if text.get_visible() and text.get_text()
        ]
        boxes += [
            ("group legend", bbox)
            for legend, bbox in bbox_by_legend.items()
            if legend.axes is ax and legend not in shared_legends
        ]
        for description, bbox in boxes:
            if not is_contained(bbox, ax.bbox):
                yield Fault(TEXT_OUTSIDE, name, description)
        for legend in shared_legends:
            boxes.append(("shared legend", bbox_by_legend[legend]))
            if count := get_inside_mask(bbox_by_legend[legend], points).sum():
                yield Fault(LEGEND_OVER_POINT, name, f"{count} of {len(points)}")
        is_covered = np.zeros(len(points), bool)
        for _, bbox in boxes:
            is_covered |= get_inside_mask(bbox, points)
        if is_covered.any():
            yield Fault(TEXT_OVER_POINT, name, f"{is_covered.sum()} of {len(points)}")
