"""Numerical estimators on arrays, independent of tables, result objects and plotting."""
