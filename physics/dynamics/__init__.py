"""How bodies move: their state, their contacts, the events between them and the solver."""
