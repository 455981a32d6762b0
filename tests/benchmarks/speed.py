"""Time each job beside its best Python peer, and print the table in docs/performance.md.

Arguments select the jobs whose names contain them. `--family six_panel` also skips the setup of
every family of jobs whose function name lacks that word. The peers need the `bench` extra.
"""

import argparse
import compileall
import gc
import io
import os
import statistics
import subprocess
import sys
import time
import tracemalloc
import warnings
from functools import cache, partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
import seaborn.objects as so
import statsmodels.api as sm
import statsmodels.formula.api as smf
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from scipy import stats

import seaborn_lines as sl

BANDS_AND_LABELS = {"ci": 95, "annot": True}
CLASSICAL = {"ci_method": "classical"}
XY_COLUMNS = {"x": "x", "y": "y"}
JOURNAL_STYLE = {"font.size": 7, "lines.linewidth": 0.9, "lines.markersize": 4}
FIGURE_SIZE = 180 / 25.4, 115 / 25.4


def make_table(n, has_missing=False, is_heteroscedastic=False):
    rng = np.random.default_rng(n)
    x = rng.normal(20, 2, n)
    y = 0.8 * x + rng.normal(size=n) * ((x / 20) ** 6 if is_heteroscedastic else 1)
    if has_missing:
        y[rng.random(n) < 0.05] = np.nan
    return pd.DataFrame({"x": x, "y": y})


def make_arrays(n, is_heteroscedastic=False):
    return tuple(make_table(n, is_heteroscedastic=is_heteroscedastic).to_numpy().T.copy())


def create_axes():
    return (plt.figure().subplots(),)


def save_to_buffer(figure, file_format="png"):
    figure.savefig(file := io.BytesIO(), format=file_format)
    return file.tell()


def fit_hc3(x, y):
    return sm.OLS(y, sm.add_constant(x)).fit(cov_type="HC3").conf_int()


def generate_fitting_jobs():
    for name, is_heteroscedastic in (
        ("`fit_lines`, homoscedastic", False),
        ("`fit_lines`, heteroscedastic", True),
    ):
        for n in (100, 10**4, 10**6):
            x, y = make_arrays(n, is_heteroscedastic)
            yield name, n, partial(sl.fit_lines, x, y), "statsmodels, HC3", partial(fit_hc3, x, y)
    for n in (100, 10**4, 10**6, 10**7):
        x, y = make_arrays(n)
        package_job = partial(sl.fit_lines, x, y, **CLASSICAL)
        yield (
            "`fit_lines`, classical",
            n,
            package_job,
            "`linregress`",
            partial(stats.linregress, x, y),
        )

    def fit_after_dropna(data):
        data = data.dropna()
        return stats.linregress(data["x"], data["y"])

    for n in (100, 10**6):
        data = make_table(n, has_missing=True)
        package_job = partial(sl.fit_lines, "x", "y", data=data, **CLASSICAL)
        name = "the same, a DataFrame with gaps"
        yield name, n, package_job, "`dropna`, `linregress`", partial(fit_after_dropna, data)

    def fit_clustered(x, y, units):
        model = sm.OLS(y, sm.add_constant(x))
        return model.fit(cov_type="cluster", cov_kwds={"groups": units}).conf_int()

    def fit_hac(x, y):
        return sm.OLS(y, sm.add_constant(x)).fit(cov_type="HAC", cov_kwds={"maxlags": 5}).conf_int()

    for n in (300, 300_000):
        (x, y), units = make_arrays(n), np.arange(n) // 10
        package_job, peer_job = (
            partial(sl.fit_lines, x, y, units=units),
            partial(fit_clustered, x, y, units),
        )
        yield "`units`", n, package_job, "statsmodels, clustered", peer_job
        package_job = partial(sl.fit_lines, np.sort(x), y, ci_method="serial")
        yield "serial", n, package_job, "statsmodels, HAC", partial(fit_hac, np.sort(x), y)

    data = make_table(30_000).assign(g=np.arange(30_000) % 1000)

    def fit_each_group():
        return [fit_hc3(rows["x"], rows["y"]) for _, rows in data.groupby("g")]

    package_job = partial(sl.fit_lines, "x", "y", data=data, hue="g")
    yield "1,000 groups by `hue`", 30_000, package_job, "`groupby`, statsmodels", fit_each_group


def generate_comparing_jobs():
    for group_count in (3, 20):
        data = make_table(100 * group_count).assign(g=np.arange(100 * group_count) % group_count)

        def compare_groups(data=data):
            fits = sl.fit_lines("x", "y", data=data, hue="g", methods="y_on_x", **CLASSICAL)
            return sl.compare_slopes(fits)

        def run_ancova(data=data):
            models = ("y ~ x", "y ~ x + C(g)", "y ~ x * C(g)")
            return sm.stats.anova_lm(*(smf.ols(model, data).fit() for model in models))

        yield (
            f"`compare_slopes`, {group_count} groups",
            len(data),
            compare_groups,
            "statsmodels' ANCOVA",
            run_ancova,
        )

    def compute_influence(x, y):
        measures = sm.OLS(y, sm.add_constant(x)).fit().get_influence()
        return (
            measures.cooks_distance,
            measures.hat_matrix_diag,
            measures.resid_studentized_internal,
        )

    for n in (100, 10**5):
        x, y = make_arrays(n)
        compare_groups, peer_job = partial(sl.diagnose, x, y), partial(compute_influence, x, y)
        yield "`diagnose`", n, compare_groups, "statsmodels' influence", peer_job
    yield "`agreement`", 10**6, partial(sl.agreement, *make_arrays(10**6)), "", None


def generate_other_methods_jobs():
    import york

    for n in (100, 10**4, 10**6):
        (x, y), (xerr, yerr) = make_arrays(n), np.random.default_rng(0).uniform(0.4, 1, (2, n))
        package_job = partial(sl.fit_lines, x, y, methods="york", xerr=xerr, yerr=yerr)
        yield (
            "York",
            n,
            package_job,
            "`york.fit`",
            partial(york.fit, x, y, xerr, yerr, check_autocorrelation=False),
        )
    for n in (100, 1000, 10**4, 10**6):
        x, y = make_arrays(n)
        peer = ("`theilslopes`", partial(stats.theilslopes, y, x)) if n <= 10**4 else ("", None)
        yield "Theil-Sen", n, partial(sl.fit_lines, x, y, methods="theil_sen"), *peer
    for name, options in (
        ("Passing-Bablok", {"methods": "passing_bablok"}),
        ("weighted Deming", {"methods": "weighted_deming"}),
        ("jackknife, three lines", {"ci_method": "jackknife"}),
        ("`robust=True`", {"robust": True}),
    ):
        yield name, 10**6, partial(sl.fit_lines, *make_arrays(10**6), **options), "", None


def generate_drawing_jobs():
    def make_plot_job(plot, data, **options):
        return lambda ax: plot(data, **XY_COLUMNS, scatter=False, ax=ax, **options)

    for n, package_options, peer_options in (
        (100, {}, {}),
        (10**4, {}, {}),
        (10**6, {}, {"ci": None}),
        (100, {"ci_method": "bootstrap"}, {}),
        (10**4, {"ci_method": "bootstrap"}, {}),
        (300, {"robust": True}, {"robust": True}),
    ):
        interval_name = package_options.get("ci_method", "robust" if package_options else "")
        name, data = (
            f"lines, {interval_name} bands and label",
            make_table(n, is_heteroscedastic=n > 1000),
        )
        peer = "`regplot" + "".join(f"({k}={v})" for k, v in peer_options.items()) + "`"
        yield (
            name,
            n,
            make_plot_job(sl.threelineplot, data, **BANDS_AND_LABELS, **package_options),
            peer,
            make_plot_job(sns.regplot, data, **peer_options),
            create_axes,
        )

    for n, ci in ((100, 95), (10**4, 95), (10**6, None)):
        data = make_table(n, has_missing=True, is_heteroscedastic=n > 1000)

        def create_scatter_axes(data=data):
            (ax,) = create_axes()
            ax.scatter(data["x"], data["y"])
            return (ax,)

        peer = "`regplot`" if ci else "`regplot(ci=None)`"
        yield (
            "`ax.threelines`, read back, with gaps",
            n,
            lambda ax: ax.threelines(**BANDS_AND_LABELS),
            peer,
            make_plot_job(sns.regplot, data, ci=ci),
            create_scatter_axes,
        )


def generate_reading_jobs():
    """Yield extraction jobs. The peer is `threelines` with explicit columns on an empty Axes."""

    def scatter_by_label(ax, data):
        for name, rows in data.groupby("g"):
            ax.scatter(rows["x"], rows["y"], label=f"group {name}")

    def scatter_by_hue(ax, data):
        sns.scatterplot(data.astype({"g": "category"}), **XY_COLUMNS, hue="g", ax=ax)

    def scatter_by_color_array(ax, data):
        ax.scatter(data["x"], data["y"], c=data["g"])

    for name, draw, n, group_count in (
        ("label", scatter_by_label, 10**6, 3),
        ("`hue`", scatter_by_hue, 10**6, 3),
        ("`c=`", scatter_by_color_array, 10**6, 3),
        ("label", scatter_by_label, 10**7, 2),
    ):
        data = make_table(n).assign(g=np.random.default_rng(0).integers(group_count, size=n))

        @cache
        def get_cached_axes(draw=draw, data=data):
            draw(ax := Figure().subplots(), data)
            return (ax,)

        def fit_from_columns(ax, data=data):
            ax.threelines(
                **XY_COLUMNS, data=data, hue="g", scatter=False, **BANDS_AND_LABELS
            ).remove()

        yield (
            f"reading {group_count} groups by {name}",
            n,
            lambda ax: ax.threelines(**BANDS_AND_LABELS).remove(),
            "given the columns",
            fit_from_columns,
            [get_cached_axes, create_axes],
        )


def generate_saving_jobs():
    def make_save_job(plot, data, file_format, **options):
        return lambda ax: save_to_buffer(
            plot(data, **XY_COLUMNS, ax=ax, **options).figure, file_format
        )

    for n, file_format, ci in ((100, "png", 95), (10**6, "png", None), (10**6, "pdf", None)):
        data, peer = (
            make_table(n, is_heteroscedastic=n > 1000),
            "`regplot`" if ci else "`regplot(ci=None)`",
        )
        yield (
            f"points and lines, saved as {file_format.upper()}",
            n,
            make_save_job(sl.threelineplot, data, file_format, **BANDS_AND_LABELS),
            peer,
            make_save_job(sns.regplot, data, file_format, ci=ci),
            create_axes,
        )

    def make_scatter_save_job(annot, has_best_legend):
        (ax,) = create_axes()
        ax.scatter(*make_arrays(10**6), label="points")
        if has_best_legend:
            ax.legend()
        ax.threelines(annot=annot, legend=annot)
        return partial(save_to_buffer, ax.figure)

    for name, has_best_legend in (("", False), (', beside a legend at `"best"`', True)):
        name = f"labels and legend on a scatter{name}, saved"
        yield (
            name,
            10**6,
            make_scatter_save_job(True, has_best_legend),
            "without them",
            make_scatter_save_job(False, has_best_legend),
        )

    drawn_ax = sl.threelineplot(
        make_table(300), **XY_COLUMNS, **BANDS_AND_LABELS, ax=create_axes()[0]
    )
    drawn_ax.figure.canvas.draw()
    name, peer = "redrawing a finished figure", "the same artists by hand"
    yield (
        name,
        300,
        drawn_ax.figure.canvas.draw,
        peer,
        copy_axes(drawn_ax, *create_axes()).canvas.draw,
    )

    small_table = make_table(20)
    reference_ax = sl.threelineplot(
        small_table, **XY_COLUMNS, **BANDS_AND_LABELS, ax=create_axes()[0]
    )
    package_job = make_save_job(sl.threelineplot, small_table, "png", **BANDS_AND_LABELS)
    yield (
        "a small figure, saved",
        20,
        package_job,
        peer,
        lambda ax: save_to_buffer(copy_axes(reference_ax, ax)),
        create_axes,
    )

    def save_differenceplot(ax):
        save_to_buffer(sl.differenceplot(make_table(300), **XY_COLUMNS, ax=ax).figure)

    def save_mean_diff_plot(ax):
        save_to_buffer(sm.graphics.mean_diff_plot(*make_arrays(300), ax=ax))

    yield (
        "`differenceplot`, saved",
        300,
        save_differenceplot,
        "`mean_diff_plot`",
        save_mean_diff_plot,
        create_axes,
    )

    def create_axes_after_calls(call_count):
        (ax,) = create_axes()
        for i in range(call_count):
            ax.threelines(*make_arrays(50 + i), **BANDS_AND_LABELS)
        return (ax,)

    def add_overlay(ax, points=make_arrays(49)):  # noqa: B008
        ax.threelines(*points, **BANDS_AND_LABELS)

    setups = [partial(create_axes_after_calls, 199), partial(create_axes_after_calls, 0)]
    yield "the 200th call on one Axes", 49, add_overlay, "the first", add_overlay, setups


def copy_overlay_artists(ax, target_ax):
    """Copy the bands, lines and labels of `ax` to `target_ax` as static matplotlib artists."""
    for band in (c for c in ax.collections if isinstance(c, PolyCollection)):
        target_ax.fill(*band.get_paths()[0].vertices.T, color=band.get_facecolor()[0], lw=0)
    for line in (line for line in ax.lines if len(line.get_xdata())):
        style = {"c": line.get_color(), "path_effects": line.get_path_effects()}
        target_ax.plot(*line.get_data(), line.get_linestyle(), label=line.get_label(), **style)
    for i, text in enumerate(ax.texts):
        target_ax.text(0.03, 0.9 - i / 10, text.get_text(), transform=target_ax.transAxes)
    target_ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())


def copy_axes(ax, target_ax):
    """Copy the points, overlay and legend of `ax` to `target_ax`, and return its figure."""
    points = ax.collections[-1]
    target_ax.scatter(*points.get_offsets().T, s=points.get_sizes(), c=points.get_facecolor(), lw=0)
    copy_overlay_artists(ax, target_ax)
    target_ax.set(xlabel="x", ylabel="y")
    target_ax.legend(loc="lower right", frameon=False)
    return target_ax.figure


def generate_grids_jobs():
    data = make_table(3600).assign(panel=np.arange(3600) // 300, group=list("abc") * 1200)
    facets = {"col": "panel", "col_wrap": 4, "hue": "group", "height": 3}

    def save_mapped_grid():
        grid = sns.FacetGrid(data, **facets).map(sl.threelineplot, "x", "y", **BANDS_AND_LABELS)
        save_to_buffer(grid.add_legend().figure)

    def save_relplot_with_lines():
        grid = sns.relplot(data, **XY_COLUMNS, **facets)
        sl.threelines(grid, **BANDS_AND_LABELS)
        save_to_buffer(grid.figure)

    def save_lmplot():
        save_to_buffer(sns.lmplot(data, **XY_COLUMNS, **facets).figure)

    yield "12 panels × 3 groups by `map`, saved", 3600, save_mapped_grid, "`lmplot`", save_lmplot

    def save_relplot():
        save_to_buffer(sns.relplot(data, **XY_COLUMNS, **facets).figure)

    yield (
        "the same by `relplot` and `threelines`",
        3600,
        save_relplot_with_lines,
        "`lmplot`",
        save_lmplot,
    )

    def save_subplots():
        figure, axes = plt.subplots(3, 4, figsize=(12, 9), sharex=True, sharey=True)
        for ax, (name, rows) in zip(axes.flat, data.groupby("panel"), strict=True):
            sl.threelineplot(
                rows,
                **XY_COLUMNS,
                hue="group",
                legend="outside right center",
                ax=ax,
                **BANDS_AND_LABELS,
            )
            ax.set_title(f"panel = {name}")
            ax.label_outer()
        save_to_buffer(figure)

    yield (
        "the same on `plt.subplots`, a call for each panel",
        3600,
        save_subplots,
        "`lmplot`",
        save_lmplot,
    )
    yield (
        "`relplot` and `threelines`, saved",
        3600,
        save_relplot_with_lines,
        "without the lines",
        save_relplot,
    )

    reference_grid = sns.relplot(data, **XY_COLUMNS, **facets)
    sl.threelines(reference_grid, **BANDS_AND_LABELS)

    def save_copied_grid():
        grid = sns.relplot(data, **XY_COLUMNS, **facets)
        for ax, target_ax in zip(reference_grid.axes, grid.axes, strict=True):
            copy_overlay_artists(ax, target_ax)
        save_to_buffer(grid.figure)

    yield (
        "for scale: the same lines by hand",
        3600,
        save_copied_grid,
        "without the lines",
        save_relplot,
    )

    rng = np.random.default_rng(0)
    wide_table = pd.DataFrame(
        rng.normal(size=(10**4, 6)) + rng.normal(size=(10**4, 1)), columns=list("abcdef")
    )

    def make_pairgrid_job(plot, **options):
        return lambda: save_to_buffer(sns.PairGrid(wide_table).map_offdiag(plot, **options).figure)

    yield (
        "6×6 `PairGrid`, saved",
        10**4,
        make_pairgrid_job(sl.threelineplot, **BANDS_AND_LABELS),
        "`regplot` in it",
        make_pairgrid_job(sns.regplot),
    )

    for n in (100, 10**6):
        plot = so.Plot(make_table(n), **XY_COLUMNS)
        package_job, peer_job = (
            plot.add(so.Line(), s).plot for s in (sl.objects.LineFit("y_on_x"), so.PolyFit(1))
        )
        yield "`LineFit` in a `so.Plot`", n, package_job, "`so.PolyFit(1)`", peer_job


def generate_six_panel_jobs():
    samples = [make_table(row_count) for row_count in (8, 12, 16, 20, 25, 30)]

    def save_figure(draw_panel, layout):
        with plt.rc_context(JOURNAL_STYLE):
            figure, axes = plt.subplots(2, 3, figsize=FIGURE_SIZE, layout=layout)
            for ax, title, data in zip(axes.flat, "abcdef", samples, strict=True):
                ax.set_title(title, loc="left")
                draw_panel(ax, data)
            save_to_buffer(figure, "pdf")

    def draw_lines(ax, data):
        sl.threelineplot(
            data, **XY_COLUMNS, ci=95, annot=["r", "p"], legend="outside lower center", ax=ax
        )

    def draw_regplot(ax, data):
        sns.regplot(data, **XY_COLUMNS, ax=ax)
        r, p = stats.pearsonr(data["x"], data["y"])
        ax.text(0.03, 0.97, f"r = {r:.2f}, p = {p:.2g}", transform=ax.transAxes, va="top")

    def draw_scatter(ax, data):
        ax.scatter(data["x"], data["y"])
        ax.set(xlabel="x", ylabel="y")

    row_count = sum(map(len, samples))
    peer = "`regplot`, scipy's r as text"
    for layout, suffix in (None, ""), ("constrained", ", constrained layout"):
        lines_job, regplot_job, scatter_job = (
            partial(save_figure, draw_panel, layout)
            for draw_panel in (draw_lines, draw_regplot, draw_scatter)
        )
        yield f"six panels at 180 mm, saved as PDF{suffix}", row_count, lines_job, peer, regplot_job
        name = f"for scale: six panels of bare scatters{suffix}"
        yield name, row_count, scatter_job, peer, regplot_job


SCRIPT = """
import io, matplotlib.pyplot as plt, numpy as np, {module} as module
x, noise = np.random.default_rng(0).normal(size=(2, 30))
{table}
module.{call}
plt.savefig(io.BytesIO())
"""


def generate_fresh_processes_jobs():
    compileall.compile_dir(sl.__path__[0], quiet=1)  # as pip has done for the peers

    def make_process_job(source):
        env = os.environ | {"MPLBACKEND": "agg"}
        return partial(subprocess.run, [sys.executable, "-c", source], check=True, env=env)

    package_job, peer_job = (
        make_process_job("import seaborn_lines"),
        make_process_job("import seaborn"),
    )
    yield "`import seaborn_lines`", None, package_job, "`import seaborn`", peer_job
    pandas_setup = "import pandas as pd; x = pd.Series(x)"
    for name, setup_source in (
        ("a whole script that saves a figure", ""),
        ("the same, with pandas", pandas_setup),
    ):
        package_job, peer_job = (
            make_process_job(SCRIPT.format(module=module, table=setup_source, call=call))
            for module, call in (
                ("seaborn_lines", "threelineplot(x=x, y=x + noise, ci=95, annot=True)"),
                ("seaborn", "regplot(x=x, y=x + noise)"),
            )
        )
        yield name, 30, package_job, "`regplot`", peer_job


FAMILIES = (
    generate_fitting_jobs,
    generate_other_methods_jobs,
    generate_comparing_jobs,
    generate_drawing_jobs,
    generate_reading_jobs,
    generate_saving_jobs,
    generate_grids_jobs,
    generate_six_panel_jobs,
    generate_fresh_processes_jobs,
)


def time_job(job, setup):
    args = setup()
    start = time.perf_counter()
    job(*args)
    elapsed = time.perf_counter() - start
    plt.close("all")
    return elapsed


def measure_median_times(jobs, setup):
    """Return each job's median time over interleaved runs: 1 warm-up, then 5 or more for 3 s."""
    jobs = list(zip(jobs, setup if isinstance(setup, list) else [setup] * len(jobs), strict=True))
    times, deadline = [[time_job(*job)] for job in jobs], time.perf_counter() + 3
    gc.collect()
    while len(times[0]) < 6 or time.perf_counter() < deadline:
        for job, job_times in zip(jobs, times, strict=True):
            job_times.append(time_job(*job))
    return [statistics.median(job_times[1:]) for job_times in times]


def measure_peak_memory(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def format_duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def main(job_filters, family_filter):
    plt.switch_backend("agg")
    warnings.simplefilter("ignore")
    gc.freeze()  # otherwise garbage collection scans the peers' modules during arbitrary jobs
    print("| Job | Against | n | Ours | Ratio |\n" + "|---" * 5 + "|")
    previous_row = None
    for family in FAMILIES:
        if family_filter not in family.__name__:
            continue
        for name, n, package_job, peer, peer_job, *setup in family():
            if job_filters and not any(word in name for word in job_filters):
                continue
            package_seconds, *peer_seconds = measure_median_times(
                [package_job, peer_job] if peer_job else [package_job], setup[0] if setup else tuple
            )
            cost_cell = format_duration(package_seconds)
            if family in (generate_fitting_jobs, generate_other_methods_jobs) and n >= 10**6:
                cost_cell += f", {measure_peak_memory(package_job):.0f} MiB"
            job_cells = ["", ""] if (name, peer) == previous_row else [" ".join(name.split()), peer]
            ratio = f"{peer_seconds[0] / package_seconds:.3g}×" if peer_seconds else ""
            print(
                "| " + " | ".join([*job_cells, f"{n:,}" if n else "", cost_cell, ratio]) + " |",
                flush=True,
            )
            previous_row = name, peer


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job_filters", nargs="*")
    parser.add_argument("--family", dest="family_filter", default="")
    main(**vars(parser.parse_args()))
