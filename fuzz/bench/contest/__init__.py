"""Sixteen problems on trees, graphs, words, reals and queries, with planted faults. A model wrote them all."""
