"""Routes for characters in a side view: walking, jumping, dropping and climbing."""
