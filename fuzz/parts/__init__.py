"""The kinds of input. Each is one class with all that it can do; `part.py` and `table.py` say what that is."""
