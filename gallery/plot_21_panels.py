"""
A figure of six panels, with its caption and table
==================================================

180 mm wide, with 7 pt text. The panels differ in variables, groups, methods and scales, yet share
one legend. The picture, the caption and the table all come from the same fits.
"""

import matplotlib.pyplot as plt

import seaborn_lines as sl

data = sl.load_example("penguins").dropna().iloc[::4]
x, y, z = "flipper_length_mm", "body_mass_g", "bill_depth_mm"
hue, col = "species", "sex"
xlabel, ylabel, zlabel = "Flipper length (mm)", "Body mass (g)", "Bill depth (mm)"
# Nothing below depends on this table.

MM = 1 / 25.4
plt.rcParams.update({"font.size": 7, "lines.linewidth": 0.9, "lines.markersize": 4})
plt.rcParams.update({"axes.linewidth": 0.6, "axes.spines.top": False, "axes.spines.right": False})
plt.rcParams["pdf.fonttype"] = 42  # TrueType, which editors can change

data = data.rename(columns={x: xlabel, y: ylabel, z: zlabel})  # the axes take these names
panels = {
    "a": {"x": xlabel, "y": ylabel, "bands": "orthogonal", "annot": ["r", "p"]},
    "b": {"x": xlabel, "y": ylabel, "hue": hue, "annot": "r"},
    "c": {"x": xlabel, "y": ylabel, "log_scale": True, "methods": "y_on_x", "annot": "equation"},
    "d": {"x": ylabel, "y": zlabel, "annot": ["r", "p"]},
    "e": {"x": ylabel, "y": zlabel, "hue": hue, "methods": "y_on_x", "ci": 95, "annot": "r"},
    "f": {"x": xlabel, "y": zlabel, "hue": col, "palette": "magma", "annot": "r"},
}

fig, axes = plt.subplots(2, 3, figsize=(180 * MM, 118 * MM), layout="constrained")
for ax, (letter, options) in zip(axes.flat, panels.items(), strict=True):
    ax.set_title(letter, loc="left", fontweight="bold")
    sl.threelineplot(data, **options, legend="outside lower center", ax=ax)

fig.savefig("figure.pdf")
print(sl.get_caption(fig))
table = sl.get_fits(fig).summary()
print(table[["Panel", "Group", "Line", "n", "Slope", "Slope 95% CI"]].to_string(index=False))
plt.show()
