"""The command that gathers a game's texts into its translation files."""
