"""
Groups in black and white, with their slopes in the legend
==========================================================

85 mm wide, with 7 pt text. Markers and dashes tell the groups apart. A line's ``label`` takes the
same fields as ``annot``, and the legend then has a row for each group.
"""

import matplotlib.pyplot as plt
from matplotlib.markers import MarkerStyle

import seaborn_lines as sl

data = sl.load_example("penguins").query("species != 'Chinstrap'").groupby("species").tail(25)
x, y, hue = "flipper_length_mm", "body_mass_g", "species"
xlabel, ylabel = "Flipper length (mm)", "Body mass (g)"
# Nothing below depends on this table.

MM = 1 / 25.4
plt.rcParams.update({"font.size": 7, "lines.linewidth": 0.9, "lines.markersize": 4.5})
plt.rcParams.update({"axes.linewidth": 0.6, "axes.spines.top": False, "axes.spines.right": False})

fig, ax = plt.subplots(figsize=(85 * MM, 70 * MM), layout="constrained")
style = {"color": "black", "marker": ["o", MarkerStyle("^", fillstyle="none"), "s", "x"]}
label = {"label": "{group}: slope {slope}"}
sl.threelineplot(data, x=x, y=y, hue=hue, methods="geometric_mean", line_kws=label, **style, ax=ax)
ax.set(xlabel=xlabel, ylabel=ylabel)

print(sl.get_caption(fig))
plt.show()
