"""Choosing a pack's cases."""
