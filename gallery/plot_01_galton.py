"""
Three lines through Galton's heights
====================================

The data behind the word "regression" (Galton 1886). Children regress towards the mean on
their parents, and parents on their children: the two lines disagree because R² is low.
"""

import matplotlib.pyplot as plt

import seaborn_lines as sl

data = sl.load_example("galton")
x, y = "midparent_height_in", "child_height_in"
xlabel, ylabel = "Mid-parent height (in)", "Child's height (in)"
# Nothing below depends on this table.

fig, ax = plt.subplots(figsize=(5.5, 4.2), layout="constrained")
sl.threelineplot(data, x=x, y=y, ci=95, annot=True, ax=ax)
ax.set(xlabel=xlabel, ylabel=ylabel)
ax.spines[["top", "right"]].set_visible(False)

print(sl.get_fits(ax))
fig.savefig("galton.png", dpi=150)
plt.show()
