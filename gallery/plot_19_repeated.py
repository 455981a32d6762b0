"""
Repeated measures: across and within subjects
=============================================

``units`` fits one line, whose interval counts each subject once. ``hue`` with
``common_slope=True`` gives each subject a parallel line, and r is then the repeated-measures
correlation. The data are simulated.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import seaborn_lines as sl

rng = np.random.default_rng(2)
person, day = np.divmod(np.arange(80), 8)
reaction = rng.normal(260, 35, 10)[person] + 9 * day + rng.normal(0, 14, 80)
data = pd.DataFrame({"person": person + 1, "day": day, "reaction": reaction})
x, y, subject = "day", "reaction", "person"
xlabel, ylabel = "Days of short sleep", "Reaction time (ms)"
# Nothing below depends on this table.

fig, (left, right) = plt.subplots(1, 2, figsize=(9, 4), sharey=True, layout="constrained")
shared = {"x": x, "y": y, "methods": "y_on_x", "annot": ["slope", "r", "p"], "legend": False}

sl.threelineplot(data, **shared, units=subject, ci=95, ax=left)
left.set(title="Across subjects", xlabel=xlabel, ylabel=ylabel)

sl.threelineplot(data, **shared, hue=subject, palette="husl", common_slope=True, ax=right)
right.set(title="Within subjects", xlabel=xlabel, ylabel="")
plt.show()
