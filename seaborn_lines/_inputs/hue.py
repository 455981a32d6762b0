"""Grouping of a sample by hue level, with seaborn's level order and colours."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._estimators.sample import Sample
from .._utils.exceptions import LinesError
from .._utils.type_aliases import Column, Palette
from .columns import to_codes, to_series
from .markers import MarkerSymbol
from .palette import Color, resolve_palette_colors

if TYPE_CHECKING:
    from pandas import Series

MAX_GROUPS_PER_AXES = 100


class Group(NamedTuple):
    """A sample that is fitted separately, with its name and appearance."""

    sample: Sample
    name: Hashable = None
    color: Color | None = None
    """The colour of its points, read from the Axes or assigned by this call."""
    use_group_color: bool = False
    """Whether its lines use `color` instead of the method colours, as one of several groups."""
    symbol: MarkerSymbol | None = None
    """The marker of its points, if they were read from the Axes."""
    is_name_from_artist: bool = False
    """Whether `name` is an artist's label instead of an argument of this call."""
    hue_name: str | None = None
    """The name of the hue column of which `name` is a level."""
    marker: Any = None
    """The marker for the points that this call draws, if `marker` specifies one per group."""


def split_by_hue(
    sample: Sample, hue: Column, hue_name: str, hue_order: list[Hashable] | None
) -> list[Group]:
    """Return a group of `sample` for each level of `hue`, in `hue_order` or seaborn's order."""
    codes, unique_levels = to_codes(hue := to_series(hue, hue_name), hue_name)
    if len(codes) != len(sample.x):
        raise LinesError(
            f"x has {len(sample.x)} values, but hue has {len(codes)}. Pass one value per point."
        )
    code_by_level = {level: code for code, level in enumerate(unique_levels.tolist())}
    if hue_order is None:
        levels = _sort_levels(hue, list(code_by_level))
    else:
        levels = list(dict.fromkeys(hue_order))
    code_dtype = np.min_scalar_type(-len(unique_levels) - 1)
    sorted_rows = np.argsort(codes.astype(code_dtype), kind="stable")
    offsets = np.cumsum(np.bincount(codes + 1, minlength=len(unique_levels) + 1))
    return [
        Group(
            sample=sample.take_rows(sorted_rows[offsets[code] : offsets[code + 1]]),
            name=level,
            use_group_color=True,
        )
        for level in levels
        if (code := code_by_level.get(level)) is not None
    ]


def check_hue_order(hue: Column, hue_name: str, hue_order: list[Hashable] | None) -> None:
    """Raise if `hue_order` contains no level of `hue`."""
    if hue_order is not None:
        hue = to_series(hue, hue_name)
        levels = _sort_levels(hue, to_codes(hue, hue_name)[1].tolist())
        if not any(level in levels for level in hue_order):
            raise LinesError(
                f"hue_order={hue_order!r} contains none of the levels of {hue_name!r}, which are "
                f"{', '.join(map(repr, levels[:8]))}."
            )


def assign_hue_colors(
    groups: list[Group], hue: Column, hue_order: list[Hashable] | None, palette: Palette
) -> list[Group]:
    """Return `groups` with the colours that seaborn assigns to the unfiltered `hue` column."""
    check_group_count(len(groups))
    all_levels = _sort_levels(hue := to_series(hue, "hue"), to_codes(hue, "hue")[1].tolist())
    levels = all_levels if hue_order is None else list(dict.fromkeys(hue_order))
    is_continuous = _is_numeric(hue) and not set(all_levels) <= {0, 1}
    colors = resolve_palette_colors(levels, palette, all_levels if is_continuous else None)
    color_by_level = dict(zip(levels, colors, strict=True))
    return [group._replace(color=color_by_level[group.name]) for group in groups]


def list_observed_levels(hue: Column, hue_order: list[Hashable] | None) -> list[Hashable]:
    """Return the levels that occur in `hue`, in `hue_order` or seaborn's order."""
    observed_levels = to_codes(hue := to_series(hue, "hue"), "hue")[1].tolist()
    ordered_levels = dict.fromkeys(hue_order or _sort_levels(hue, observed_levels))
    return [level for level in ordered_levels if level in observed_levels]


def check_group_count(group_count: int) -> None:
    """Raise if `group_count` exceeds `MAX_GROUPS_PER_AXES`."""
    if group_count > MAX_GROUPS_PER_AXES:
        raise LinesError(
            f"The group count, {group_count:,}, exceeds the limit of {MAX_GROUPS_PER_AXES} per "
            "Axes. If hue is continuous, omit it or bin it (pd.cut). pool=True fits the plotted "
            "points as one group."
        )


def _is_numeric(hue: "Series") -> bool:
    from pandas.api.types import infer_dtype

    numeric_dtypes = ("integer", "floating", "mixed-integer-float", "decimal", "boolean")
    return infer_dtype(hue) in numeric_dtypes


def _sort_levels(hue: "Series", observed_levels: list[Any]) -> list[Hashable]:
    """Return the categories of `hue`, or else `observed_levels`, sorted if they are numeric."""
    if hue.dtype.name == "category":
        return hue.cat.categories.tolist()
    return sorted(observed_levels) if _is_numeric(hue) else observed_levels
