"""
The lines in seaborn.objects
============================

``LineFit`` is a Stat: add a layer for each line, and another for its band. The band of
x on y runs sideways, so it takes ``orient="y"``. A Stat never chooses to standardize, so say so
where x and y have different units.
"""

import matplotlib.pyplot as plt
import seaborn.objects as so

import seaborn_lines as sl
from seaborn_lines.objects import LineFit

data = sl.load_example("penguins").query("species != 'Gentoo'")
x, y, col = "flipper_length_mm", "body_mass_g", "species"
xlabel, ylabel = "Flipper length (mm)", "Body mass (g)"
# Nothing below depends on this table.

orthogonal = LineFit("orthogonal", standardize=True, ci=95)

fig = plt.figure(figsize=(7.8, 3.8))
(
    so.Plot(data, x=x, y=y)
    .facet(col=col)
    .add(so.Dots(color="0.55", pointsize=2.5))
    .add(so.Band(color="#009E73"), LineFit("y_on_x", ci=95))
    .add(so.Line(color="#009E73", linestyle="--"), LineFit("y_on_x"), label="y on x")
    .add(so.Band(color="#0072B2"), LineFit("x_on_y", ci=95), orient="y")
    .add(so.Line(color="#0072B2", linestyle=":"), LineFit("x_on_y"), label="x on y")
    .add(so.Band(color="#CC3311"), orthogonal)
    .add(so.Line(color="#CC3311"), orthogonal, label="orthogonal\n(standardized)")
    .label(x=xlabel, y=ylabel)
    .layout(engine="tight")
    .on(fig)
    .plot()
)
fig.tight_layout(rect=(0, 0, 0.77, 1))
fig.legends[0].set_bbox_to_anchor((0.76, 0.55))
plt.show()
