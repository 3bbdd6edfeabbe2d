"""Choosing and rating judge data."""
