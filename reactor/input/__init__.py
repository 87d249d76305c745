"""Keys, the mouse and named actions, as timed events."""
