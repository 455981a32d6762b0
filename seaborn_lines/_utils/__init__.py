"""Exceptions, type aliases, signature decorators, number formatting and progress bars."""
