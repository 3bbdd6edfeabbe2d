"""From a source file or a command line to something that runs."""
