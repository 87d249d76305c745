"""Nodes that hold bodies together."""
