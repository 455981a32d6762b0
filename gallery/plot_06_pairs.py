"""
Add the lines to a pair plot
============================

The diagonal is left alone, and the grid gets one legend for the lines.
"""

import matplotlib.pyplot as plt
import seaborn as sns

import seaborn_lines as sl

data = sl.load_example("penguins").rename(columns={"species": "Species"})
x, y, z, hue = "bill_length_mm", "bill_depth_mm", "flipper_length_mm", "Species"
xlabel, ylabel, zlabel = "Bill length (mm)", "Bill depth (mm)", "Flipper length (mm)"
# Nothing below depends on this table.

sns.set_theme(style="ticks", context="paper", font_scale=1.1)
named = data[[x, y, z, hue]].rename(columns={x: xlabel, y: ylabel, z: zlabel})
grid = sns.pairplot(named, hue=hue, corner=True, plot_kws={"s": 12, "alpha": 0.45})
sns.move_legend(grid, "center", bbox_to_anchor=(0.55, 0.87), markerscale=2)
grid.figure.subplots_adjust(right=0.98)

sl.threelines(grid, annot="r = {r}")
plt.show()
