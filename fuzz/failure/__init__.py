"""From a failing run to a small, explained file. Nothing here knows of reports or options."""
