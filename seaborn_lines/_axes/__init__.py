"""Queries about an Axes, a Figure or a seaborn grid: scales, markers, legends and panels."""
