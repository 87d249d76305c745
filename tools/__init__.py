"""Programs that make the pictures and sounds in the repository."""
