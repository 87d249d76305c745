"""The editor of scene files. All but `window.py`, `viewport.py` and `panels` works without Dear ImGui."""
