"""A map's colliders: the shapes of its tiles, merged, and the bodies that have them."""
