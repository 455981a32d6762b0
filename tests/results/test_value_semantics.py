"""Immutability, equality, pickling and indexing of results."""

import copy
import dataclasses
import pickle

import numpy as np
import pytest
from helpers import METHOD_OPTIONS, X, Y, make_sample

import seaborn_lines as sl


@pytest.mark.parametrize("method", METHOD_OPTIONS)
def test_results_are_frozen_and_picklable(method):
    fit = sl.fit_lines(*make_sample(2000), methods=method, **METHOD_OPTIONS[method])
    pickled = pickle.dumps(fit)
    assert pickle.loads(pickled) == fit == copy.deepcopy(fit)
    assert pickle.loads(pickled)[method].band(x=1) == fit[method].band(x=1)
    for result, name in ((fit, "n"), (fit[method], "slope")):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(result, name, 0)


def test_unfitted_method_raises_key_error():
    with pytest.raises(KeyError, match="methods="):
        sl.fit_lines(X, Y)["deming"]


def test_result_with_nan_equals_unpickled_copy():
    with pytest.warns(sl.LinesWarning, match="undefined"):
        fit = sl.fit_lines([1, 1], [1, 2])
    copied = pickle.loads(pickle.dumps(fits := sl.Fits([fit])))
    assert np.isnan(fit.r) and copied == fits and hash(copied[0]) == hash(fit)
    assert fit != sl.fit_lines(X, Y) != sl.fit_lines(X, Y, ci=90)
