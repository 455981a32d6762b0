"""
Confidence and prediction bands
===============================

The confidence band shows where the true line may lie. The prediction band shows where one new
point may fall. y on x predicts y, so its bands run up and down; those of x on y run sideways.
"""

import matplotlib.pyplot as plt

import seaborn_lines as sl

data = sl.load_example("penguins").query("species == 'Gentoo'")
x, y = "flipper_length_mm", "body_mass_g"
xlabel, ylabel = "Flipper length (mm)", "Body mass (g)"
new_x = 220
# Nothing below depends on this table.

titles = {"y_on_x": "To predict y", "x_on_y": "To predict x"}
fig, axes = plt.subplots(1, 2, figsize=(9, 4), sharex=True, sharey=True, layout="constrained")
for ax, (method, title) in zip(axes, titles.items(), strict=True):
    ax.scatter(x, y, data=data, s=14, color="0.35")
    ax.set(title=title, xlabel=xlabel)
    ax.margins(0.2)  # prediction bands are wider than the scatter
    ax.threelines(methods=method, ci=95, prediction=True)
axes[0].set_ylabel(ylabel)

low, high = sl.get_fits(axes[0])[0]["y_on_x"].prediction_band(x=new_x)
print(f"At x = {new_x}, expect a new y from {low:.4g} to {high:.4g}.")
plt.show()
