"""
Add the lines to every facet
============================

Pass the grid, and each panel's groups are fitted. ``FacetGrid.map(sl.threelineplot, ...)``
works too.
"""

import matplotlib.pyplot as plt
import seaborn as sns

import seaborn_lines as sl

data = sl.load_example("penguins").rename(columns={"species": "Species"})
data["sex"] = data["sex"].map({"female": "Females", "male": "Males"})
x, y, hue, col = "flipper_length_mm", "body_mass_g", "Species", "sex"
xlabel, ylabel = "Flipper length (mm)", "Body mass (g)"
# Nothing below depends on this table.

sns.set_theme(style="ticks", context="paper", font_scale=1.1)
grid = sns.relplot(data, x=x, y=y, hue=hue, col=col, alpha=0.5, height=4)
grid.set_axis_labels(xlabel, ylabel).set_titles("{col_name}")

overlay = sl.threelines(grid, annot=True)

print(overlay.fits.to_frame()[["panel", "group", "method", "slope", "r2"]])
plt.show()
