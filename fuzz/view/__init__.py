"""Terminal and HTML pictures."""
