"""Immutable descriptions of what was fitted, from which styles, legends and captions are built."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from .._estimators.sample import FloatArray
from .._inputs.markers import MarkerSymbol
from .._inputs.palette import Color
from .._inputs.plot_options import BoxLocation
from .._results.fit import Fit
from .._results.statistics import Agreement
from .style import Theme


class LineVariant(NamedTuple):
    """A method, with the settings that it was fitted with."""

    method: str
    standardized: bool
    robust: bool
    has_common_slope: bool
    qualifiers: tuple[str, ...]
    """The remaining settings, as formatted by `_results.qualifiers`."""

    @property
    def settings(self) -> frozenset[str]:
        """One key for each setting that differs from its default."""
        flags = ("standardized", "robust", "has_common_slope")
        return frozenset((*(flag for flag in flags if getattr(self, flag)), *self.qualifiers))


class LegendRequest(NamedTuple):
    """The legend options of one call."""

    scope: Literal["axes", "figure", None] = None
    """Which panels share the legend. None disables the legend."""
    loc: BoxLocation = None
    grid_names_groups: bool = False
    """Whether a seaborn grid lists the groups in its own legend."""
    in_grid: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class LineDescription:
    """An immutable snapshot of one line at call time."""

    title: str
    """Its default name."""
    variant: LineVariant | None = None
    """None for a line that was not fitted, such as y = x."""
    is_identity: bool = False
    coincides_with: str | None = None
    """The method of the OLS line that hides it."""
    is_direction_unknown: bool = False
    """The slope's interval is unbounded, or spans both signs because r is not significant."""
    is_band_requested: bool = False
    no_band_reason: str = ""
    """The reason why a requested band is absent."""
    user_dash_name: str | None = None
    """The name of the dash pattern that line_kws set."""
    has_user_color: bool = False

    @property
    def method(self) -> str | None:
        return self.variant.method if self.variant else None


@dataclass(frozen=True, eq=False, kw_only=True)
class LayerDescription:
    """An immutable snapshot of one group on one Axes at call time."""

    name: Hashable
    text: str
    """`name` as source text."""
    hue_name: str | None
    """The name of the variable of which `name` is a level."""
    color: Color
    symbol: MarkerSymbol | None
    """The marker of the points, whether the package or the user drew them."""
    always_uses_color: bool
    """Whether the lines use `color` even if there is only one group."""
    is_always_named: bool
    """Whether the legend lists the group even if it is the only one."""
    is_pooled: bool
    """Whether this is one fit across several groups, and so draws no points."""
    theme: Theme
    legend: LegendRequest
    extent: FloatArray | None
    """The minimum x and y of its data, then the maximum, in data coordinates."""
    lines: tuple[LineDescription, ...] = ()
    fit: Fit | None = None
    agreement: Agreement | None = None
    signature: Hashable = None
    """Equal for layers that describe the same points."""
    shaded_points: FloatArray | None = None
    """A sample of its points, if the Axes shows them only as a density."""

    @property
    def marker_name(self) -> str:
        return self.symbol.name if self.symbol else ""


def has_several_groups(descriptions: list[LayerDescription]) -> bool:
    """Return whether there are fits of different points. Refits of the same points count once."""
    return len({description.signature for description in descriptions if description.fit}) > 1
