"""Wrong programs made from the oracle."""
