"""What a set of judge data covers, and who survives it."""
