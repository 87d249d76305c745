"""Nodes in a physics world."""
