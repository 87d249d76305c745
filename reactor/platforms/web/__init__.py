"""The browser as a platform. `page/` has the half that is JavaScript, and `host` is where that calls in."""
