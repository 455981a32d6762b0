"""
The three kinds of residual
===========================

Each line makes a different set of distances smallest, as in Figure 1 of Huang et al. (2013).
The five points are invented. Perpendicular residuals look so only on equal axes.
"""

import matplotlib.pyplot as plt

import seaborn_lines as sl

x, y = [1, 2.5, 4, 5.5, 7], [2.6, 1.2, 5.4, 3.4, 6.6]
titles = {
    "y_on_x": "y on x: vertical",
    "x_on_y": "x on y: horizontal",
    "orthogonal": "Orthogonal: perpendicular",
}

fig, axes = plt.subplots(1, 3, figsize=(8.5, 3.5), sharey=True, layout="constrained")
for ax, (method, title) in zip(axes, titles.items(), strict=True):
    ax.plot(x, y, "o", color="black")
    # Five points leave the orthogonal line's direction unknown, which would make it faint.
    sl.threelines(ax, methods=method, residuals=method, legend=False, line_kws={"alpha": 1})
    ax.set(title=title, xlabel="x", xlim=(0, 8), ylim=(0, 8), aspect="equal")
axes[0].set_ylabel("y")
plt.show()
