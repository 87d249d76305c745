"""Finding the sound in a file, where libsndfile alone would refuse it, or play it wrongly or only in part."""
