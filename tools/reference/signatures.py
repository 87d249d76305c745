"""How a function or an attribute is written in the reference."""

import ast
import re

import griffe
from griffe import ParameterKind

from tools.reference.surface import INTERNAL

_STARS = {ParameterKind.var_positional: "*", ParameterKind.var_keyword: "**"}
_SPECIAL = {"__call__", "__getitem__", "__setitem__", "__contains__", "__iter__", "__len__"}


def is_public(name: str, within: griffe.Object | None) -> bool:
    internal = INTERNAL.get(within.name, "").split() if within else []
    return name not in internal and (not name.startswith("_") or name in _SPECIAL)


def class_named(name: griffe.Expr | str | None, user: griffe.Object) -> griffe.Class | None:
    """The engine's class that a name in `user` stands for."""
    if not isinstance(name, griffe.ExprName | griffe.ExprAttribute):
        return None
    try:
        found = user.modules_collection[name.canonical_path]
    except KeyError:  # a built-in, or another library's
        return None
    found = found.final_target if found.is_alias else found
    return found if isinstance(found, griffe.Class) else None


def call(function: griffe.Function, name: str | None = None) -> str:
    parts: list[str] = []
    starred = False
    is_bound = isinstance(function.parent, griffe.Class) and "staticmethod" not in function.labels
    for parameter in list(function.parameters)[is_bound:]:
        if not is_public(parameter.name, function.parent):
            continue
        if parameter.kind is ParameterKind.keyword_only and not starred:
            parts.append("*")
        starred |= parameter.kind in (ParameterKind.keyword_only, ParameterKind.var_positional)
        stars = _STARS.get(parameter.kind, "") if parameter.kind else ""
        default = None if stars else parameter.default
        parts.append(stars + _declared(parameter.name, parameter.annotation, default))
    result = "" if str(function.returns) == "None" else f" -> {_type(function.returns)}"
    return f"{'async ' * ('async' in function.labels)}{name or function.name}({', '.join(parts)}){result}"


def attribute(member: griffe.Attribute) -> str:
    """An attribute with its type, and with its value if the class states a literal one."""
    kind, value = member.annotation, member.value
    if kind is None and isinstance(value, griffe.ExprCall):
        maker = value.function
        if isinstance(maker, griffe.ExprSubscript) or class_named(maker, member):
            kind = maker
    stated = "class-attribute" in member.labels and _is_literal(str(value))
    return _declared(member.name, kind, value if stated else None)


def alias(member: griffe.Attribute) -> str:
    """A module's constant by its name, and a type's alias with what it stands for."""
    return attribute(member) if member.name.isupper() else f"{member.name} = {member.value}"


def _declared(name: str, kind: object, default: object) -> str:
    typed = f"{name}: {_type(kind)}" if kind and _type(kind) != "Final" else name
    return typed if default is None else f"{typed} = {_type(default)}"


def _type(kind: object) -> str:
    text = re.sub(r"^(?:Unpack|ClassVar|Final)\[(.*)\]$", r"\1", str(kind))
    return text.replace("MappingProxyType({})", "{}").replace("'", '"')


def _is_literal(text: str) -> bool:
    try:
        ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return False
    return True
