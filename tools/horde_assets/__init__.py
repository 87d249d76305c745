"""Makes the art, the map, the font and the sounds of `demos.horde`."""
