"""
Equations and custom labels
===========================

``annot`` takes a list of items, a format string, or a function of the fit. A field without a
format, such as ``{slope}``, is rounded to suit its size.
"""

import matplotlib.pyplot as plt

import seaborn_lines as sl

data = sl.load_example("galton").query("sex == 'male'").iloc[::4]
x, y = "midparent_height_in", "child_height_in"
xlabel, ylabel = "Mid-parent height (in)", "Son's height (in)"
# Nothing below depends on this table.


def format_interval(fit):
    low, high = fit.r_ci
    return f"r = {fit.r:.2f} (95% CI {low:.2f} to {high:.2f})"


labels = {
    "A list": ["equation", "r2", "p"],
    "A format string": "{method}: $b$ = {slope} ± {slope_se}",
    "A function": format_interval,
}

fig, axes = plt.subplots(1, 3, figsize=(11, 4), sharey=True, layout="constrained")
for ax, (title, annot) in zip(axes, labels.items(), strict=True):
    sl.threelineplot(data, x=x, y=y, annot=annot, legend="outside lower center", ax=ax)
    ax.set(title=title, xlabel=xlabel, ylabel="")
axes[0].set_ylabel(ylabel)
plt.show()
