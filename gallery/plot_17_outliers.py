"""
Outliers: leave them out, or fit robustly
=========================================

Gentoo penguins, three of whose bill depths we have mistyped on purpose. ``exclude`` shows the
points that you name without fitting them. ``robust=True`` needs no names: it gives far points
less weight.
"""

import matplotlib.pyplot as plt

import seaborn_lines as sl

data = sl.load_example("penguins").query("species == 'Gentoo'").copy()
data["mistyped"] = data["bill_length_mm"].rank(method="first") <= 3
data.loc[data["mistyped"], "bill_depth_mm"] += 9
x, y, suspect = "bill_length_mm", "bill_depth_mm", "mistyped"  # a column of True and False
xlabel, ylabel = "Bill length (mm)", "Bill depth (mm)"
# Nothing below depends on this table.

choices = {"All points": {}, "Some excluded": {"exclude": suspect}, "Robust": {"robust": True}}
# Outliers change the spreads, so without standardize each call might choose its own line.
shared = {"standardize": True, "annot": "r", "legend": "outside lower center"}

fig, axes = plt.subplots(1, 3, figsize=(10, 3.9), sharex=True, sharey=True, layout="constrained")
for ax, (title, choice) in zip(axes, choices.items(), strict=True):
    sl.threelineplot(data, x=x, y=y, **choice, **shared, ax=ax)
    ax.set(title=title, xlabel=xlabel, ylabel="")
axes[0].set_ylabel(ylabel)
plt.show()
