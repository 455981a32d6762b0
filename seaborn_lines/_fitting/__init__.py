"""Single and grouped fits, slope comparison, agreement and influence."""
