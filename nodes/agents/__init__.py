"""Playing a game from plain code: sessions, many seeds at once, and environments for Gymnasium."""
