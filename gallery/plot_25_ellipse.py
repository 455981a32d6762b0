"""
Why there are three lines: the data ellipse
===========================================

For teachers. The ellipse outlines the cloud of points. y on x meets it where its tangents are
vertical, and x on y where they are horizontal. The orthogonal line is its long axis, which is
easy to see only on equal axes. The data are simulated.
"""

import matplotlib.pyplot as plt
import numpy as np

import seaborn_lines as sl

x, y = np.random.default_rng(4).multivariate_normal([0, 0], [[1.3, 0.6], [0.6, 0.9]], 150).T

fig, ax = plt.subplots(figsize=(5.6, 5), layout="constrained")
ax.scatter(x, y, s=10, color="0.7")
ax.set(xlabel="x", ylabel="y", xlim=(-4, 4), ylim=(-3.6, 3.6), aspect="equal")
overlay = sl.threelines(ax, ellipse=95, truncate=False, legend="lower right")

# The tangents touch the ellipse at its furthest points in x, and in y.
outline = overlay.ellipses[0].get_xy()
for along, line in enumerate(overlay.lines[:2]):
    step = np.array([along, 1 - along]) * 0.8
    for point in outline[[outline[:, along].argmin(), outline[:, along].argmax()]]:
        ax.plot(*np.transpose([point - step, point + step]), color=line.get_color(), linewidth=1)
        ax.plot(*point, "o", color=line.get_color(), zorder=3)
plt.show()
