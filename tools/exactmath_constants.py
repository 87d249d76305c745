"""Derives `exactmath/constants.py`: `python -m tools.exactmath_constants`.

Everything is worked out in rational or long decimal arithmetic, and rounded to a float once. A polynomial is a Taylor
series shortened by Chebyshev economisation, which comes close to the least possible worst error for its degree.
"""

from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction
from itertools import zip_longest
from math import factorial, frexp
from pathlib import Path

TARGET = Path(__file__).resolve().parent.parent / "exactmath" / "constants.py"
DECIMALS = Context(prec=60)
TAYLOR_TERMS = range(30)
# Floats are below 2**1024, and none is within 2**-62 of a multiple of π/2. That leaves over 100 good bits.
PI_BITS = 1200


def arctangent(x: Fraction, bits: int = 200) -> Fraction:
    """To within 2**-bits, by Euler's series, each of whose terms is at most half the last for x up to 1."""
    one = 1 << bits + 32
    ratio = x * x / (1 + x * x)
    term, total, n = int(one * x / (1 + x * x)), 0, 0
    while term:
        total, n = total + term, n + 2
        term = term * n * ratio.numerator // ((n + 1) * ratio.denominator)
    return Fraction(total, one)


def logarithm(x: float) -> Fraction:
    return Fraction(DECIMALS.ln(Decimal(x)))


def economised(series: list[Fraction], low: float, high: float, terms: int) -> list[Fraction]:
    """Cancel the highest term with a multiple of the interval's Chebyshev polynomial, until `terms` are left."""
    slope = 2 / (Fraction(high) - Fraction(low))
    offset = -1 - slope * Fraction(low)
    chebyshev = [[Fraction(1)], [offset, slope]]
    while len(chebyshev) < len(series):
        before, last = chebyshev[-2:]
        columns = zip_longest(last, [Fraction(0), *last], before, fillvalue=Fraction(0))
        chebyshev.append([2 * (offset * same + slope * lower) - older for same, lower, older in columns])
    while len(series) > terms:
        polynomial = chebyshev[len(series) - 1]
        multiple = series[-1] / polynomial[-1]
        series = [ours - multiple * theirs for ours, theirs in zip(series, polynomial, strict=True)][:-1]
    return series


def pieces(value: Fraction, *widths: int) -> list[float]:
    """Floats that add up to nearly `value`, each with no more significant bits than its width."""
    found = []
    for width in widths:
        unit = Fraction(2) ** (frexp(value)[1] - width)
        found.append(float(round(value / unit) * unit))
        value -= Fraction(found[-1])
    return found


def constant(name: str, value: Fraction | float) -> str:
    return f"{name}: Final = {float(value)!r}\n"


def numbered(name: str, values: Sequence[Fraction | float]) -> str:
    return "".join(constant(f"{name}_{number}", value) for number, value in enumerate(values, 1))


def table(name: str, values: list[Fraction]) -> str:
    rows = "".join(f"    {tuple(pieces(value, 53, 53))!r},\n" for value in values)
    return f"{name}: Final[list[tuple[float, float]]] = [\n{rows}]\n"


def long_integer(name: str, value: int) -> str:
    digits = f"{value:x}"
    rows = "".join(f'    "{digits[start : start + 100]}"\n' for start in range(0, len(digits), 100))
    return f"{name}: Final = int(\n{rows.rstrip()},\n    16,\n)\n"


def source() -> str:
    half_pi, ln2 = 2 * arctangent(Fraction(1), PI_BITS), logarithm(2)
    sine = [Fraction(-((-1) ** n), factorial(2 * n + 3)) for n in TAYLOR_TERMS]
    cosine = [Fraction((-1) ** n, factorial(2 * n + 4)) for n in TAYLOR_TERMS]
    atan = [Fraction(-((-1) ** n), 2 * n + 3) for n in TAYLOR_TERMS]
    exp = [Fraction(1, factorial(n + 2)) for n in TAYLOR_TERMS]
    log = [Fraction(2, 2 * n + 3) for n in TAYLOR_TERMS]
    powers = [Fraction(DECIMALS.power(2, Decimal(n / 32))) for n in range(32)]
    sections = {
        "sin(x) = x + x**3 * (SIN_1 + SIN_2 * x**2 + ...) up to π/4": numbered("SIN", economised(sine, 0, 0.617, 6)),
        "cos(x) = 1 - x**2 / 2 + x**4 * (COS_1 + COS_2 * x**2 + ...) up to π/4": numbered(
            "COS", economised(cosine, 0, 0.617, 6)
        ),
        "atan(x) = x + x**3 * (ATAN_1 + ATAN_2 * x**2 + ...) up to 1/4": numbered(
            "ATAN", economised(atan, 0, 1 / 16, 9)
        ),
        "exp(x) = 1 + x + x**2 * (EXP_1 + EXP_2 * x + ...) from -1/4 to 1/4": numbered(
            "EXP", economised(exp, -1 / 4, 1 / 4, 11)
        ),
        "log((1 + x) / (1 - x)) = 2 * x + x**3 * (LOG_1 + LOG_2 * x**2 + ...) up to 1/90": numbered(
            "LOG", economised(log, 0, 1 / 8100, 4)
        ),
        "The nearest float, and what it lacks": "".join(
            constant(name + suffix, piece)
            for name, value in {"HALF_PI": half_pi, "LOG2_E": 1 / ln2, "LOG10_E": 1 / logarithm(10)}.items()
            for suffix, piece in zip(("", "_TAIL"), pieces(value, 53, 53), strict=True)
        ),
        "Sums in which a whole number below 2**20 times any piece but the last is exact": (
            numbered("HALF_PI", pieces(half_pi, 33, 33, 53)) + numbered("LN2", pieces(ln2, 33, 53))
        ),
        "π/2 in fixed point": f"PI_BITS: Final = {PI_BITS}\n"
        + long_integer("LONG_HALF_PI", round(half_pi * (1 << PI_BITS))),
        "atan(n / 16) from n = 0": table("ARCTANGENTS", [arctangent(Fraction(n, 16)) for n in range(17)]),
        "2 ** (n / 32) from n = 0": table("POWERS_OF_TWO", powers),
        "log(n / 32) from n = 23": table("LOGARITHMS", [logarithm(n / 32) for n in range(23, 46)]),
    }
    head = '"""Written by `python -m tools.exactmath_constants`. Do not edit."""\n\nfrom typing import Final\n'
    return head + "".join(f"\n# {comment}\n{lines}" for comment, lines in sections.items())


if __name__ == "__main__":
    TARGET.write_text(source(), "utf-8")
