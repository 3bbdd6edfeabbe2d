"""Problems with only bounds and an oracle, and ordinary faults planted in a right program for each.

The programs were written by a model for this benchmark.
"""
