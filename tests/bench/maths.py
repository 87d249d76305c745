"""The exact functions and the methods of vectors, beside those that they stand in for."""

import math
import time
import timeit

from pyglm import glm

import exactmath
from reactor import Vector

CALLS = 20_000
NAMES = {"exactmath": exactmath, "math": math, "glm": glm, "a": Vector(3, 4), "b": Vector(1, 2)}


def nanoseconds(statement: str) -> str:
    seconds = min(timeit.repeat(statement, timer=time.process_time, number=CALLS, repeat=9, globals=NAMES))
    return f"{seconds / CALLS * 1e9:.0f} ns"


def rows() -> list[tuple[str, str, str]]:
    calls = "sin(2.5)", "atan2(0.9, 1.3)", "exp(0.9)", "log(0.9)", "pow(0.9, 1.3)"
    pairs = [(f"exactmath.{call}", f"math.{call}") for call in calls]
    pairs += [("a.length()", "glm.length(a)"), ("a.dot(b)", "glm.dot(a, b)"), ("a.normalized()", "glm.normalize(a)")]
    return [(f"`{ours}`", nanoseconds(ours), f"`{theirs}` {nanoseconds(theirs)}") for ours, theirs in pairs]
