"""The common slope's HC3 standard error, against the matrix formula."""

import numpy as np
import pytest

import seaborn_lines as sl


def compute_hc3_se(x, y, group_ids, weights, through_origin):
    """Return the slope's HC3 standard error in the weighted parallel-lines model."""
    design = x[:, None] if through_origin else np.c_[x, group_ids[:, None] == np.unique(group_ids)]
    design, response = design * np.sqrt(weights)[:, None], y * np.sqrt(weights)
    pseudoinverse = np.linalg.pinv(design)
    hat_matrix = design @ pseudoinverse
    residuals = response - hat_matrix @ response
    return np.linalg.norm(pseudoinverse[0] * residuals / (1 - np.diag(hat_matrix)))


@pytest.mark.parametrize("group_sizes", [(14, 14, 9, 6), (8, 30), (2,) * 10])
@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("through_origin", [False, True])
def test_sandwich_se_equals_hc3(group_sizes, is_weighted, through_origin):
    rng = np.random.default_rng(0)
    group_ids = np.repeat(np.arange(len(group_sizes)), group_sizes)
    x = rng.lognormal(size=len(group_ids)) + group_ids
    y = x * (2 + rng.normal(size=len(x))) - group_ids
    weights = rng.lognormal(size=len(x)) * (1 + group_ids) if is_weighted else np.ones(len(x))
    fit = sl.fit_lines(
        x,
        y,
        hue=group_ids,
        weights=weights if is_weighted else None,
        through_origin=through_origin,
        methods=["y_on_x", "x_on_y"],
        common_slope=True,
        ci_method="sandwich",
    )[0]
    assert fit["y_on_x"].slope_se == pytest.approx(
        compute_hc3_se(x, y, group_ids, weights, through_origin)
    )
    # The delta method converts the standard error of dy/dx to that of dx/dy.
    assert fit["x_on_y"].slope_se / fit["x_on_y"].slope ** 2 == pytest.approx(
        compute_hc3_se(y, x, group_ids, weights, through_origin)
    )


def test_point_of_unit_leverage_gives_classical_interval():
    x, y = [1, 1, 1, 2.3, 5, 5, 5], [1, 2, 4, 7, 3, 4, 6]
    options = {"hue": list("aaaabbb"), "methods": "y_on_x", "common_slope": True}
    sandwich, classical = (
        sl.fit_lines(x, y, ci_method=ci_method, **options)[0]["y_on_x"]
        for ci_method in ("sandwich", "classical")
    )
    assert sandwich.ci_method == "classical"
    assert sandwich.slope_ci == pytest.approx(classical.slope_ci)
