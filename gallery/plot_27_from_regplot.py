"""
Coming from regplot or lmplot
=============================

``methods=[]`` draws no line, and puts r, p and n on the ``regplot`` that you already have. For all
three lines, turn off seaborn's with ``fit_reg=False``. Both calls take the grid of ``lmplot`` too.
"""

import matplotlib.pyplot as plt
import seaborn as sns

import seaborn_lines as sl

data = sl.load_example("penguins").query("species == 'Gentoo'").tail(30)
x, y = "flipper_length_mm", "body_mass_g"
xlabel, ylabel = "Flipper length (mm)", "Body mass (g)"
# Nothing below depends on this table.

fig, (left, right) = plt.subplots(1, 2, figsize=(9, 4), sharey=True, layout="constrained")

sns.regplot(data, x=x, y=y, color="0.35", seed=0, ax=left)
sl.threelines(left, methods=[], annot=["r", "p", "n"])
left.set(title="regplot, with a label", xlabel=xlabel, ylabel=ylabel)

sns.regplot(data, x=x, y=y, color="0.35", fit_reg=False, ax=right)
sl.threelines(right, annot=["r", "p", "n"])
right.set(title="The three lines", xlabel=xlabel, ylabel="")
plt.show()
