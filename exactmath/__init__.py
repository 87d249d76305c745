"""Elementary functions that give the same bits on every platform, where those of `math` differ in the last one.

They use only what IEEE 754 defines exactly: `+`, `-`, `*`, `/`, square roots, and scaling by powers of two. Each is
within one unit in the last place of the true value, and has the special cases and the errors of its namesake in `math`.
"""

from exactmath.arctangent import acos, asin, atan, atan2
from exactmath.exponential import exp, expm1, log, log2, log10, pow
from exactmath.trigonometry import cos, sin, sincos, tan

__all__ = [
    "acos",
    "asin",
    "atan",
    "atan2",
    "cos",
    "exp",
    "expm1",
    "log",
    "log2",
    "log10",
    "pow",
    "sin",
    "sincos",
    "tan",
]
