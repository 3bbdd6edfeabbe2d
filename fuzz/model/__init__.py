"""Format, Case, Batch and Problem; reading and writing judge text."""
