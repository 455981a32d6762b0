"""Validation of options, and conversion of tables and columns to float arrays."""
