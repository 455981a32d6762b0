"""The index and the numerical accuracy of the table that `diagnose` returns."""

import numpy as np
import pandas as pd
import pytest
from helpers import X, Y

import seaborn_lines as sl


def test_leverage_is_accurate_when_x_varies_by_one_ulp():
    table = sl.diagnose([0.3, 0.3, 0.1 + 0.2, 0.1 + 0.2], [1, 2, 4, 3])
    assert table["leverage"].tolist() == pytest.approx([0.5] * 4)


def test_diagnose_preserves_input_index():
    table = pd.DataFrame({"x": [*X, np.nan], "y": [*Y, 1]}, index=list("abcdef")).iloc[::-1]
    diagnostics = sl.diagnose("x", "y", data=table)
    assert list(diagnostics.index) == list("edcba")
    assert diagnostics["fitted"].tolist() == pytest.approx(1.2 * X[::-1] - 0.2)
    assert diagnostics["residual"].tolist() == pytest.approx(
        Y[::-1] - diagnostics["fitted"].to_numpy()
    )
    assert sl.diagnose(X, 0.1 * X)["studentized"].isna().all()
