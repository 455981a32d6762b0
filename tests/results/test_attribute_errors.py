"""An attribute of `Line` that is read from `Fit` or `Fits` raises an error with the fix."""

import copy
import pickle
import re

import numpy as np
import pytest
from helpers import X, Y

import seaborn_lines as sl


def evaluate_suggestion(result, name):
    with pytest.raises(AttributeError) as error:
        getattr(result, name)
    expression = re.search(r"Write (.*?)\.( |$)", str(error.value))[1]
    return eval(expression, {"fit": result, "fits": result})


def test_suggested_expressions_return_the_attribute():
    fit = sl.fit_lines(X, Y)
    slope, intercept = np.polyfit(X, Y, 1)
    assert evaluate_suggestion(fit, "slope") == pytest.approx(slope)
    assert evaluate_suggestion(fit, "predict")(0) == pytest.approx(intercept)
    fits = sl.Fits([fit, sl.fit_lines(X, Y, methods="x_on_y")])
    assert evaluate_suggestion(fits, "intercept") == pytest.approx([intercept])
    assert evaluate_suggestion(fits, "n") == [5, 5]


def test_fit_without_lines_suggests_a_method(ax):
    with pytest.raises(AttributeError, match="methods='y_on_x'"):
        _ = ax.threelines(X, Y, methods=[], annot="r").fit.slope


def test_error_descriptors_do_not_affect_other_names_dir_or_copying():
    fit = sl.fit_lines(X, Y)
    for result in fit, sl.Fits([fit]):
        with pytest.raises(AttributeError, match="object has no attribute 'slop'"):
            _ = result.slop
        assert "slope" not in dir(result) + dir(type(result))
        assert copy.copy(result) == copy.deepcopy(result) == pickle.loads(pickle.dumps(result))
