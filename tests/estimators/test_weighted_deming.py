"""Input validation of weighted Deming regression."""

import pytest

import seaborn_lines as sl


def test_weighted_deming_rejects_nonpositive_values():
    with pytest.raises(sl.LinesError, match=r"must be positive.*1 point"):
        sl.fit_lines([0, 1, 2], [1, 2, 3], methods="weighted_deming")
