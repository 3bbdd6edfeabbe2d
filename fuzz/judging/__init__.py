"""What one run on one file is worth: the oracle, the judges and the time policy."""
