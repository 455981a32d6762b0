"""The public attributes of each result are exactly the documented ones."""

import re
from pathlib import Path

import pytest
from helpers import X, Y

import seaborn_lines as sl

API_PAGE = Path(__file__).parents[2] / "docs" / "api.md"
DOCUMENTED_ATTRIBUTES = {
    "Fit": """n n_dropped n_excluded r r_ci r2 r2_adj pvalue centroid group log_scale ci lines
        test_r to_frame summary""",
    "Fits": "panels n_dropped n_excluded to_frame summary",
    "Line": """method standardized slope intercept angle slope_se intercept_se slope_ci
        intercept_ci ci_method df intercept_df note test_slope test_intercept slope_p predict band
        prediction_band bias residual_sd mswd mswd_p""",
    "Agreement": "n n_dropped bias bias_ci sd limits limits_ci rmse ccc ccc_ci",
    "PartialCorrelation": "r r_ci pvalue n",
    "TestResult": "statistic pvalue df",
}
SEQUENCE_METHODS = {"count", "index"}


@pytest.fixture(scope="module")
def results_by_type_name():
    fit = sl.fit_lines(X, Y)
    results = (
        fit,
        sl.Fits([fit]),
        fit["y_on_x"],
        sl.agreement(X, Y),
        sl.partial_correlation(X, Y, X**2),
        fit.test_r(),
    )
    return {type(result).__name__: result for result in results}


@pytest.mark.parametrize("type_name", DOCUMENTED_ATTRIBUTES)
def test_public_attributes_are_exactly_the_documented_ones(results_by_type_name, type_name):
    expected = set(DOCUMENTED_ATTRIBUTES[type_name].split())
    if type_name == "Fits":
        expected |= SEQUENCE_METHODS
    names = dir(results_by_type_name[type_name])
    assert {name for name in names if not name.startswith("_")} == expected


@pytest.mark.parametrize("type_name", DOCUMENTED_ATTRIBUTES)
def test_api_page_lists_every_public_attribute(type_name):
    listed_names = set(re.findall(r"`(\w+)[`(]", API_PAGE.read_text(encoding="utf-8")))
    assert set(DOCUMENTED_ATTRIBUTES[type_name].split()) <= listed_names
