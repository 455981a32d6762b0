"""
A one-column greyscale figure, saved as PDF
===========================================

89 mm wide, with 7 pt text that stays editable. Dashes alone tell the lines apart. Three grey
bands would run together, so ``bands`` gives one to the line that the paper reports.
"""

import matplotlib.pyplot as plt

import seaborn_lines as sl

data = sl.load_example("penguins").query("species == 'Gentoo'").head(20)
x, y = "flipper_length_mm", "body_mass_g"
xlabel, ylabel = "Flipper length (mm)", "Body mass (g)"
# Nothing below depends on this table.

MM = 1 / 25.4
plt.rcParams.update({"font.size": 7, "lines.linewidth": 0.9, "lines.markersize": 4})
plt.rcParams.update({"axes.linewidth": 0.6, "axes.spines.top": False, "axes.spines.right": False})
plt.rcParams["pdf.fonttype"] = 42  # TrueType, which editors can change

fig, ax = plt.subplots(figsize=(89 * MM, 72 * MM), layout="constrained")
style = {"color": "black", "band_kws": {"alpha": 0.12}}
sl.threelineplot(data, x=x, y=y, bands="orthogonal", annot=["r2", "n"], **style, ax=ax)
ax.set(xlabel=xlabel, ylabel=ylabel)

fig.savefig("figure.pdf")
plt.show()
