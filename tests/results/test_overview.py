"""An overlay of many fits prints one table."""

import io

import numpy as np
import pandas as pd
import seaborn as sns
from scipy import stats

import seaborn_lines as sl


def test_pairplot_overlay_prints_one_row_per_fit(penguins):
    columns = ["bill_length_mm", "flipper_length_mm", "body_mass_g"]
    table = penguins[[*columns, "species"]].dropna()
    grid = sns.pairplot(table, hue="species", corner=True, diag_kind="hist")
    overlay = sl.threelines(grid)
    assert overlay._repr_html_().count("<table>") == 1
    assert overlay._repr_html_().count("<tr>") == 1 + 9
    assert sl.get_fits(grid)._repr_html_().count("<table>") == 9

    gentoo = table[table["species"] == "Gentoo"]
    expected = stats.linregress(gentoo[columns[0]], gentoo[columns[1]])
    rows = [row.split() for row in io.StringIO(repr(overlay))]
    [row] = [row for row in rows if row[:4] == [columns[1], "against", columns[0], "Gentoo"]]
    assert row[4:9] == ["123", f"{expected.rvalue:.3f}", "<", "0.001", f"{expected.slope:.2f}"]


def test_overview_marks_unknown_directions_and_counts_omitted_fits(ax):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(size=450), "y": rng.normal(size=450)})
    overlay = ax.threelines("x", "y", data=table, hue=np.repeat([f"g{i}" for i in range(45)], 10))
    text = repr(overlay)
    assert text.startswith("45 fits") and "Only the first 40" in text
    assert "g39" in text and "g40" not in text and "* The line's direction is unknown." in text
