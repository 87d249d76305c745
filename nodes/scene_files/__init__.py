"""Scene files: trees of nodes as TOML."""
