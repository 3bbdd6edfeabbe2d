"""Slow oracles that read like the statements. They share no code with the solvers."""
