"""Runs inside a Python generator's process. It is copied there, and so it imports nothing of gridfuzz."""
