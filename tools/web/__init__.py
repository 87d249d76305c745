"""Packed games in a real browser, for the tests and for a look."""
