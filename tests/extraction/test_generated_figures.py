"""Property-based tests of extraction from random combinations of plotting idioms."""

import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from extraction.support import XY_COLUMNS, assert_groups_match, draw_band, make_grouped_table
from hypothesis import example, given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

import seaborn_lines as sl

GROUP_NAMES = st.one_of(
    st.sampled_from(["Binghamton", "Meander", "meaningful", "WT", "1", "2.5", "Wt−/−", "10%"]),
    st.text("abcmeinXYZ 019-", min_size=1, max_size=8).filter(str.strip),
)


DECORATIONS = [
    "band",
    "model",
    "error bars",
    "error lines",
    "identity",
    "span",
    "annotation",
    "grid",
]


@given(
    st.lists(GROUP_NAMES, min_size=1, max_size=4, unique=True),
    st.lists(st.sampled_from([5, 8, 12, 30, 600, 5000]), min_size=4, max_size=4),
    st.sampled_from(["hue", "style", "scatter", "plot", "errorbar", "unlabelled"]),
    st.booleans(),
    st.sampled_from([0, 100]),
    st.sets(st.sampled_from(DECORATIONS), max_size=3),
)
@settings(max_examples=150)
def test_decorations_do_not_change_extracted_groups(
    names, sizes, idiom, shuffled, x_offset, decorations
):
    table = make_grouped_table(names, sizes[: len(names)], sum(sizes), x_offset)
    table = table.sample(frac=1, random_state=0) if shuffled else table.sort_values(["g", "x"])
    ax = Figure().subplots()
    if idiom in ("hue", "style"):
        sns.scatterplot(table, **XY_COLUMNS, **{idiom: "g"}, ax=ax)
    for name, (x, y, _) in ((name, subset.T.to_numpy()) for name, subset in table.groupby("g")):
        x, y = x.astype(float), y.astype(float)
        if idiom in ("scatter", "unlabelled"):
            ax.scatter(x, y, alpha=0.8, label=name if idiom == "scatter" else None)
        elif idiom == "plot":
            ax.plot(x, y, "o", label=name)
        elif idiom == "errorbar":
            ax.errorbar(x, y, 1, fmt="o", capsize=2, label=name)
        if "band" in decorations:
            draw_band(ax, x, y, 0.2)
        if "model" in decorations:
            ax.plot(grid := np.linspace(x.min(), x.max(), 100), 100 + 0 * grid, "k")
            draw_band(ax, grid, 100 + 0 * grid, 0.15)
        if "error bars" in decorations:
            ax.errorbar(x, y, 1, fmt="none", ecolor="0.5", capsize=2)
        if "error lines" in decorations:
            ax.plot([x[:30], x[:30]], [y[:30] - 1, y[:30] + 1], "k")
    if "identity" in decorations:
        ax.axline((0, 0), slope=1)
    if "span" in decorations:
        ax.axhspan(95, 105, alpha=0.2)
    if "annotation" in decorations:
        ax.annotate("see", (15, 100), (12, 104), arrowprops={})
    ax.grid("grid" in decorations)

    try:
        fits = ax.threelines(methods="y_on_x", legend=False).fits
    except sl.LinesError as error:  # expected only if a label names a summary statistic
        assert "such as means" in str(error)
        assert {"mean", "bin"} & {word.lower() for name in names for word in name.split()}
        return
    expected = {
        group: (len(subset), np.polyfit(subset["x"], subset["y"], 1)[0])
        for group, subset in table.groupby("g")
    }
    actual = [(fit.n, fit["y_on_x"].slope) for fit in fits]
    np.testing.assert_allclose(sorted(actual), sorted(expected.values()), rtol=1e-7)
    if idiom != "unlabelled" and len(names) > 1:
        assert all(fits[name].n == n for name, (n, _) in expected.items())


MODIFIERS = [
    "duplicate",
    "background",
    "rings",
    "means",
    "reference marker",
    "line",
    "log",
    "missing",
]


@given(
    st.integers(0, 10**6),
    st.sampled_from([1, 2, 3, 3, 5, 12]),
    st.sampled_from(["seaborn", "by group", "in halves", "by point"]),
    st.sampled_from(["scatter", "plot"]),
    st.sampled_from(["never", "once", "always", "later"]),
    st.booleans(),
    st.sets(st.sampled_from(MODIFIERS), max_size=4),
)
@example(0, 12, "by point", "plot", "once", True, {"reference marker"})
@example(0, 12, "by point", "plot", "later", True, {"reference marker"})
@settings(max_examples=400)
def test_idiom_combinations_give_table_groups(
    seed, group_count, loop, kind, labels, has_explicit_colors, modifiers
):
    rng, n = np.random.default_rng(seed), 8 * group_count + 6
    g = rng.permutation(np.arange(n) % group_count)
    x = rng.uniform(10, 20, n)
    table = pd.DataFrame({"x": x, "y": 30 + x * (-1.0) ** g + rng.normal(size=n), "g": g})
    table["g"] = [f"g{k}" for k in g]
    if "missing" in modifiers:
        table.loc[[1, 5], "y"] = np.nan
    ax, subsets = Figure().subplots(), dict(iter(table.groupby("g")))
    if "log" in modifiers:
        ax.set(xscale="log", yscale="log")
    if "background" in modifiers:
        ax.scatter(table["x"], table["y"], color="0.85", s=90)
    # A group drawn by several calls needs an explicit colour, unless it is a single per-point loop.
    passes_color = (
        has_explicit_colors or loop == "in halves" or (loop == "by point" and group_count > 1)
    )
    colors = dict(zip(subsets, sns.color_palette("husl", group_count), strict=True))
    handles = {}

    def draw_rows(name, rows):
        label = name if labels == "always" or (labels == "once" and name not in handles) else None
        style = {"label": label, **({"color": colors[name]} if passes_color else {})}
        points = rows["x"], rows["y"]
        artist = (
            ax.scatter(*points, **style) if kind == "scatter" else ax.plot(*points, "o", **style)[0]
        )
        handles.setdefault(name, artist)

    if loop == "seaborn":
        sns.scatterplot(table, x="x", y="y", hue="g", legend=labels != "never", ax=ax)
    elif loop == "by point":
        for i in range(n):
            draw_rows(table["g"][i], table[i : i + 1])
    else:
        for name, subset in subsets.items():
            for rows in (subset[:4], subset[4:]) if loop == "in halves" else (subset,):
                draw_rows(name, rows)
    if labels == "later" and handles:
        ax.legend(handles.values(), handles.keys())
    if "duplicate" in modifiers:
        shuffled = table.sample(frac=1, random_state=seed)
        ax.errorbar(shuffled["x"], shuffled["y"], 1, fmt=".", color="0.3")
    if "rings" in modifiers:
        ax.scatter(table["x"][:4], table["y"][:4], s=200, facecolors="none", edgecolors="r")
    if "means" in modifiers:
        ax.scatter(*table.dropna().groupby("g").mean().to_numpy().T, marker="X", s=150, color="k")
    if "reference marker" in modifiers:
        ax.plot(15, 30, "k*", ms=20)
    if "line" in modifiers:
        ax.plot([10, 20], [20, 40], "k--")

    # The only ambiguous combination: more than ten colour groups, and no labels.
    if (
        group_count > 10
        and labels == "never"
        and (loop in ("seaborn", "by point") or not passes_color)
    ):
        with pytest.raises(sl.LinesError, match="ambiguous"):
            ax.threelines(legend=False)
        return
    fits = ax.threelines(legend=False, methods="y_on_x").fits
    assert_groups_match(fits, subsets.values(), log="log" in modifiers)
    if group_count > 1 and labels != "never":
        assert {fit.group: fit.n for fit in fits} == table.dropna().groupby("g").size().to_dict()
