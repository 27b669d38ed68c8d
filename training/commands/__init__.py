"""The `selector-train` command, with a module for each subcommand."""
