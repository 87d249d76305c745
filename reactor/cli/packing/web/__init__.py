"""`pack --for web`: a game as a static site."""
