"""The parts of a case. Each reads, writes, checks and describes itself, and writes its own validator code."""
