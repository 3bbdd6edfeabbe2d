"""A Kattis/ICPC problem package, legacy or 2025-09, as a problem."""
