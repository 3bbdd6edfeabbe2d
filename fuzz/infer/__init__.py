"""From samples, or from a package, to an ordinary Problem."""
