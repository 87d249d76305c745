"""Tweens and their curves."""
