"""Impulses for bodies in lasting contact or joined together."""
