"""Sound: clips, the mixer, and where the mix goes."""
