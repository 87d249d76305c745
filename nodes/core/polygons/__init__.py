"""Unions and triangles of polygons, in whole numbers and fractions, so that they are the same on every platform."""
