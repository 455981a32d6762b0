"""
The scissors close as R² rises
==============================

R² is the ratio of the two ordinary slopes, so the gap between those lines shows the
scatter. Where R² is low, any one line misleads (Huang et al. 2013). The data are simulated.
"""

import matplotlib.pyplot as plt
import numpy as np

import seaborn_lines as sl

# Two exactly uncorrelated columns, mixed to give each correlation.
draws = np.random.default_rng(3).normal(size=(120, 2))
x, noise = np.linalg.qr(draws - draws.mean(axis=0))[0].T * np.sqrt(120)

fig, axes = plt.subplots(1, 4, figsize=(10, 3.2), sharey=True, layout="constrained")
for ax, r2 in zip(axes, [0.02, 0.3, 0.7, 0.95], strict=True):
    y = np.sqrt(r2) * x + np.sqrt(1 - r2) * noise
    ax.scatter(x, y, s=8, color="0.65")
    ax.set(xlabel="x", xlim=(-4, 4), ylim=(-4, 4))
axes[0].set_ylabel("y")

sl.threelines(fig, annot=True, legend="outside upper center")
plt.show()
