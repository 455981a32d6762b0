"""
Units matter to the orthogonal line
===================================

The same penguins, weighed in grams, hectograms and kilograms. The orthogonal line swings from
one ordinary line to the other. Standardized, it stays put, as those two do. So a plot
standardizes it where the spreads of x and y differ more than threefold.
"""

import matplotlib.pyplot as plt

import seaborn_lines as sl

adelie = sl.load_example("penguins").query("species == 'Adelie'")

fig, axes = plt.subplots(1, 3, figsize=(10, 3.6), layout="constrained")
for ax, (unit, grams) in zip(axes, {"g": 1, "hg": 100, "kg": 1000}.items(), strict=True):
    ax.scatter(adelie["flipper_length_mm"], adelie["body_mass_g"] / grams, s=10, color="0.7")
    ax.set(xlabel="Flipper length (mm)", ylabel=f"Body mass ({unit})")

sl.threelines(fig, standardize=False, legend="outside upper center")
sl.threelines(fig, methods="orthogonal", standardize=True)
plt.show()
