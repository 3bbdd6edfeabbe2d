"""From samples to Formats. Nothing here runs a program."""
