"""One run of a game: settings, frames, digests, recording and replay."""
