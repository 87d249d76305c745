"""A random generator that gives the same numbers on every platform and in every version of Python."""

import math
from random import Random

import numpy as np
from numpy.typing import ArrayLike, NDArray

from exactmath import atan2, exp, log, pow, sincos


class ExactRandom(Random):
    """A `random.Random` whose distributions give the same bits on every platform. `game.random` is one.

    Python's own use the system's logarithms and sines. Make another for what needs a seed of its own, such as a level.
    """

    gauss_next: float | None

    def uniforms(self, low: ArrayLike, high: ArrayLike, shape: int | tuple[int, ...]) -> NDArray[np.float64]:
        """A numpy array of numbers from `low` up to `high`, which may be arrays, such as the corners of a box."""
        bits = np.frombuffer(self.randbytes(8 * np.empty(shape, bool).size), "<u8").reshape(shape)
        start = np.asarray(low, float)
        numbers: NDArray[np.float64] = start + (np.asarray(high, float) - start) * ((bits >> 11) / (1 << 53))
        return numbers

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        # Box and Muller's method gives two values at a time. `getstate` includes the spare one.
        value, self.gauss_next = self.gauss_next, None
        if value is None:
            sin, cos = sincos(self.random() * math.tau)
            radius = math.sqrt(2.0 * self.expovariate())
            value, self.gauss_next = cos * radius, sin * radius
        return mu + value * sigma

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        return self.gauss(mu, sigma)

    def lognormvariate(self, mu: float, sigma: float) -> float:
        return exp(self.gauss(mu, sigma))

    def expovariate(self, lambd: float = 1.0) -> float:
        return -log(1.0 - self.random()) / lambd

    def paretovariate(self, alpha: float) -> float:
        return exp(self.expovariate(alpha))

    def weibullvariate(self, alpha: float, beta: float) -> float:
        return alpha * pow(self.expovariate(), 1.0 / beta)

    def gammavariate(self, alpha: float, beta: float) -> float:
        if not (0 < alpha < math.inf and beta > 0):
            raise ValueError(f"alpha and beta must be finite and above 0, not {alpha} and {beta}")
        return exp(self._log_of_gamma(alpha)) * beta

    def betavariate(self, alpha: float, beta: float) -> float:
        if not (0 < alpha < math.inf and 0 < beta < math.inf):
            raise ValueError(f"alpha and beta must be finite and above 0, not {alpha} and {beta}")
        # One gamma variate's share of the sum of two. With small shapes both can underflow, and their logarithms not.
        lead = self._log_of_gamma(alpha) - self._log_of_gamma(beta)
        ratio = exp(-abs(lead))
        return (1.0 if lead > 0 else ratio) / (1.0 + ratio)

    def vonmisesvariate(self, mu: float, kappa: float) -> float:
        if not kappa < math.inf:
            raise ValueError(f"kappa must be finite, not {kappa}")
        if kappa <= 0:
            return self.random() * math.tau
        # Rejection from a wrapped Cauchy distribution, in which tan(angle / 2) is `width` times a Cauchy variate.
        # With h = sin(angle / 2) ** 2, the ratio of the densities is in proportion to x * exp(-x), for the x below.
        squared_width = 1.0 / (1.0 + 4.0 * kappa)
        while True:
            sin, cos = sincos((self.random() - 0.5) * math.pi)
            rise = math.sqrt(squared_width) * sin
            x = 0.5 + 2.0 * kappa * rise * rise / (rise * rise + cos * cos)
            if self.random() <= x * exp(1.0 - x):
                return (mu + 2.0 * atan2(rise, cos)) % math.tau

    def binomialvariate(self, n: int = 1, p: float = 0.5) -> int:
        if n < 0 or not 0 <= p <= 1:
            raise ValueError(f"n must be 0 or more and p from 0 to 1, not {n} and {p}")
        # It counts how many of n uniform numbers are below p. Their median is a beta variate, and settles half of them.
        successes = 0
        while n > 32 and 0 < p < 1:
            rank = n // 2
            median = self.betavariate(rank, n + 1 - rank)
            if median < p:
                successes, n, p = successes + rank, n - rank, (p - median) / (1.0 - median)
            else:
                n, p = rank - 1, p / median
        return successes + (sum(self.random() < p for _ in range(n)) if 0 < p < 1 else n * int(p))

    def _log_of_gamma(self, shape: float) -> float:
        """The logarithm of a gamma variate, by Marsaglia and Tsang's method."""
        if shape < 1:
            return self._log_of_gamma(shape + 1.0) - self.expovariate(shape)
        middle = shape - 1 / 3
        while True:
            normal = self.gauss()
            if (root := 1.0 + normal / math.sqrt(9.0 * middle)) > 0:
                cube = root * root * root
                if -self.expovariate() < 0.5 * normal * normal + middle * (1.0 - cube + log(cube)):
                    return log(middle * cube)
