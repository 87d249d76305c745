"""Questions about where bodies are and were. They change nothing in the simulation."""
