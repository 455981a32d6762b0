"""The result types of the public functions: frozen, picklable, and printed as tables."""
