"""Where frames go: a window, or a picture in memory."""
