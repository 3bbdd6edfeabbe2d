"""`diff`: a check of which only samples and an oracle are known."""
