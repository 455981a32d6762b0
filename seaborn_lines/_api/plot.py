"""The public functions that plot lines through `pipeline`, or query the plotted lines."""

from collections.abc import Hashable, Iterable

from matplotlib.axes import Axes
from matplotlib.typing import ColorType

from .._axes.target_resolution import resolve_named_axes, use_axes_or_current
from .._drawing.manager import get_active_layers
from .._drawing.overlay import Overlay, collect_fits, format_caption
from .._results.fit import Fits
from .._utils.parameter_docs import inherit_parameter_docs
from .._utils.signatures import N_BOOT, SEED, THREE_LINES, check_call_signature
from .._utils.type_aliases import (
    Annot,
    Bands,
    CiMethod,
    Column,
    Keywords,
    LegendOption,
    LogScale,
    Markers,
    Methods,
    Palette,
    Seed,
    TableLike,
)
from .analysis import fit_lines
from .pipeline import draw_lines


@check_call_signature
@inherit_parameter_docs(fit_lines)
def threelineplot(
    data: TableLike | None = None,
    *,
    x: Column = None,
    y: Column = None,
    ax: Axes | None = None,
    methods: Methods = THREE_LINES,
    ci: float | None = None,
    ci_method: CiMethod = None,
    units: Column = None,
    hue: Column = None,
    hue_order: Iterable[Hashable] | None = None,
    common_slope: bool = False,
    log_scale: LogScale = None,
    standardize: bool | None = None,
    robust: bool = False,
    through_origin: bool = False,
    weights: Column = None,
    xerr: Column = None,
    yerr: Column = None,
    err_corr: Column = None,
    exclude: Column = None,
    n_boot: int = N_BOOT,
    seed: Seed = SEED,
    points: object = None,
    pool: bool = False,
    annot: Annot = False,
    bands: Bands = None,
    prediction: bool = False,
    ellipse: bool | float | None = None,
    truncate: bool = True,
    scatter: bool | None = None,
    residuals: str | None = None,
    identity: bool = False,
    legend: LegendOption = True,
    palette: Palette = None,
    color: ColorType | None = None,
    label: Hashable = None,
    marker: Markers = "o",
    line_kws: Keywords = None,
    band_kws: Keywords = None,
    annot_kws: Keywords = None,
    scatter_kws: Keywords = None,
) -> Axes:
    """Plot the points with their least-squares lines: y on x, x on y and orthogonal.

    This function also accepts the fitting options of `fit_lines`.

    Parameters
    ----------
    data : DataFrame, dict or structured array, optional
        The table that contains the named columns: a pandas, polars or Arrow table, a dict of
        columns, or a record array.
    x, y : str or array-like, optional
        Column names in `data`, or vectors of numbers or dates. By default, the points already
        drawn on the Axes are fitted.
    ax : matplotlib.axes.Axes, optional
        The Axes to draw on. The default is the current Axes.
    points : Artist, str, or list of Artist or str, optional
        The artists to fit, or their legend labels. Each is fitted as one group. This can also
        select a line whose points are connected.
    pool : bool
        Fit the points of all the groups as one sample.
    annot : bool, str, list of str or callable
        The statistics to show in labels. True gives R². A list selects from equation, slope,
        intercept, r, r2, r2_adj, p, n, spearman, spearman_p, kendall, kendall_p, rmse, mae, bias,
        ccc and r2_identity. A format string, or a function of the Fit, gives custom text.
    bands : bool, str or list of str, optional
        True draws confidence bands at the level `ci`, or at 95% if `ci` is None. A method name or
        a list of names draws bands for those lines only. False draws none. By default, bands are
        drawn if `ci` is given.
    prediction : bool
        Draw the prediction bands of y on x and x on y.
    ellipse : bool or float, optional
        Draw each group's data ellipse. A number is the percentage of new points that the ellipse
        should contain, assuming a normal distribution. True means 95.
    truncate : bool
        Limit the lines to the range of the data. False extends them to the axis limits.
    scatter : bool, optional
        Draw the points. By default, they are drawn only if the Axes has no other data.
    residuals : str, optional
        A method name. Draw a segment from each point to that method's line, in the direction in
        which the method measures residuals.
    identity : bool
        Draw the line y = x.
    legend : bool, str or (float, float)
        Whether to draw the legend, or its location, such as 'upper left' or (1.02, 0). An outside
        location, such as 'outside lower center', gives one legend for the whole figure.
    palette : str, list or dict, optional
        The colours of the hue levels, as in seaborn. The default is the colours of the existing
        points. Without groups, `palette` is ignored with a warning.
    color : color, optional
        One colour for the points and all the lines. hue overrides it, unless `marker` is a list
        or a dict. Groups that share a colour are distinguished by line style, or by shade if there
        are several methods.
    label : str, optional
        The name of these points in the legend, labels and results.
    marker : marker, list or dict
        The marker of the points, or one for each group: a list in group order, or a dict keyed by
        hue level.
    line_kws : dict, optional
        Line2D properties for the lines. Under a method's name, a nested dict applies to that line
        only. 'label' sets the line's name in the legend, labels and caption. If it has fields as
        in `annot`, such as '{group}: {equation}', the legend has an entry for each line of each
        group.
    band_kws : dict, optional
        PolyCollection properties for the bands.
    annot_kws : dict, optional
        Text properties for the labels. To position the labels, set 'loc' (such as 'lower right'),
        or 'x' and 'y'.
    scatter_kws : dict, optional
        Keyword arguments of Axes.scatter, for the points.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes with the plot. Pass it to `get_fits` for the estimates, or to `get_caption` for a
        caption.

    Examples
    --------
    >>> galton = sl.load_example("galton")
    >>> ax = sl.threelineplot(galton, x="midparent_height_in", y="child_height_in", ci=95)
    >>> round(sl.get_fits(ax)[0]["y_on_x"].slope, 2)
    0.64
    """
    arguments = dict(locals())
    with use_axes_or_current(ax) as ax:
        draw_lines(ax, arguments)
    return ax


@check_call_signature
@inherit_parameter_docs(threelineplot)
def threelines(
    target: object,
    x: Column = None,
    y: Column = None,
    *,
    data: TableLike | None = None,
    methods: Methods = THREE_LINES,
    ci: float | None = None,
    ci_method: CiMethod = None,
    units: Column = None,
    hue: Column = None,
    hue_order: Iterable[Hashable] | None = None,
    common_slope: bool = False,
    log_scale: LogScale = None,
    standardize: bool | None = None,
    robust: bool = False,
    through_origin: bool = False,
    weights: Column = None,
    xerr: Column = None,
    yerr: Column = None,
    err_corr: Column = None,
    exclude: Column = None,
    n_boot: int = N_BOOT,
    seed: Seed = SEED,
    points: object = None,
    pool: bool = False,
    annot: Annot = False,
    bands: Bands = None,
    prediction: bool = False,
    ellipse: bool | float | None = None,
    truncate: bool = True,
    scatter: bool | None = None,
    residuals: str | None = None,
    identity: bool = False,
    legend: LegendOption = True,
    palette: Palette = None,
    color: ColorType | None = None,
    label: Hashable = None,
    marker: Markers = "o",
    line_kws: Keywords = None,
    band_kws: Keywords = None,
    annot_kws: Keywords = None,
    scatter_kws: Keywords = None,
) -> Overlay:
    """Add fitted lines to an existing figure, without changing its other contents.

    Importing the package also registers this function as the method ``Axes.threelines``. It
    accepts the options of `threelineplot` and `fit_lines`.

    Parameters
    ----------
    target : Axes, array of Axes, Figure, FacetGrid, JointGrid or PairGrid
        The panels to draw on.
    x, y : str or array-like, optional
        Column names in `data`, or vectors. By default, each group of points already drawn on each
        panel is fitted.
    data : DataFrame, dict or structured array, optional
        The table that contains the named columns. For a seaborn grid, the default is the grid's
        data.

    Returns
    -------
    Overlay
        The fits and the artists that this call added.

    Examples
    --------
    >>> penguins = sl.load_example("penguins")
    >>> ax = sns.scatterplot(penguins, x="bill_length_mm", y="bill_depth_mm", hue="species")
    >>> [(fit.group, fit.n) for fit in ax.threelines(annot=True).fits]
    [('Adelie', 151), ('Gentoo', 123), ('Chinstrap', 68)]
    """
    return draw_lines(target, locals())


def get_fits(target: object) -> Fits:
    """Return the fits of the lines drawn on an Axes, a Figure or a seaborn grid.

    Parameters
    ----------
    target : Axes, array of Axes, Figure, FacetGrid, JointGrid or PairGrid
        The panels whose fits are returned.

    Returns
    -------
    Fits
        One `Fit` for each group in each panel.

    Examples
    --------
    >>> grid = sns.FacetGrid(sl.load_example("penguins"), col="species")
    >>> grid = grid.map(sl.threelineplot, "bill_length_mm", "bill_depth_mm")
    >>> sl.get_fits(grid).panels
    ('species = Adelie', 'species = Gentoo', 'species = Chinstrap')
    """
    return collect_fits(
        [(ax, name, get_active_layers(ax)) for ax, name in resolve_named_axes(target).items()]
    )


def get_caption(target: object) -> str:
    """Return a caption for everything that this package drew on `target`.

    Parameters
    ----------
    target : Axes, array of Axes, Figure, FacetGrid, JointGrid or PairGrid
        The panels that the caption describes.

    Returns
    -------
    str
        The caption, as plain text.

    Examples
    --------
    >>> ax = sl.threelineplot(x=[1, 2, 3, 4, 5], y=[2, 1, 4, 3, 7], methods="y_on_x")
    >>> sl.get_caption(ax)
    'Solid green line, least-squares regression of y on x. n = 5.'
    """
    return format_caption(
        [(ax, name, get_active_layers(ax)) for ax, name in resolve_named_axes(target).items()]
    )
