"""The Kattis/ICPC problem package, legacy or 2025-09. Start at `loading.py` to read one, or `writing.py`."""
