"""Choosing, rating and writing judge data."""
