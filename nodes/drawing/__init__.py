"""Nodes that are seen, and how they reach the renderer."""
