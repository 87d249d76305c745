"""A function's parameters with their annotations, and calling it with a file's table."""

import functools
import typing
from collections.abc import Callable, Iterable, Mapping
from inspect import Parameter
from typing import Any

import reactor
from nodes.core.construction import Table
from nodes.core.registry import registered_types
from nodes.scene_files.coercion import fitted
from reactor import did_you_mean


def hints_of(thing: Any) -> dict[str, Any]:
    """Annotations in which a registered type's name counts, even if it is imported only for type checking."""
    return reactor.hints_of(thing, registered_types)


class Parameters:
    """Every parameter is given by name. The values of `*args` are one list."""

    def __init__(self, function: Callable[..., Any], *, skip: int = 0) -> None:
        every = list(reactor.signature_of(function).parameters.values())[skip:]
        self.named = {each.name: each for each in every if each.kind is not Parameter.VAR_KEYWORD}
        self.takes_options = len(every) > len(self.named)
        hints = hints_of(function.__init__ if isinstance(function, type) else function)  # type: ignore[misc]
        self.kinds = {name: hints.get(name, Any) for name in self.named}
        self.defaults = {name: each.default for name, each in self.named.items() if each.default is not Parameter.empty}
        self._spread = next((each.name for each in every if each.kind is Parameter.VAR_POSITIONAL), None)
        if self._spread is not None:
            self.kinds[self._spread] = Iterable[self.kinds[self._spread]]  # type: ignore[name-defined]
        self.required = [name for name in self.named if name not in self.defaults and name != self._spread]
        self.options: dict[str, Any] = {}
        """The annotations of the keywords in `**options: Unpack[...]`."""
        for table in typing.get_args(hints.get(every[-1].name)) if self.takes_options else ():
            self.options |= hints_of(table) if typing.is_typeddict(table) else {}

    def by_name(self, args: tuple[Any, ...], keywords: Mapping[str, Any]) -> Table:
        named = {}
        for index, name in zip(range(len(args)), self.named, strict=False):
            named[name] = args[index:] if name == self._spread else args[index]
            if name == self._spread:
                break
        return named | dict(keywords)

    def checked(self, given: Mapping[str, Any], what: str) -> Table:
        """The values as the annotations want them. `what` names the call in errors."""
        arguments = {}
        for name, value in given.items():
            if name not in self.kinds or name.startswith("_"):
                others = ", ".join(other for other in self.kinds if not other.startswith("_"))
                hint = did_you_mean(name, self.kinds) or f", only {others or 'its type'}"
                raise LookupError(f'{what} takes no "{name}"{hint}')
            try:
                arguments[name] = fitted(value, self.kinds[name])
            except TypeError as error:
                raise TypeError(f'the "{name}" of {what}: {error}') from None
        if missing := [name for name in self.required if name not in given]:
            raise TypeError(f'{what} needs "{missing[0]}"')
        return arguments

    def call(self, function: Callable[..., Any], given: Mapping[str, Any]) -> Any:
        if missing := [f'"{name}"' for name in self.required if name not in given]:
            raise TypeError(f"it needs {' and '.join(missing)}")
        args, keywords = [], dict(given)
        for name, parameter in self.named.items():
            is_before_spread = self._spread in given and parameter.kind is Parameter.POSITIONAL_OR_KEYWORD
            if name == self._spread:
                args += keywords.pop(name, ())
            elif parameter.kind is Parameter.POSITIONAL_ONLY or is_before_spread:
                args.append(keywords.pop(name, parameter.default))
        return function(*args, **keywords)


parameters_of = functools.lru_cache(maxsize=1024)(Parameters)
