"""A line whose direction the data do not determine is faint."""

import io
import re

import numpy as np
import pytest
from helpers import FAINT_ROW, find_legends, get_texts, make_sample
from matplotlib.colors import to_rgb
from scipy import stats

UNCORRELATED = np.random.default_rng(0).normal(size=(2, 20))


@pytest.mark.parametrize("ci", [None, 95])
@pytest.mark.parametrize("scale", [1, 100], ids=["raw", "standardized"])
def test_orthogonal_line_is_faint_without_a_correlation(ax, ci, scale):
    x, y = UNCORRELATED
    assert stats.pearsonr(x, y).pvalue > 0.05
    lines = ax.threelines(x, scale * y, ci=ci).lines
    assert [line.get_alpha() for line in lines] == [None, None, 0.3]
    assert get_texts(find_legends(ax.figure)[0])[3:] == [FAINT_ROW]


def test_no_line_is_faint_with_a_clear_correlation(ax):
    lines = ax.threelines(*make_sample(), standardize=True).lines
    assert {line.get_alpha() for line in lines} == {None}
    assert FAINT_ROW not in get_texts(find_legends(ax.figure)[0])


@pytest.mark.parametrize(
    ("line_kws", "expected"), [({"alpha": 0.9}, 0.9), ({"color": (0, 0, 0, 0.8)}, None), ({}, 1)]
)
def test_user_alpha_overrides_the_default(ax, line_kws, expected):
    line = ax.threelines(*UNCORRELATED, line_kws=line_kws).lines[2]
    if not line_kws:
        line.set_alpha(1)
    assert line.get_alpha() == expected and len(get_texts(find_legends(ax.figure)[0])) == 3


def test_postscript_blends_the_faint_colour(ax):
    line = ax.threelines(*UNCORRELATED, legend=False).lines[2]
    ax.figure.savefig(output := io.StringIO(), format="eps")
    colors = np.array(re.findall(r"(?m)^(\S+) (\S+) (\S+) setrgbcolor", output.getvalue()), float)
    color = np.array(to_rgb(line.get_color()))
    assert np.abs(colors - (0.7 + 0.3 * color)).max(axis=1).min() < 0.002
    assert np.abs(colors - color).max(axis=1).min() > 0.1
