"""Checks for `Property(check=...)`. Each takes a value and its name, and returns what to keep or raises."""

from nodes.core.checks import between, flag, fraction, instance_of, one_of, optional, positive, vector, whole
from nodes.core.colors import rgba
from reactor import not_negative, number

__all__ = [
    "between",
    "flag",
    "fraction",
    "instance_of",
    "not_negative",
    "number",
    "one_of",
    "optional",
    "positive",
    "rgba",
    "vector",
    "whole",
]
