"""Grids, stacks of layers and rows. `grids.py` holds the class, and the other files do its longer jobs."""
