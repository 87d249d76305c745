"""The tree: transforms, nodes and scenes."""
