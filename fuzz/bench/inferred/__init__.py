"""Problems that gridfuzz is not told: layouts to find from a sample, and packages to read.

The problems and their programs were written by a model for this benchmark.
"""
