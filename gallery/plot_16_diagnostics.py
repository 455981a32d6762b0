"""
Which points decide the line
============================

Somatic cell count against ln(HP/LP) in six cows, from Rivas et al. (2006). Cow 4 has
the largest residual, but cow 5 has the most influence on the line.
"""

import matplotlib.pyplot as plt

import seaborn_lines as sl

data = sl.load_example("cows")
data.index = "cow " + data["cow"].astype(str)  # the plot names points by the index
x, y = "log_ratio", "cell_count"
xlabel, ylabel = "ln(HP/LP)", "Somatic cell count"
# Nothing below depends on this table.

named = data.rename(columns={x: xlabel, y: ylabel})
sl.diagnosticplot(named, x=xlabel, y=ylabel)

print(sl.diagnose(data, x=x, y=y).nlargest(5, "cooks_distance"))
plt.show()
