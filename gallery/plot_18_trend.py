"""
A trend over dates, without the seasons
=======================================

Subtract each calendar month's usual distance from the trend, and then fit. Use five years or
more, since the interval takes the seasons as known. It allows for autocorrelation by itself.
The data are simulated.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.signal import lfilter

import seaborn_lines as sl

data = pd.DataFrame({"date": pd.date_range("2005-01-01", periods=240, freq="MS")})
noise = lfilter([1], [1, -0.8], np.random.default_rng(2).normal(0, 0.4, 240))
data["level"] = 12 + data.index / 80 + 2 * np.cos(data.index * np.pi / 6) + noise
x, y = "date", "level"
ylabel = "Water level (m)"
# Nothing below depends on this table.

data = data.sort_values(x)
month = data[x].dt.month_name()

# Each month's mean distance from the trend is its season. The trend is taken within months.
by_month = sl.fit_lines(data, x=x, y=y, hue=month, common_slope=True, methods="y_on_x")
distance = data[y] - by_month[0]["y_on_x"].predict(data[x])
season = distance.groupby(month).transform("mean") - distance.mean()
adjusted = data[y] - season

fig, axes = plt.subplots(2, figsize=(7, 5), sharex=True, sharey=True, layout="constrained")
titles = ["As measured", "Without the seasons"]
for ax, values, title in zip(axes, [data[y], adjusted], titles, strict=True):
    ax.plot(data[x], values, color="0.45", linewidth=0.8)
    ax.set(title=title, ylabel=ylabel)
axes[1].tick_params("x", labelrotation=30)

sl.threelines(axes[1], data[x], adjusted, methods="y_on_x", ci=95, annot="slope")
plt.show()
