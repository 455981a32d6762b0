"""The labels of ``annot``: their text and their position."""
