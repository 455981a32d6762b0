"""The managed legend, which lists the fitted lines."""
