"""Rank-based regression: the Theil-Sen and Passing-Bablok estimators."""
