"""Writing an attribute for a tween or a clip, until something else writes it."""

from nodes.core.channels import Values
from nodes.core.claims import Claim, Stoppable, watch_property
from nodes.core.tweens.property_path import PropertyPath
from reactor import Connection, Owner


class AttributeWriter(Claim):
    """A property reports its writes. A plain attribute does not, so it is compared with what was last written."""

    _expected: Values | None = None
    _watching: Connection | None = None

    def __init__(self, target: PropertyPath, animation: Stoppable) -> None:
        super().__init__(target.holder, target.name, target.component, animation)
        self.target = target
        if target.reports_writes:
            watch_property(type(target.holder), target.name)

    def start_yielding(self) -> None:
        """From now on, a write to the attribute stops the animation."""
        self.yields, self._expected = True, None if self.target.reports_writes else self.target.read()

    def stop_yielding(self) -> None:
        self.yields, self._expected = False, None

    def watch(self, owner: Owner) -> None:
        """Compare a plain attribute at the end of each instant, so that the time of a stop depends on no frame."""
        if not self.target.reports_writes and self._watching is None:
            self._watching = owner._running_loop_.loop.settled.connect(self.check, owner=owner)

    def check(self) -> None:
        if self._expected is not None and not self.target.holds(self._expected):
            self.overrule()

    def write(self, values: Values, start: Values, end: Values) -> None:
        """Set a value on the way from `start` to `end`, unless the attribute has been taken away."""
        self.check()
        if self.animation is None:
            return
        self.writing = True
        try:
            self.target.write(values)
        except ValueError:  # an ease has overshot what the property allows
            self.target.write(tuple(sorted(parts)[1] for parts in zip(start, values, end, strict=True)))
        finally:
            self.writing = False
        if self._expected is not None:
            self._expected = self.target.read()

    def release(self) -> None:
        super().release()
        if self._watching is not None:
            self._watching.disconnect()
