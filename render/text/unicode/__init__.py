"""Unicode's algorithms for text, with a table of their own, so that every platform and Python cuts text alike."""
