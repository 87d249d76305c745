"""Scenes: the roots of the tree."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, Unpack, cast, overload

from nodes.bodies.contact import RayHit
from nodes.tree import lifecycle
from nodes.tree.node import Node, NodeOptions
from physics import World
from reactor import Completion, Pair, Vector
from render import View

if TYPE_CHECKING:
    from nodes.bodies.body import Body
    from nodes.drawing.camera import Camera
    from nodes.drawing.painter import Painter
    from nodes.game import Game

N = TypeVar("N", bound=Node)


class Scene(Node):
    """A level, a menu or a screen, with a physics world of its own. It runs from `game.play` until `finish`."""

    gravity: Pair = (0, 0)
    """In pixels a second squared. It can be changed while the scene runs."""
    unit: float = 100
    """Pixels in a metre, which scales the physics' tolerances and default masses."""
    layers: Sequence[str] = ()
    """The names of its collision layers, besides "default"."""

    _is_scene_ = True
    _game_: "Game"
    _world_: World | None = None
    _easel_: "Painter | None" = None  # made when the scene is first drawn
    _covered_: "Scene | None" = None
    _result_: Any = None

    def __init__(self, **options: Unpack[NodeOptions]) -> None:
        super().__init__(**options)
        self._members_: dict[str, dict[Node, None]] = {}
        self._cameras_: dict[Camera, None] = {}
        self._unstarted_: list[Node] = []
        self._waking_ = 0
        self._over_ = Completion[Any]()

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "gravity" and self._world_ is not None:
            self._world_.gravity = value
        super().__setattr__(name, value)

    def finish(self, result: object = None) -> None:
        """Destroy the scene, and have `game.play` return `result`."""
        if not self._gone_:
            self._result_ = result
            self.destroy()

    def destroy(self) -> None:
        if not self._gone_ and self._scene_ is not None:
            self._game_._scene_ending(self)
        super().destroy()

    @overload
    def group(self, name: str) -> list[Node]: ...
    @overload
    def group(self, name: str, kind: type[N]) -> list[N]: ...
    def group(self, name: str, kind: type[Node] = Node) -> list[Any]:
        """The nodes in a group, or those of them that are a `kind`, in the order in which they joined."""
        return [node for node in self._members_.get(name, ()) if isinstance(node, kind)]

    @property
    def active_camera(self) -> "Camera | None":
        """The camera that was added or enabled last."""
        return next(reversed(self._cameras_), None)

    @property
    def world(self) -> World:
        """Its physics world, for the collision matrix and for queries. The loop advances it."""
        return cast(World, self.scene._world_)

    def raycast(
        self,
        start: Pair,
        end: Pair,
        *,
        layers: Iterable[str] | None = None,
        triggers: bool = False,
        ignore: "Body | None" = None,
    ) -> RayHit | None:
        """The first body on the way from `start` to `end`, which are points of the world."""
        left_out = ignore._body_ if ignore is not None and ignore._scene_ is self else None
        hit = self.world.raycast(start, end, layers=layers, triggers=triggers, ignore=left_out)
        return None if hit is None else RayHit(cast("Body", hit.body.user), Vector(*hit.point), Vector(*hit.normal))

    def _begin_(self, game: "Game", covered: "Scene | None") -> None:
        loop = game._running.loop
        world = World(self.gravity, tick_rate=loop.ticks.rate, unit=self.unit, time=loop.now)
        world.layers.add(*([self.layers] if isinstance(self.layers, str) else self.layers))
        subtree = list(lifecycle.walk(self))
        for node in subtree:
            node._check_entry_(world)
        self._game_, self._loop_, self._world_, self._covered_ = game, loop, world, covered
        game._scene_began(self)
        if covered is not None:
            Node.pause(covered)
        lifecycle.enter(subtree, self)

    def _say_goodbye_(self) -> None:
        if self._scene_ is not None:
            self._game_._scene_ended(self)
        self._over_.complete(self._result_)
        if self._covered_ is not None:
            Node.resume(self._covered_)
            self._covered_ = None
        super()._say_goodbye_()

    def _forget_member_(self, group: str, node: Node) -> None:
        members = self._members_.get(group, {})
        members.pop(node, None)
        if not members:
            self._members_.pop(group, None)

    def _view_(self) -> View:
        size = self._game_.size
        return View.plain(size) if (camera := self.active_camera) is None else camera._view_(size)

    def _own_state_(self) -> object:
        return self._world_ and self._world_.digest()
