"""The judges' layouts on disk."""
