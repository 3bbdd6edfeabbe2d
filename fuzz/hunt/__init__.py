"""Finding a failure, then isolating, shrinking and diagnosing it."""
