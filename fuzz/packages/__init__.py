"""Reads and writes each judge's format."""
