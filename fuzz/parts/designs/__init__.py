"""Cases that keep their character at any size: a pattern, what it is made of, and where its markers lie."""
