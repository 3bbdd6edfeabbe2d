"""Building and running a user's program."""
