"""Sound files in a browser, which has no libsndfile. Packing converts other formats to the two that are read here."""
