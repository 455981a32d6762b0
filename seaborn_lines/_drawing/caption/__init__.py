"""A figure's caption, from the same fits and artists as the plot."""
