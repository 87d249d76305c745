"""Shapes and the questions asked of them: how far apart, when they meet, what is near, what a ray hits."""
