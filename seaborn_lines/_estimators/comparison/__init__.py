"""Groups' common slope, and the tests of `compare_slopes`."""
