"""Variance estimators for confidence intervals. The entry point is `estimate_variances`."""
