"""Working out what annotations mean: aliases, type variables and subclasses."""

from collections.abc import Iterator
from typing import Any, Final, NewType, NotRequired, Required, TypeVar, get_args, get_origin, get_type_hints

from reactor.annotations import annotations_of
from reactor.saves.codecs.codec import CodecError, class_name


def unwrapped(annotation: Any) -> Any:
    """The annotation without the aliases and qualifiers that do not change which values fit it."""
    while True:
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin in (Final, Required, NotRequired):
            annotation = arguments[0]
        elif isinstance(annotation, NewType):
            annotation = annotation.__supertype__
        elif isinstance(annotation, TypeVar):
            annotation = annotation.__bound__ or Any
        elif type(alias := origin or annotation).__name__ == "TypeAliasType":  # Python 3.12's, or a backport
            annotation = _substituted(alias.__value__, dict(zip(alias.__type_params__, arguments, strict=False)))
        else:
            return Any if annotation is Final else type(None) if annotation is None else annotation


def field_annotations(cls: type, arguments: tuple[Any, ...]) -> dict[str, Any]:
    """The annotations of `cls[arguments]`, inherited ones too, with the type variables filled in."""
    try:
        annotations = get_type_hints(cls, include_extras=True)
    except (NameError, TypeError, AttributeError) as error:
        raise CodecError(f"The annotations of `{class_name(cls)}` cannot be read: {error}") from None
    scopes = {cls: dict(zip(getattr(cls, "__parameters__", ()), arguments, strict=False))}
    owners: dict[str, type] = {}
    for owner in cls.__mro__:
        owners = dict.fromkeys(annotations_of(owner), owner) | owners
        for base in vars(owner).get("__orig_bases__", ()):
            given = [_substituted(argument, scopes.get(owner, {})) for argument in get_args(base)]
            origin = get_origin(base)
            scopes.setdefault(origin, dict(zip(getattr(origin, "__parameters__", ()), given, strict=False)))
    return {name: _substituted(hint, scopes.get(owners.get(name, cls), {})) for name, hint in annotations.items()}


def _substituted(annotation: Any, scope: dict[Any, Any]) -> Any:
    if isinstance(annotation, TypeVar):
        return scope.get(annotation, annotation)
    if scope and get_origin(annotation) and (variables := getattr(annotation, "__parameters__", ())):
        return annotation[tuple(scope.get(variable, variable) for variable in variables)]
    return annotation


def subclasses_of(cls: type) -> list[type]:
    """All that are defined by now. Of a class that was made twice, as `slots=True` does, only the later one counts."""
    return list({(each.__module__, each.__qualname__): each for each in _descendants(cls)}.values())


def _descendants(cls: type) -> Iterator[type]:
    children: list[type] = type.__subclasses__(cls)
    for child in children:
        yield child
        yield from _descendants(child)
