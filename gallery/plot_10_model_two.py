"""
The Model II lines side by side
===============================

Six answers for the bills of Adélie penguins. The Deming line needs the errors of measurement;
we suppose that those of length are three times those of depth.
"""

import matplotlib.pyplot as plt

import seaborn_lines as sl

data = sl.load_example("penguins").query("species == 'Adelie'")
x, y = "bill_length_mm", "bill_depth_mm"
xlabel, ylabel = "Bill length (mm)", "Bill depth (mm)"
x_error, y_error = 0.3, 0.1  # standard deviations
# Nothing below depends on this table.

lines = {
    "y on x": {"methods": "y_on_x"},
    "x on y": {"methods": "x_on_y"},
    "Orthogonal (major axis)": {"methods": "orthogonal", "standardize": False},
    "Geometric mean": {"methods": "geometric_mean"},
    "Bisector": {"methods": "bisector"},
    "Deming": {"methods": "deming", "xerr": x_error, "yerr": y_error},
}
options = {"ci": 95, "annot": "slope = {slope}", "legend": False, "line_kws": {"color": "#0072B2"}}

fig, axes = plt.subplots(2, 3, figsize=(9, 5.8), sharex=True, sharey=True, layout="constrained")
for ax, (title, method) in zip(axes.flat, lines.items(), strict=True):
    sl.threelineplot(data, x=x, y=y, **method, **options, ax=ax)
    ax.set(title=title, xlabel="", ylabel="")
fig.supxlabel(xlabel)
fig.supylabel(ylabel)
plt.show()
