"""Prints the digests of all runs as JSON, with each inexact function that Python can replace one bit off.

Run it as a program of its own, so that the functions are replaced before the engine is imported.
"""

import builtins
import cmath
import json
import math

import numpy as np
from pyglm import glm

ELEMENTARY = "sin cos tan sinh cosh tanh exp log log10"
INEXACT = {
    math: f"{ELEMENTARY} asin acos atan atan2 exp2 expm1 log1p log2 pow cbrt",
    cmath: f"{ELEMENTARY} asin acos atan sqrt phase rect",
    np: f"{ELEMENTARY} arcsin arccos arctan arctan2 exp2 expm1 log1p log2 power hypot angle dot matmul einsum interp",
    np.linalg: "norm det inv solve",
    glm: "sin cos tan atan exp log pow length length2 distance distance2 dot normalize mix lerp smoothstep rotate",
}


def nudged(value):
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind == "c":
            return nudged(value.real) + 1j * nudged(value.imag)
        return np.where(value % 1 == 0, value, np.nextafter(value, np.inf))[()] if value.dtype.kind == "f" else value
    if isinstance(value, complex):
        return complex(nudged(value.real), nudged(value.imag))
    if isinstance(value, glm.dvec2):
        return glm.dvec2(*map(nudged, value))
    is_inexact = isinstance(value, float) and math.isfinite(value) and not value.is_integer()
    return math.nextafter(value, math.inf) if is_inexact else value


def one_bit_off(function):
    return lambda *arguments, **keywords: nudged(function(*arguments, **keywords))


def sum_of_another_python(values, start=0, *, plain=sum):
    """From Python 3.12 on, `sum` rounds three floats or more in another way."""
    values = list(values)
    total = plain(values, start)
    return nudged(total) if type(total) is float and len(values) + bool(start) > 2 else total


def samples():
    """Results that have to come out differently here, or else the check would prove nothing."""
    third = 1 / 3
    replaced = math.sin(third), np.cos(third), cmath.exp(third).real, glm.length(glm.dvec2(third)), sum([third] * 4)
    return {"replaced": [float(value) for value in replaced], "preloaded": [third**third, abs(complex(third, 1))]}


if __name__ == "__main__":
    for module, names in INEXACT.items():
        for name in names.split():
            setattr(module, name, one_bit_off(getattr(module, name)))
    builtins.sum = sum_of_another_python

    from tests.digests.runs import RUNS

    print(json.dumps({"samples": samples(), "digests": {name: run() for name, run in RUNS.items()}}))
