"""Processes: starting, watching, confining and ending them."""
