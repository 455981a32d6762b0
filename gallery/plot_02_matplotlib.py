"""
Add the lines to a matplotlib scatter
=====================================

One call on a finished figure. The points are read from the Axes, and the limits and labels
stay as they were. ``pool=True`` says that the shades are not groups.
"""

import matplotlib.pyplot as plt

import seaborn_lines as sl

data = sl.load_example("penguins").query("species == 'Gentoo'")
x, y, z = "bill_length_mm", "bill_depth_mm", "body_mass_g"
xlabel, ylabel, zlabel = "Bill length (mm)", "Bill depth (mm)", "Body mass (g)"
# Nothing below depends on this table.

fig, ax = plt.subplots(figsize=(6, 4.2), layout="constrained")
points = ax.scatter(x, y, c=z, data=data, cmap="Greys", edgecolor="0.3", linewidth=0.4)
fig.colorbar(points, label=zlabel)
ax.set(xlabel=xlabel, ylabel=ylabel)

overlay = ax.threelines(pool=True, annot=["r2", "n"])
print(overlay.fit)
plt.show()
