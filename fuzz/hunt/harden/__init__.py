"""`harden`: the search for the hardest inputs."""
