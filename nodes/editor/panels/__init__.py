"""The panels round the editor's picture."""
