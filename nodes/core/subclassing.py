"""What happens to a subclass of a node when it is defined."""

import functools
import inspect
import weakref
from collections.abc import Callable
from typing import Any

from nodes.core.construction import Construction
from nodes.core.properties import ClassDefault, Property, is_the_engines
from reactor import Owner, Signal, annotations_of, current_owner

_ONLY_DECLARED = object()
"""Stands for an attribute that a class annotates, and that its constructor sets."""
_annotations_of_engines = functools.cache(annotations_of)  # a game's classes stay out, so that they can be freed


def refuse_hiding(cls: type) -> None:
    """Raise if the class, or a mixin that comes before the engine's classes, hides a member that its node needs.

    The engine's own attributes on nodes are spelled `_like_this_`, so only public names can clash.
    """
    seen: set[str] = set()
    for place, definer in enumerate(cls.__mro__):
        if definer is cls or not (is_the_engines(definer) or issubclass(definer, Owner)):
            for name, value in vars(definer).items():
                if not name.startswith("_") and name not in seen:
                    _check_member(definer, name, value, cls.__mro__[place + 1 :])
        seen.update(vars(definer))


def _check_member(cls: type, name: str, value: object, bases: tuple[type, ...]) -> None:
    if name in ("awake", "start") and inspect.iscoroutinefunction(value):
        raise TypeError(f"{cls.__name__}.{name} is a plain hook. To await in it, rename it and mark it @script.")
    if name in ("on_paint", "local_bounds", "hit_test") and inspect.iscoroutinefunction(value):
        raise TypeError(f"{cls.__name__}.{name} is a plain hook, which cannot await: write it without `async`")
    base = next((each for each in bases if name in vars(each) or _declares_attribute(each, name)), None)
    if base is None:
        return
    is_reserved = any(name in vars(each).get("_reserved_", "").split() for each in bases)
    if (kind := _kind_hidden(value, vars(base).get(name, _ONLY_DECLARED), is_the_engines(base), is_reserved)) is None:
        return
    advice = "rename it"
    if kind in ("setting", "attribute") and not hasattr(value, "__get__"):
        advice = "set it in __init__ instead, or rename it"
    elif kind in ("setting", "attribute") and isinstance(value, property):
        advice = "give it a setter, or rename it"
    shown = next(each for each in bases if is_the_engines(each) or each is base)  # the base that the game names
    raise TypeError(f'{cls.__name__}.{name} would hide the {kind} "{name}" of {shown.__name__}: {advice}')


def _kind_hidden(value: object, hidden: object, of_the_engine: bool, is_reserved: bool) -> str | None:
    """What to call the inherited member, if `value` cannot take its place."""
    is_data = not hasattr(value, "__get__")
    if isinstance(hidden, Property) and hidden.fixed is not None:
        return "setting" if is_reserved else None
    if _is_settable(hidden):
        is_fine = _is_settable(value) or (isinstance(hidden, ClassDefault) and is_data)
        return None if is_fine or not (is_data or of_the_engine) else "setting"
    if not of_the_engine:
        return None
    if hidden is _ONLY_DECLARED:
        return None if _is_settable(value) else "attribute"
    if isinstance(hidden, Signal):
        return None if isinstance(value, Signal) or hidden.replaceable else "signal"
    if isinstance(hidden, property):
        return "property" if is_reserved and (is_data or callable(value) or isinstance(value, Signal)) else None
    if inspect.isfunction(hidden):
        is_other = inspect.iscoroutinefunction(value) or isinstance(value, Signal | property)
        return "method" if is_reserved and (is_other or (is_data and not callable(value))) else None
    return "setting" if inspect.isfunction(value) or isinstance(value, Signal) else None


def _declares_attribute(cls: type, name: str) -> bool:
    return is_the_engines(cls) and name in _annotations_of_engines(cls)


def _is_settable(member: object) -> bool:
    is_read_only = getattr(member, "fset", True) is None
    return hasattr(member, "__set__") and not is_read_only and not isinstance(member, Signal)


def as_its_own(cls: type, constructor: Callable[..., None]) -> Callable[..., None]:
    """Wrap a constructor, so that what it connects or plays belongs to the new node, and not to whoever makes that."""

    @functools.wraps(constructor)
    def construct(node: Any, /, *args: Any, **keywords: Any) -> None:
        cause = None
        if (maker := current_owner()) is not None and maker is not node:
            node._construction_ = Construction(weakref.ref(maker))
        if node._is_scene_ and node._making_ is None:
            node._making_ = functools.partial(node.__class__, *args, **keywords)
        try:
            node._act_(constructor, node, *args, **keywords)
        except AttributeError as error:
            if error.obj is not node or hasattr(node, "_children_"):
                raise
            cause = error
        if not hasattr(node, "_children_"):
            raise TypeError(f"{cls.__name__}.__init__ has to call super().__init__() first") from cause

    return construct
