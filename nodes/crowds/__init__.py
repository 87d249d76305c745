"""Crowds: thousands of things of one kind, in arrays."""
