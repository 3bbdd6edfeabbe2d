"""`diff` beside the shell loop that it replaces: a generator, two programs and `diff`, over seeds 1, 2, 3 and so on."""
