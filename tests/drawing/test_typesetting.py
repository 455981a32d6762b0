"""Names and symbols are escaped for each font and backend."""

import io
import pickle
import shutil

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import (
    X,
    Y,
    get_texts,
    make_sample,
    render_pixels,
)

import seaborn_lines as sl

needs_usetex = pytest.mark.skipif(
    not (shutil.which("latex") and shutil.which("dvipng")), reason="needs LaTeX"
)
needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
ISOTOPE = r"$\delta^{13}$C (%)"


def make_table(*levels):
    x, y = make_sample()
    return {"Lab #1": x, ISOTOPE: y, "Site #": np.resize(levels, len(x))}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Lab #1", r"Lab \#1"),
        (ISOTOPE, r"$\delta^{13}$C (\%)"),
        (r"\textit{E. coli}", r"\textit{E. coli}"),
        (r"already 5\%", r"already 5\%"),
        (r"C:\data {a}", r"C:\textbackslash{}data \{a\}"),
        ("δ (µm) <5", r"$\delta$ ($\mu$m) $<$5"),
        ("$5", r"\$5"),
    ],
)
def test_name_is_escaped_once_for_tex(ax, name, expected):
    sl.threelineplot({name: X, "y": Y}, x=name, y="y", ax=ax)
    assert ax.get_xlabel() == name
    ax.xaxis.label.set_usetex(True)
    assert ax.get_xlabel() == expected


def test_name_is_typeset_after_the_axes_is_cleared(ax):
    for name in "a {1}", "b {2}":
        ax.clear()
        sl.threelineplot({name: X, "y": Y}, x=name, y="y", ax=ax)
        assert ax.get_xlabel() == name


def test_text_set_by_the_user_is_not_typeset(ax):
    sl.threelineplot(make_table("a"), x="Lab #1", y=ISOTOPE, ax=ax)
    ax.set_xlabel("a_b", usetex=True)
    assert pickle.loads(pickle.dumps(ax.figure)).axes[0].get_xlabel() == ax.get_xlabel() == "a_b"


@needs_usetex
def test_usetex_draws_names_and_percentages():
    mpl.rcParams["text.usetex"] = True
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 4))
    table = make_table(r"\textit{E. coli}", "R&D")
    sl.threelineplot(table, x="Lab #1", y=ISOTOPE, hue="Site #", methods="y_on_x", ax=left)
    sl.differenceplot(table, x="Lab #1", y=ISOTOPE, percent=True, ax=right)
    render_pixels(figure)
    assert get_texts(left.get_legend())[:2] == [r"\textit{E. coli}", r"R\&D"]
    assert right.get_ylabel() == r"$\delta^{13}$C (\%) $-$ Lab \#1 (\%)"


@needs_pdflatex
def test_pgf_output_escapes_names_with_layout_engine():
    mpl.rcParams["pgf.texsystem"] = "pdflatex"
    figure, axes = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")
    options = {"hue": "Site #", "annot": True, "legend": "outside lower center"}
    for ax in axes:
        sl.threelineplot(make_table("R&D", "b"), x="Lab #1", y=ISOTOPE, **options, ax=ax)
    figure.savefig(output := io.BytesIO(), format="pgf")
    for expected in rb"R\&D: R$^2$", rb"Site \#", rb"Lab \#1", rb"C (\%)":
        assert expected in output.getvalue()
    render_pixels(figure)
    assert get_texts(figure.legends[0])[0] == "R&D" and axes[0].get_xlabel() == "Lab #1"


def test_computer_modern_uses_math_mode_for_symbols():
    mpl.rcParams.update({"font.family": "cmr10", "axes.formatter.use_mathtext": True})
    ax = plt.figure().gca()
    ax.threelines(X, Y, methods="y_on_x", annot="b_1 = {slope:.1f} ± {slope_se:.1f}")
    render_pixels(ax.figure)  # a missing glyph would warn
    assert get_texts(ax) == [r"b$\_$1 = 1.2 $\pm$ 0.5"]


def test_computer_modern_gets_no_brace_between_adjacent_math_spans(caplog):
    mpl.rcParams.update({"font.family": "cmr10", "axes.formatter.use_mathtext": True})
    ax = plt.figure().gca()
    ax.threelines(X, 1e-9 * Y, methods="y_on_x", log_scale=True, annot="equation")
    render_pixels(ax.figure)
    outside_math = "".join(get_texts(ax)[0].split("$")[::2])
    assert r"\cdot" in get_texts(ax)[0] and not set("{}·×") & set(outside_math) and not caplog.text


def test_computer_modern_labels_have_no_missing_glyphs(ax):
    mpl.rcParams.update({"font.family": "cmr10", "axes.formatter.use_mathtext": True})
    ax = plt.figure().gca()
    x, y = make_sample()
    ax.threelines(x, 60 - y, annot=["equation", "r2", "p", "spearman"])
    render_pixels(ax.figure)  # a missing glyph would warn
    outside_math = "".join("".join(text.split("$")[::2]) for text in get_texts(ax))
    assert outside_math.isascii() and "<" not in outside_math and "R$^2$" in get_texts(ax)[-1]


@needs_pdflatex
def test_labels_are_escaped_only_for_pgf_backend(ax):
    mpl.rcParams["pgf.texsystem"] = "pdflatex"
    x, y = make_sample()
    ax.threelines(x, 100 * y, annot=["slope", "p", "spearman"], standardize=False)
    ax.figure.savefig(file := io.BytesIO(), format="pgf")
    assert b"p $<$ 0.001" in file.getvalue() and rb"95\%" in file.getvalue()
    render_pixels(ax.figure)
    assert "p < 0.001" in " ".join(get_texts(ax))


def test_label_with_usetex_is_escaped(ax):
    ax.threelines(
        *make_sample(), methods="y_on_x", annot=["slope", "p"], annot_kws={"usetex": True}
    )
    assert r"(95\% CI" in get_texts(ax)[0] and get_texts(ax)[1] == "p $<$ 0.001"


@pytest.mark.parametrize(
    ("setting", "file_format"), [("pdf.use14corefonts", "pdf"), ("ps.useafm", "ps")]
)
def test_core_fonts_get_ascii_fallback_symbols(ax, tmp_path, setting, file_format):
    x, y = make_sample()
    with plt.rc_context({setting: True, "font.family": "Helvetica", "font.weight": "medium"}):
        ax.threelines(x, -y / 100, standardize=False, annot=["r2", "spearman", "kendall"])
        ax.figure.savefig(tmp_path / f"figure.{file_format}")
        figure_text = " ".join(get_texts(ax) + get_texts(ax.get_legend()))
    assert "rho" in figure_text and "~" in figure_text and not set("≈ρτ") & set(figure_text)
