"""
A calibration curve, read backwards
===================================

The standards' concentrations are known, so fit y on x and read x from a new sample's signal.
The interval is every x whose prediction band holds that signal. The data are simulated.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import seaborn_lines as sl

data = pd.DataFrame({"standard": np.repeat([0, 2, 4, 6, 8, 10], 3)})
data["absorbance"] = np.random.default_rng(5).normal(0.02 + 0.083 * data["standard"], 0.025)
x, y = "standard", "absorbance"
xlabel, ylabel = "Concentration (mg/L)", "Absorbance"
new_y, replicates = 0.52, 3  # the sample's mean signal, and how many readings it averages
# Nothing below depends on this table.

fig, ax = plt.subplots(figsize=(5.8, 4.2), layout="constrained")
overlay = sl.threelines(
    ax, x, y, data=data, methods="y_on_x", ci=95, prediction=True, annot=["equation", "r2"]
)

line = overlay.fit["y_on_x"]
found = line.predict(y=new_y)
low, high = line.prediction_band(y=new_y, replicates=replicates)
xerr = [[found - low], [high - found]]
ax.errorbar(found, new_y, xerr=xerr, fmt="D", color="black", capsize=3, zorder=5)
ax.set(xlabel=xlabel, ylabel=ylabel)
rounded = [np.format_float_positional(v, 3, fractional=False, trim="-") for v in (found, low, high)]
ax.set_title("The sample: {} (95% interval {} to {})".format(*rounded), size="medium")
plt.show()
