"""Extraction of grouped points from the artists of an Axes, with all the heuristics for it.

The entry point is `extraction.extract_axes_data`.
"""
