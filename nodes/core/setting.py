"""A node's checked attribute, and the one that only its constructor sets."""

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar, overload

from nodes.core import claims
from nodes.core.properties import _has_own_use_for, is_the_engines

Given = TypeVar("Given")
Kept = TypeVar("Kept")

_UNSET: Any = object()


class Setting(Generic[Given, Kept]):
    """It is checked when it is set, and by tweens and clips in advance. Scene files read its type from `Given`.

    The node's `_setting_changed_` hears of a new value, and whether that `restyles` its text. One with no `default`
    is set by the constructor. A subclass keeps the value elsewhere, through `_read` and `_write`.
    """

    def __init__(self, check: Callable[[Given, str], Kept], default: Kept = _UNSET, *, restyles: bool = False) -> None:
        self._check = check
        self._default = default
        self._restyles = restyles

    def __set_name__(self, cls: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, node: None, cls: type | None = None) -> Self: ...
    @overload
    def __get__(self, node: object, cls: type | None = None) -> Kept: ...
    def __get__(self, node: object, cls: type | None = None) -> Any:
        return self if node is None else self._read(node)

    def __set__(self, node: object, value: Given) -> None:
        claims.write(node, self._name, self._write, self._check(value, self._name))

    def check(self, value: Given) -> Kept:
        return self._check(value, self._name)

    def _read(self, node: Any) -> Any:
        if (value := vars(node).get(self._name, self._default)) is _UNSET:
            raise AttributeError(f"{self._name} has yet to be set", name=self._name, obj=node)
        return value

    def _write(self, node: Any, value: Kept) -> None:
        if value != vars(node).get(self._name, self._default):
            vars(node)[self._name] = value
            node._setting_changed_(self._restyles)


class Fixed(Generic[Kept]):
    """Stands for a constructor's keyword that cannot be changed afterwards, so that setting it is not silently lost.

    It can be read if the constructor has put it in `vars(node)`. A subclass may have its own use for the name.
    """

    def __init__(self, advice: str = "make a new one") -> None:
        self._advice = advice

    def __set_name__(self, cls: type, name: str) -> None:
        self._name = self.name = name
        self.owner = cls

    @overload
    def __get__(self, node: None, cls: type | None = None) -> Self: ...
    @overload
    def __get__(self, node: object, cls: type | None = None) -> Kept: ...
    def __get__(self, node: object, cls: type | None = None) -> Any:
        if node is None:
            return self
        if self._name not in vars(node):
            raise AttributeError(f'a {type(node).__name__} does not keep its "{self._name}" as an attribute')
        return vars(node)[self._name]

    def __set__(self, node: Any, value: object) -> None:
        if is_the_engines(type(node)) or not _has_own_use_for(type(node), self):  # type: ignore[arg-type]
            kind = type(node).__name__
            raise AttributeError(f'"{self._name}" cannot be changed once a {kind} has been made: {self._advice}')
        vars(node)[self._name] = value
