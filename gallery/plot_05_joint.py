"""
Add the lines to a joint plot
=============================

Only the joint panel is fitted. Each group gets its three lines, in its own colour.
"""

import matplotlib.pyplot as plt
import seaborn as sns

import seaborn_lines as sl

data = sl.load_example("penguins").rename(columns={"species": "Species"})
x, y, hue = "bill_length_mm", "bill_depth_mm", "Species"
xlabel, ylabel = "Bill length (mm)", "Bill depth (mm)"
# Nothing below depends on this table.

sns.set_theme(style="ticks", context="paper", font_scale=1.1)
grid = sns.jointplot(data, x=x, y=y, hue=hue, alpha=0.6, height=5.2)
grid.set_axis_labels(xlabel, ylabel)
for axis in grid.ax_marg_x.yaxis, grid.ax_marg_y.xaxis:
    axis.offsetText.set_visible(False)  # or a density's "1e-5" may show

sl.threelines(grid, annot=True)
grid.figure.tight_layout()
plt.show()
