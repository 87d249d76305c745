"""The cameras that a scene looks through."""
