"""
Method comparison, beside its difference plot
=============================================

A new creatinine assay against the reference method, by Passing-Bablok and by Bland and Altman.
The data are simulated: 4% imprecision, and a proportional bias of 8%.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import seaborn_lines as sl

rng = np.random.default_rng(12)
true = np.exp(rng.uniform(np.log(40), np.log(420), 90))
readings = rng.normal([true, 1.08 * true - 3], 0.04 * true).round()
data = pd.DataFrame({"reference": readings[0], "new": readings[1]})
x, y, unit = "reference", "new", "µmol/L"
decision_levels = [70, 110, 300]
# Nothing below depends on this table.

fig, (left, right) = plt.subplots(1, 2, figsize=(9.6, 4.4), layout="constrained")
overlay = left.threelines(
    x, y, data=data, methods="passing_bablok", ci=95, identity=True, annot=["slope", "intercept"]
)
left.set(xlabel=f"Reference method ({unit})", ylabel=f"New method ({unit})")

sl.differenceplot(data, x=x, y=y, percent=True, ci=95, ax=right)
right.set(xlabel=f"Mean of the two methods ({unit})", ylabel="New − reference (%)")

bias = overlay.fit["passing_bablok"].bias(decision_levels)
print(bias.to_string(index=False, float_format="{:.3g}".format))
print(sl.agreement(data, x=x, y=y, percent=True))
plt.show()
