"""The sheets of frames that Aseprite and TexturePacker export."""
