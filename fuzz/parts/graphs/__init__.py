"""Trees and graphs, as lists of edges."""
