"""Crowds: circles in arrays, which keep apart, slide along the bodies of a world, and are swept for hits."""
