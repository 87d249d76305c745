"""A node class declares each of its properties once. Constructors, tweens, scene files and tools read that table."""

import builtins
import functools
import inspect
import operator
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Generic, Literal, Self, TypeVar, cast, get_args, overload

from nodes.core import claims
from nodes.core.checks import Check, check_for, flag, given_type, kept_type
from reactor import annotations_of, current_owner, did_you_mean, hints_of, signature_of

Given = TypeVar("Given")
Kept = TypeVar("Kept")
T = TypeVar("T")
EditorHint = Literal["angle", "radius", "size", "points"]

NO_DEFAULT: Any = type("NoDefault", (), dict.fromkeys(("__repr__", "__reduce__"), lambda _: "NO_DEFAULT"))()
MAKE_ANEW = "make a new one"  # the usual advice of a fixed property
_SCALARS = frozenset((bool, int, float, str))


class Property(property, Generic[Given, Kept]):
    """Declares an attribute of a node class: `width = Property(4.0, check=positive, changed=Node.queue_repaint)`.

    The constructor takes it as a keyword, a write checks it and stops its tween, and clips, scene files and the
    inspector know it.
    """

    steps = False
    """Whether a clip holds it from key to key, unless a key has an ease of its own."""
    limited_by: str | None = None
    """The name of another property on which `admit` depends. A clip that animates both cannot ask in advance."""
    hint: EditorHint | None = None
    """What `edited_as` has declared."""

    @overload
    def __init__(
        self: "Property[Given, Kept]",
        default: Any = ...,
        *,
        check: Callable[[Given, str], Kept],
        changed: Callable[[Any], object] | None = None,
        doc: str = "",
        get: None = None,
        set: None = None,
        saved: bool | Callable[[Any], object] = True,
        fixed: str | None = None,
    ) -> None: ...
    @overload
    def __init__(
        self: "Property[Given, Kept]",
        default: Any = ...,
        *,
        check: Callable[[Given, str], Any],
        changed: Callable[[Any], object] | None = None,
        doc: str = "",
        get: Callable[[Any], Kept],
        set: Callable[[Any, Any], object] | None = None,
        saved: bool | Callable[[Any], object] = True,
        fixed: str | None = None,
    ) -> None: ...
    @overload
    def __init__(
        self: "Property[Given, Kept]",
        default: Any = ...,
        *,
        changed: Callable[[Any], object] | None = None,
        doc: str = "",
        get: Callable[[Any], Kept],
        set: Callable[[Any, Given], object] | None = None,
        saved: bool | Callable[[Any], object] = True,
        fixed: str | None = None,
    ) -> None: ...
    @overload
    def __init__(
        self: "Property[T, T]",
        default: T = ...,
        *,
        changed: Callable[[Any], object] | None = None,
        doc: str = "",
        saved: bool | Callable[[Any], object] = True,
        fixed: str | None = None,
    ) -> None: ...
    def __init__(
        self,
        default: Any = NO_DEFAULT,
        *,
        check: Check | None = None,
        changed: Callable[[Any], object] | None = None,
        doc: str = "",
        get: Callable[[Any], Any] | None = None,
        set: Callable[[Any, Any], object] | None = None,
        saved: bool | Callable[[Any], object] = True,
        fixed: str | None = None,
    ) -> None:
        """
        `default`: its value until it is set. Without one, the constructor has to set it.
        `check`: takes a value and the property's name, and returns what to keep or raises. The annotation of its
        first parameter is the property's type. Without one, a number, a bool or a text has to stay what `default` is.
        `changed`: a method of the node, or a function of it, that is called after each write of another value.
        `get`, `set`: read and write a value that is kept elsewhere. `set` is given the checked value.
        `saved`: false leaves it out of the scene files that are written. A function gives the value to write instead.
        `fixed`: only the constructor may set it. The text says what to do instead, as in "make a new one".
        """
        if (set is not None and get is None) or (get is not None and set is None and fixed is None):
            raise TypeError("a property that is kept elsewhere takes both `get` and `set`")
        if isinstance(default, list | dict | builtins.set):
            raise TypeError(f"all nodes would share the default {default!r}: give a tuple, or set it in __init__")
        self.default: Any = default
        self.doc: str = doc
        self.saved: bool | Callable[[Any], object] = saved
        self.fixed: str | None = fixed
        self._check: Check | None = check or (check_for(default) if get is None else None)
        self._changed: Callable[[Any], object] | None = changed
        self._resolve: Callable[[Any], object] | None = None
        self._get: Callable[[Any], Any] | None = get
        self._set: Callable[[Any, Any], object] | None = set

    def __set_name__(self, owner: type, name: str) -> None:
        self.owner = self._holder = owner
        self.name = name
        self._storage = f"_{name}_value_"
        method = getattr(self._changed, "__name__", "")
        if self._changed is not None and getattr(owner, method, None) is self._changed:
            self._changed = operator.methodcaller(method)  # so that a subclass's override is called
        if self._get is None and self.default is not NO_DEFAULT:
            self.default = self._checked_default()
            setattr(owner, self._storage, self.default)
        self._bind()

    def _bind(self) -> None:
        property.__init__(self, self._get or operator.attrgetter(self._storage), self._make_setter())
        self.__doc__ = self.doc

    def __reduce__(self) -> tuple[Any, ...]:
        """A class that cannot be imported, such as a notebook's, is sent to other processes with its declarations."""
        if self._holder.__module__ != "__main__" and "<locals>" not in self._holder.__qualname__:
            return inspect.getattr_static, (self._holder, self.name)
        return type(self).__new__, (type(self),), vars(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._bind()

    def _checked_default(self) -> Any:
        """A check that only raises, or that says yes or no, would replace every value with its answer."""
        kept = self.check(self.default)
        is_answer = (kept is None or type(kept) is bool) and type(kept) is not type(self.default)
        if is_answer and self.kept_type in (Any, None, type(None)):
            raise TypeError(
                f'the check of "{self.name}" turned {self.default!r} into {kept}: '
                "a check returns the value to keep, and raises for a bad one"
            )
        return kept

    if TYPE_CHECKING:  # At run time these are `property`'s own, which are written in C.

        @overload
        def __get__(self, node: None, owner: type | None = None, /) -> Self: ...
        @overload
        def __get__(self, node: object, owner: type | None = None, /) -> Kept: ...
        def __get__(self, node: object, owner: type | None = None, /) -> Any: ...
        def __set__(self, node: object, value: Given, /) -> None: ...

    def getter(self, fget: Callable[[Any], Any], /) -> property:
        return property(fget, self.fset, None, self.doc)

    def setter(self, fset: Callable[[Any, Any], None], /) -> property:
        return property(self.fget, fset, None, self.doc)

    def with_getter(self, get: Callable[[Any], Kept]) -> Self:
        """The same declaration for a subclass, which has a quicker way to read the value."""
        return self._copy(_get=get)

    def saved_as(self, value_to_save: Callable[[Any], object]) -> Self:
        """The same declaration for a subclass, for which a scene file has to hold another value than a read gives."""
        return self._copy(saved=value_to_save)

    def resolved_by(self, resolve: Callable[[Any], object]) -> Self:
        """The same declaration, for a property in which None or a name stands for another value, such as a theme's."""
        return self._copy(_resolve=resolve)

    def edited_as(self, hint: EditorHint) -> Self:
        """The same declaration, with what its value means to the inspector and the editor.

        An "angle" is shown in degrees. A "radius", a "size" and "points" get handles.
        """
        if hint not in (hints := get_args(EditorHint)):
            raise ValueError(f'a property is edited as {", ".join(hints)}: not "{hint}"{did_you_mean(hint, hints)}')
        declared = self._copy() if hasattr(self, "owner") else self  # a base class keeps its own as it is
        declared.hint = hint
        return declared

    def in_effect(self, node: object) -> Any:
        """The value from which a tween starts."""
        value = getattr(node, self.name)
        return self._resolve(node) if self._resolve and (value is None or isinstance(value, str)) else value

    def _copy(self, **changes: Any) -> Self:
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self), **changes)
        return twin

    def check(self, value: Given, what: str | None = None) -> Any:
        """Return the value as the property would keep it, or raise as a write would. `what` names it in the error."""
        return value if self._check is None else self._check(value, what or self.name)

    def admit(self, node: Any, value: Any, what: str) -> None:
        """Raise now for a value that a tween or a clip would fail to write to the node later."""
        self.check(value, what)

    @functools.cached_property
    def given_type(self) -> Any:
        """The annotation of what a write takes."""
        if self._check is not None:
            return given_type(self._check)
        written = [] if self._set is None else [kind for key, kind in hints_of(self._set).items() if key != "return"]
        if written or self._get is not None:
            return written[-1] if written else self.kept_type
        return Any if self.default is None or self.default is NO_DEFAULT else type(self.default)

    @functools.cached_property
    def kept_type(self) -> Any:
        """The annotation of what a read gives."""
        if self._get is not None:
            return hints_of(self._get).get("return", Any)
        return self.given_type if self._check is None else kept_type(self._check)

    def value_to_save(self, node: object) -> Any:
        return self.saved(node) if callable(self.saved) else getattr(node, self.name)

    def _make_setter(self) -> Callable[[Any, Any], None]:
        if self.fixed is not None:
            return self._set_once
        name, storage, check, changed, held = self.name, self._storage, self._check, self._changed, claims.held
        write = self._set or getattr(self, "_write", None)  # a subclass defines that to do more than store the value
        unchecked = bool if check is flag else None  # a value of this type needs no call

        def set_value(node: Any, value: Any) -> None:
            if check is not None and type(value) is not unchecked:
                value = check(value, name)
            if write is not None:
                claims.write(node, name, write, value) if held else write(node, value)
            else:
                if held:
                    claims.take_over(node, name)
                old = getattr(node, storage, NO_DEFAULT)
                setattr(node, storage, value)
                if changed is None or (old == value if type(old) is type(value) in _SCALARS else _is_same(old, value)):
                    return
            if changed is not None:
                changed(node)

        return set_value

    def _set_once(self, node: Any, value: Any) -> None:
        # The engine's constructors set each of their fixed properties. A game's may leave one at its default.
        is_being_made = is_the_engines(self.owner) or (node._loop_ is None and current_owner() is node)
        if self._get is not None or self._storage in vars(node) or not is_being_made:
            kind = type(node).__name__
            raise AttributeError(
                f'"{self.name}" cannot be changed once a {kind} has been made: {self.fixed}. '
                f"For an attribute of your own by that name, declare `{self.name}: ...` in the body of a subclass."
            )
        setattr(node, self._storage, self.check(value))


class HotProperty(Property[Given, Kept]):
    """One that is written so often that its `set` checks the value and stops tweens itself, to save two calls."""

    def _make_setter(self) -> Callable[[Any, Any], None]:
        return cast("Callable[[Any, Any], None]", self._set)


class ClassDefault(Property[Given, Kept]):
    """A property whose default a subclass replaces with a class attribute, as in `gravity = (0, 600)`."""

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        setattr(owner, self._storage, NO_DEFAULT)  # the default is the declaration's, so `super()` finds the base's

    def __get__(self, node: Any, owner: type | None = None, /) -> Any:
        return self.default if node is None or (value := getattr(node, self._storage)) is NO_DEFAULT else value

    def for_subclass(self, subclass: type, default: object) -> None:
        """Take the place of the plain value in the subclass's body."""
        own = self._copy(default=default)
        setattr(subclass, self.name, own)
        own.__set_name__(subclass, self.name)
        own.owner = self.owner


def class_default(default: object, **options: Any) -> Any:
    """Declare a `ClassDefault`. To a type checker it is a plain attribute, which a subclass may assign."""
    return ClassDefault(default, **options)


def adopt_assigned_defaults(cls: type) -> None:
    """Make a default of each plain value that has replaced a `ClassDefault` since, as in `Level.gravity = (0, 9)`."""
    for base in cls.__mro__:
        for name, declared in vars(base).get("_properties_", {}).items():
            if isinstance(declared, ClassDefault) and not hasattr(member := vars(base).get(name, declared), "__get__"):
                declared.for_subclass(base, member)


def properties_of(cls: type) -> Mapping[str, Property[Any, Any]]:
    """The properties that a node class declares or inherits, by name, those of its bases first."""
    table: Mapping[str, Property[Any, Any]] = getattr(cls, "_properties_", {})
    return table


def build_table(cls: type) -> dict[str, Property[Any, Any]]:
    """Collect a new class's properties, and settle the names that its body gives another meaning."""
    table: dict[str, Property[Any, Any]] = {}
    members: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        members |= vars(base).copy()
        table |= {name: member for name, member in vars(base).items() if isinstance(member, Property)}
    for name, declared in list(table.items()):
        if (member := members[name]) is declared:
            if declared.fixed is not None and _has_own_use_for(cls, declared):
                setattr(cls, name, OwnAttribute(declared))
                del table[name]
        elif isinstance(declared, ClassDefault) and not hasattr(member, "__get__"):
            declared.for_subclass(cls, member)
            table[name] = vars(cls)[name]
        elif not hasattr(member, "__set__") or declared.fixed is not None:
            del table[name]
    return table


def _has_own_use_for(cls: type, declared: Property[Any, Any]) -> bool:
    """Whether a game's subclass declares the name of a fixed property: in its body, or as a constructor's parameter."""
    if cls is declared.owner or is_the_engines(cls):
        return False
    constructor = inspect.unwrap(vars(cls).get("__init__", object.__init__))
    takes_it = inspect.isfunction(constructor) and declared.name in signature_of(constructor).parameters
    return takes_it or any(declared.name in annotations_of(base) for base in cls.__mro__ if not is_the_engines(base))


def is_the_engines(cls: type) -> bool:
    return cls.__module__.startswith(("nodes.", "physics.", "render.", "reactor."))


class OwnAttribute:
    """Stands before a fixed property. It has no `__set__`, so a write makes a plain attribute of the instance."""

    def __init__(self, fixed: property) -> None:
        self._fixed = fixed

    def __get__(self, node: object, owner: type | None = None) -> Any:
        return self if node is None else self._fixed.__get__(node, owner)


def _is_same(old: object, new: object) -> bool:
    """A list or an array is never the same, since it may have been changed in place."""
    try:
        return hash(old) == hash(new) and old == new
    except TypeError:
        return False
