"""Build panels: the groups to fit on each Axes, from the caller's columns or from the figure."""
