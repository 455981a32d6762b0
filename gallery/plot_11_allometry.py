"""
Allometry by group, with parallel lines
=======================================

On log axes the fit is on logs, and the label is a power law. The lines are drawn parallel
only if the test finds no difference between the groups' exponents, as here.
"""

import matplotlib.pyplot as plt
import seaborn as sns

import seaborn_lines as sl

data = sl.load_example("penguins").rename(columns={"species": "Species"})
x, y, hue = "flipper_length_mm", "body_mass_g", "Species"
xlabel, ylabel = "Flipper length (mm)", "Body mass (g)"
expected_exponent = 3  # isometry, for a mass against a length
# Nothing below depends on this table.

fits = sl.fit_lines(data, x=x, y=y, hue=hue, log_scale=True, methods="geometric_mean")
comparison = sl.compare_slopes(fits)

fig, ax = plt.subplots(figsize=(6.2, 4.6), layout="constrained")
sns.scatterplot(data, x=x, y=y, hue=hue, s=20, alpha=0.6, ax=ax)
sns.move_legend(ax, "lower center", bbox_to_anchor=(0.5, 1), ncols=4, title=None, frameon=False)
ax.set(xscale="log", yscale="log", xlabel=xlabel, ylabel=ylabel)
for axis in ax.xaxis, ax.yaxis:
    low, high = axis.get_view_interval()
    if high < 10 * low:  # powers of ten would give too few ticks
        axis.set(major_locator=plt.MaxNLocator(6, steps=[1, 2, 5]), major_formatter="{x:g}")
        axis.set_minor_locator(plt.NullLocator())

parallel = comparison.pvalue > 0.05
ax.threelines(methods="geometric_mean", common_slope=parallel, ci=95, annot="equation")

print(comparison)
for fit in fits:
    p = fit["geometric_mean"].test_slope(expected_exponent).pvalue
    print(f"{fit.group}, against an exponent of {expected_exponent}: p = {p:.2g}")
plt.show()
