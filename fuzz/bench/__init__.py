"""The headline measurements."""
