"""Keeping the marked properties of a tree's nodes in a save."""
