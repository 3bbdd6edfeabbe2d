"""The search for hard inputs."""
