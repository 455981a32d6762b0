"""
Predicted against observed, over a density
==========================================

Put the observed values on x. A high R² of the fit says only that the points lie near some line.
R² about y = x says how good the predictions are. The data are simulated, with predictions 25% too
high.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import seaborn_lines as sl

rng = np.random.default_rng(1)
data = pd.DataFrame({"observed": rng.gamma(9, 2, 20_000)})
data["predicted"] = 1.25 * data["observed"] + rng.normal(0, 2.2, 20_000)
x, y = "observed", "predicted"
xlabel, ylabel = "Observed", "Predicted"
# Nothing below depends on this table.

fig, ax = plt.subplots(figsize=(6, 4.8), layout="constrained")
style = {"cmap": "Blues", "vmin": 0, "edgecolors": "0.6", "linewidths": 0.3}
bins = ax.hexbin(x, y, data=data, gridsize=45, mincnt=1, **style)
fig.colorbar(bins, label="Points in each cell")
ax.set(xlabel=xlabel, ylabel=ylabel)

items = ["r2", "r2_identity", "mae", "bias"]
sl.threelines(ax, x, y, data=data, methods="y_on_x", color="#CC3311", identity=True, annot=items)
plt.show()
