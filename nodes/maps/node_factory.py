"""Making the game's own nodes of a map's objects and tiles."""

import functools
import inspect
import keyword
from collections.abc import Callable, Iterable, Mapping
from typing import Any, cast

from nodes.core.node import Node
from nodes.maps.objects import MapObject
from reactor import AssetError, did_you_mean, signature_of

Builder = Callable[[MapObject], Node | None]
Classes = Mapping[str, type[Node] | Builder] | Iterable[type[Node]]

_NAMED = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)


class NodeFactory:
    def __init__(self, classes: Classes, build: Builder | None, source: str) -> None:
        if not isinstance(classes, Mapping):
            kinds = [classes] if isinstance(classes, type | str) else list(classes)
            if not all(isinstance(kind, type) and issubclass(kind, Node) for kind in kinds):
                raise TypeError(f'classes must be like [Coin, Door] or {{"coin": Coin}}, not {classes!r}')
            classes = {kind.__name__: kind for kind in kinds}
        for name, maker in classes.items():
            if not callable(maker):
                raise TypeError(f'"{name}" needs a node class or a function, not {maker!r}')
        self._makers = {name.casefold(): maker for name, maker in classes.items()} | dict(classes)
        self._build = build
        self._source = source

    def wants(self, class_name: str) -> bool:
        """Whether the cells that hold a tile of this class are to be offered."""
        return bool(class_name) and (self._build is not None or self._maker(class_name) is not None)

    def make(self, source: MapObject) -> Node | None:
        """The node for an object, placed as it is, or None to leave it to the map."""
        if (maker := self._maker(source.class_name) or self._build) is None:
            return None
        what = f"cell {source.cell}" if source.cell is not None else f"object {source.id}"
        place = f'{self._source}, layer "{source.layer.name}", {what}'
        if isinstance(maker, type):
            call = functools.partial(maker, **_arguments(maker, source, place))
        else:
            call = functools.partial(cast(Any, maker), source)
        try:
            node: Node | None = call()
        except Exception as error:
            error.add_note(f"while making the node for {place}")
            raise
        if node is not None:
            if not isinstance(node, Node):
                raise TypeError(f"a builder returns a node or None, but gave {node!r} for {place}")
            _place(node, source)
        return node

    def _maker(self, class_name: str) -> type[Node] | Builder | None:
        return self._makers.get(class_name) or self._makers.get(class_name.casefold())


def _arguments(kind: type, source: MapObject, place: str) -> dict[str, Any]:
    """A constructor's arguments: the object for `source`, and for each other parameter the property of its name."""
    given = {name + "_" * keyword.iskeyword(name): value for name, value in source.properties.items()}
    given["source"] = source
    parameters = [each for each in signature_of(kind).parameters.values() if each.kind in _NAMED]
    for parameter in parameters:
        if parameter.name not in given and parameter.default is parameter.empty:
            hint = did_you_mean(parameter.name, source.properties)
            raise AssetError(f'{place}: {kind.__name__} needs the property "{parameter.name}", which it lacks{hint}')
    return {parameter.name: given[parameter.name] for parameter in parameters if parameter.name in given}


def _place(node: Node, source: MapObject) -> None:
    """Give a node its object's place, name and look, except what the node's own code has set."""
    source.node = node
    if not node.x and not node.y:
        node.position = source.center
    if source.rotation and not node.rotation:
        node.rotation = source.rotation
    if source.tile is not None and not node.sort_offset:
        node.sort_offset = source.bounds[3] / 2
    if source.name and "name" not in vars(node):
        node.name = source.name
    if not source.visible:
        node.visible = False
    if source.opacity != 1:
        node.opacity *= source.opacity
