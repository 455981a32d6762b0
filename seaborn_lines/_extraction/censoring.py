"""Detection of censored points, which errorbar draws as upper or lower limits."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.container import ErrorbarContainer

from .deduplication import compute_point_ids
from .point_artists import concatenate_points, find_point_artists

# matplotlib's CARETLEFT to CARETDOWNBASE, which errorbar uses as the caps of limits.
_CARET_MARKERS = range(4, 12)


def count_censored_points(ax: Axes, artists: list[Artist]) -> int:
    """Return the number of points of `artists` that errorbar marks as upper or lower limits."""
    censored_count = 0
    for container in ax.containers:
        if not isinstance(container, ErrorbarContainer):
            continue
        data_line, caps, bar_collections = container.lines
        caret_count = sum(
            np.size(cap.get_xdata()) for cap in caps if cap.get_marker() in _CARET_MARKERS
        )
        if caret_count and data_line not in artists:
            # The bar of a limit starts at its point, which another artist may have drawn.
            bar_ends = np.concatenate(
                [path.vertices for bars in bar_collections for path in bars.get_paths()]
            )
            candidates = find_point_artists(ax, include_lines=True)
            xy = concatenate_points([item for item in candidates if item.artist in artists])
            ids = compute_point_ids(np.concatenate([bar_ends, xy]))
            end_ids, point_ids = np.split(ids, [len(bar_ends)])
            if not np.isin(end_ids[end_ids > 0], point_ids).any():
                continue
        censored_count += caret_count
    return censored_count
