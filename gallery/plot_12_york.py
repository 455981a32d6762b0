"""
York's line, with error bars
============================

Every point has its own errors in x and y (Pearson 1901; York 1966). An MSWD near 1 says that
those errors account for the scatter.
"""

import matplotlib.pyplot as plt

import seaborn_lines as sl

data = sl.load_example("pearson_york")
x, y, xerr, yerr = "x", "y", "x_err", "y_err"  # errors are standard deviations
xlabel, ylabel = "x", "y"
# Nothing below depends on this table.

errors = {"xerr": data[xerr], "yerr": data[yerr]}
fig, ax = plt.subplots(figsize=(5.5, 4.2), layout="constrained")
ax.errorbar(data[x], data[y], **errors, fmt="o", color="0.2", ecolor="0.6", ms=4, elinewidth=0.8)
ax.set(xlabel=xlabel, ylabel=ylabel)

york = ax.threelines(methods="york", **errors, ci=95, annot="{equation}\nMSWD = {mswd}")
ax.threelines(methods="y_on_x", line_kws={"label": "y on x, ignoring the errors"})

print(york.fit)
plt.show()
