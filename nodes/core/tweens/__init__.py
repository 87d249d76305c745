"""Tweens, and the writing of properties that clips share with them."""
