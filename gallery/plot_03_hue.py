"""
Add the lines to a seaborn hue plot
===================================

Each group keeps its name and colour. A second call pools them. Here that shows Simpson's
paradox: longer bills are deeper within every species, but shallower across all three.
"""

import matplotlib.pyplot as plt
import seaborn as sns

import seaborn_lines as sl

data = sl.load_example("penguins").rename(columns={"species": "Species"})
x, y, hue = "bill_length_mm", "bill_depth_mm", "Species"
xlabel, ylabel = "Bill length (mm)", "Bill depth (mm)"
# Nothing below depends on this table.

sns.set_theme(style="ticks", context="paper", font_scale=1.1)
fig, ax = plt.subplots(figsize=(7, 4.6), layout="constrained")
sns.scatterplot(data, x=x, y=y, hue=hue, alpha=0.5, ax=ax)
ax.set(xlabel=xlabel, ylabel=ylabel)
sns.move_legend(ax, "upper left", bbox_to_anchor=(1, 1), frameon=False)
sns.despine()

groups = ax.threelines(annot="r")
ax.threelines(pool=True, methods="y_on_x", ci=95, annot="r")

print(groups.fits)
plt.show()
