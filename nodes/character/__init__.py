"""The node that walks, jumps and slides, with its settings and its place in the tick."""
