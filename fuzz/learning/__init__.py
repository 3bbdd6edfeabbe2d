"""Learning a problem from its oracle, and a program from its counts."""
