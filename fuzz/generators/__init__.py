"""Everything that makes cases from a Format alone."""
