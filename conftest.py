"""Fixtures and Hypothesis profiles shared by the tests and doctests."""

import matplotlib

matplotlib.use("agg")

import matplotlib.pyplot as plt
import pytest
import seaborn as sns
from hypothesis import HealthCheck, settings

import seaborn_lines as sl

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("quick"), derandomize=False, max_examples=3000
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def reset_matplotlib_state(doctest_namespace):
    doctest_namespace.update(sl=sl, sns=sns, plt=plt)
    with matplotlib.rc_context():
        yield
    plt.close("all")
    sns.set_color_codes("reset")  # set_theme changes the colour codes, which are not rcParams


@pytest.fixture
def ax():
    return plt.subplots()[1]


@pytest.fixture
def penguins():
    return sl.load_example("penguins")
