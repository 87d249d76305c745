"""Gains that never jump."""

CUT = 240
"""Frames over which a sound stops, pauses or resumes."""
CHANGE = 800
"""Frames over which a volume changes. This is one default tick, so that a tween comes out as a straight line."""


class Ramp:
    """A number that moves to its target at a steady rate."""

    __slots__ = ("_rate", "target", "value")

    def __init__(self, value: float) -> None:
        self.value = self.target = value
        self._rate = 0.0

    def aim(self, target: float, frames: float) -> None:
        if frames:
            self._rate = abs(target - self.value) / frames
        else:
            self.value = target
        self.target = target

    def advance(self, frames: float) -> float:
        if gap := self.target - self.value:
            step = self._rate * frames
            self.value = self.target if step >= abs(gap) - 1e-12 else self.value + (step if gap > 0 else -step)
        return self.value
