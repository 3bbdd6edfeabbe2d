"""Programs that a package carries to a judge, where gridfuzz is not installed."""
