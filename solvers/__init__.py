"""Fast pruned searches over whole batches. They share no code with the oracles."""
