"""Signals, scripts, and the owners that bound their lives."""
