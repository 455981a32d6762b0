"""The public entry points, and the pipeline that draws the lines."""
