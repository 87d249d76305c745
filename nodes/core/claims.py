"""Which tween or clip animates which attribute, so that a write or a newer animation can stop it."""

import functools
import weakref
from collections.abc import Callable
from typing import Any, Protocol

held: dict[tuple[int, str], list["weakref.ref[Claim]"]] = {}
"""By the holder's id and the attribute's name. A claim keeps its holder alive, and only its animation keeps a claim."""


class Stoppable(Protocol):
    def stop(self) -> None: ...


class Claim:
    """An animation's hold on an attribute, or on one component of it. Making one stops the animations that overlap."""

    yields = True
    """Whether a write to the attribute stops the animation."""
    writing = False
    """True while the animation itself sets the attribute."""

    def __init__(self, holder: object, name: str, component: int | None, animation: Stoppable) -> None:
        for other in claims_on(holder, name):
            overlaps = None in (component, other.component) or component == other.component
            if overlaps and other.animation is not None:
                other.animation.stop()
        self.component: int | None = component
        self.animation: Stoppable | None = animation
        """None once the claim has been released."""
        self._holder, self._key = holder, (id(holder), name)
        self._entry = weakref.ref(self, functools.partial(_forget, self._key))
        held.setdefault(self._key, []).append(self._entry)

    def release(self) -> None:
        self.animation = None
        _forget(self._key, self._entry)

    def overrule(self) -> None:
        """Stop the animation, which then sets no last value."""
        if (animation := self.animation) is not None:
            self.release()
            animation.stop()


def write(holder: Any, name: str, setter: Callable[[Any, Any], object], value: object) -> None:
    """Call an attribute's setter, and stop what animated it before, unless the value is refused."""
    if (id(holder), name) not in held:
        setter(holder, value)
        return
    claims = claims_on(holder, name)
    setter(holder, value)
    _stop(claims)


def take_over(holder: object, name: str) -> None:
    """Stop what animates an attribute, as a write to it would."""
    if (id(holder), name) in held:
        _stop(claims_on(holder, name))


def watch_property(cls: type, name: str) -> None:
    """Have a plain `property` set through `write`. Its value may change by itself, so a read cannot reveal a write."""
    definer = next(base for base in cls.__mro__ if name in vars(base))
    declared = vars(definer)[name]
    if type(declared) is property and declared.fset is not None and not isinstance(declared.fset, _WatchedSetter):
        setattr(definer, name, declared.setter(_WatchedSetter(name, declared.fset)))


class _WatchedSetter:
    def __init__(self, name: str, setter: Callable[[Any, Any], object]) -> None:
        functools.update_wrapper(self, setter)
        self._name, self._setter = name, setter

    def __call__(self, holder: object, value: object) -> None:
        write(holder, self._name, self._setter, value)


def claims_on(holder: object, name: str) -> list[Claim]:
    return [claim for entry in tuple(held.get((id(holder), name), ())) if (claim := entry()) is not None]


def _stop(claims: list[Claim]) -> None:
    if not any(claim.writing for claim in claims):  # the tweens of two components write the same attribute
        for claim in claims:
            if claim.yields:
                claim.overrule()


def _forget(key: tuple[int, str], entry: "weakref.ref[Claim]") -> None:
    if left := [other for other in held.pop(key, ()) if other is not entry]:
        held[key] = left
