"""The user's own generator: running it, and recording and editing what it draws."""
