"""The node, of which games are made."""

import math
import weakref
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Never, TypedDict, TypeVar, TypeVarTuple, Unpack, cast, overload

import physics
from nodes.core import lifecycle, paths, subclassing
from nodes.core.affine import Affine, Area, Point, in_area
from nodes.core.appearance import Appearance
from nodes.core.checks import any_text, refuse_keywords
from nodes.core.colors import Color
from nodes.core.construction import Construction, FileKey
from nodes.core.draw_list import DrawList
from nodes.core.draw_options import Blend
from nodes.core.material import Material
from nodes.core.properties import Property, build_table, class_default, is_the_engines
from nodes.core.registry import connectable, register
from nodes.core.slips import check_class
from nodes.core.spatial import Spatial
from nodes.core.time_scale import HitStop, checked_time_scale
from nodes.core.tweens.easing import Ease
from nodes.core.tweens.tween import Tween, start_tween
from physics import World
from reactor import (
    Change,
    Input,
    Pair,
    ScaledClock,
    Script,
    Signal,
    current_owner,
    current_runtime,
    did_you_mean,
    script_names,
    signature_of,
)
from render import ROTATION, SCALE_X, X

if TYPE_CHECKING:
    from nodes.core.context import GameContext
    from nodes.core.scene import Scene

N = TypeVar("N", bound="Node")
Args = TypeVarTuple("Args")


class NodeOptions(TypedDict, total=False):
    """The keywords that every node takes."""

    name: str
    position: Pair
    rotation: float
    scale: Pair | float
    opacity: float
    tint: Color
    flash_amount: float
    flash_color: Color
    z: float
    y_sort: bool
    sort_offset: float
    blend: Blend | None
    material: Material | None
    lit: bool | None
    visibility_layers: Iterable[str] | None
    visible: bool
    enabled: bool
    time_scale: float
    ignore_time_scale: bool
    cosmetic: bool
    groups: Iterable[str]


def _group_names(groups: Iterable[str], name: str) -> tuple[str, ...]:
    return (groups,) if isinstance(groups, str) else tuple(dict.fromkeys(groups))


@register
class Node(Appearance):
    """A place in the tree, and the owner of scripts, signals, connections, tweens and sounds.

    Its constructor takes any of its class's properties as a keyword.
    """

    destroyed = Signal[None](farewell=True)

    _reserved_: ClassVar[str] = (
        "add awake children destroy digest_state game input parent scene start to_local to_world "
        "on_paint queue_repaint local_bounds hit_test"
    )
    """The public methods and read-only properties that the engine calls, so that a subclass must keep their meaning."""
    _properties_: ClassVar[Mapping[str, Property[Any, Any]]] = {}
    _script_names_: ClassVar[tuple[str, ...]] = ()
    _has_behaviour_: ClassVar[bool] = False
    _is_checked_: ClassVar[bool] = True  # for slips, which is done as the first node of a class is made
    _is_drawn_: ClassVar[bool] = False
    _is_overlay_: ClassVar[bool] = False
    _is_body_: ClassVar[bool] = False
    _is_scene_: ClassVar[bool] = False
    _scene_: "Scene | None" = None
    _entry_ = 0  # its place among all that have entered its scene
    _rank_ = _pauses_ = _hit_stops_ = 0
    _active_ = _awoken_ = _started_ = False
    _time_zero_ = 0.0  # while frozen, `time`; otherwise the time on its clock at which `time` was 0
    _own_clock_: ScaledClock | None = None
    _is_retimed_ = False  # whether it has ever had a rate of its own
    _groups_: tuple[str, ...] = ()
    _child_index_: "dict[str, dict[Node, None]] | None" = None  # its children by name, from the first `find` on
    _is_selection_base_: ClassVar[bool] = False
    """Whether the inspector selects this node for a click on a child that is only its picture."""
    _readings_: ClassVar[str] = ""
    """The read-only properties that the inspector shows. Reading them has to change nothing."""
    _construction_: Construction | None = None
    _file_keys_: ClassVar[tuple[FileKey, ...]] = ()

    def _renamed_(self) -> None:
        if self._parent_ is not None:
            self._parent_._child_index_ = None

    def _enabled_changed_(self) -> None:
        self._resync_()
        lifecycle.refresh(self, enabling=self.enabled)

    def _retime_(self) -> None:
        self._is_retimed_ = True
        lifecycle.retime(self)

    def _get_groups_(self) -> tuple[str, ...]:
        return self._groups_

    def _set_groups_(self, groups: tuple[str, ...]) -> None:
        for group in self._groups_:
            if group not in groups:
                Node.remove_from_group(self, group)
        for group in groups:
            Node.add_to_group(self, group)

    name: str = class_default(
        "Node", check=any_text, changed=_renamed_, doc="Its step in a path. The default is the name of its class."
    )
    cosmetic: bool = class_default(
        False, doc="Just for looks: it and all below it stay out of the digest, so frames may change them."
    )
    enabled = Property(
        True,
        changed=_enabled_changed_,
        doc="A disabled node, with all below it, is frozen, invisible and out of the physics world.",
    )
    time_scale = Property(
        1.0,
        check=checked_time_scale,
        changed=_retime_,
        doc="Multiplies the rate of time for it and all below it. 0.5 is slow motion, and 0 stops them.",
    )
    ignore_time_scale = Property(
        False,
        changed=_retime_,
        doc="Whether it keeps real time, whatever the time scales and hit-stops above it and `game.speed` are.",
    )
    groups = Property(
        (), check=_group_names, get=_get_groups_, set=_set_groups_, doc="The names by which `scene.group` finds it."
    )

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        subclassing.refuse_hiding(cls)
        if "name" not in vars(cls):
            cls.name = cls.__name__
        cls._properties_, cls._is_checked_ = build_table(cls), is_the_engines(cls)
        cls._script_names_ = script_names(cls)
        cls._has_behaviour_ = bool(cls._script_names_) or cls.awake is not Node.awake or cls.start is not Node.start
        cls._is_drawn_ = cls.on_paint is not Node.on_paint
        declares_fixed = any(each.fixed and each.owner is cls for each in cls._properties_.values())
        if not is_the_engines(cls) and ("__init__" in vars(cls) or declares_fixed):
            cls.__init__ = subclassing.as_its_own(cls, cls.__init__)  # type: ignore[method-assign]

    def __init__(self, **options: Unpack[NodeOptions]) -> None:
        super().__init__()
        self._children_: dict[Node, None] = {}
        if not self._is_checked_:
            for cls in type(self).__mro__:
                if issubclass(cls, Node) and not cls._is_checked_:
                    cls._is_checked_ = True
                    check_class(cls)
        if (maker := current_owner()) is not None and maker is not self:
            self._construction_ = Construction(weakref.ref(maker))
        for option, value in options.items():
            if option not in self._properties_:
                known = {*self._properties_, *signature_of(type(self)).parameters}
                raise TypeError(f'{type(self).__name__} takes no "{option}"{did_you_mean(option, known)}')
            setattr(self, option, value)

    def __repr__(self) -> str:
        return f"<{'destroyed ' if self._gone_ else ''}{type(self).__name__} {paths.path_of(self)}>"

    # Hooks

    def awake(self) -> None:
        """Called once, when the node first enters a running scene, before any `start` of those that enter with it."""

    def start(self) -> None:
        """Called once, after `awake` and before the scripts, as soon as the node is enabled."""

    def digest_state(self) -> object:
        """Override it to put state of your own, such as a score, in the digest. Its `repr` is what counts."""
        return None

    def on_paint(self, canvas: DrawList) -> None:
        """Override it to draw, in the node's own coordinates. What it draws stays until `queue_repaint`."""

    def local_bounds(self) -> Area | None:
        """Override it with the left, top, right and bottom of what it shows, in its own coordinates."""
        return None

    def hit_test(self, point: Point) -> bool:
        """Whether it covers a point of its own coordinates. The default asks whether that is in `local_bounds`."""
        area = self.local_bounds()
        return area is not None and in_area(area, point)

    # The tree

    @property
    def parent(self) -> "Node | None":
        """A destroyed node remembers its last."""
        return self._parent_

    @property
    def children(self) -> "list[Node]":
        """A copy, in the order they were added."""
        return list(self._children_)

    @property
    def path(self) -> str:
        return paths.path_of(self)

    @property
    def alive(self) -> bool:
        """False once it has been destroyed."""
        return not self._gone_

    def add(self, child: N) -> N:
        """Make `child` the last child, and return it. In a running scene its hooks have run by then."""
        if not isinstance(child, Node):
            hint = f": make one with {child.__name__}()" if isinstance(child, type) else ""
            raise TypeError(f"only a node can be added, not {child!r}{hint}")
        is_left_over = child._ending_ and child._scene_ is not None and child._scene_._ending_
        if is_left_over and not self._ending_ and (self._is_scene_ or self._scene_ is not None):
            advice = "make a new one for each scene, or reparent it into the next before the last one finishes"
            raise RuntimeError(f"{child._describe_()} has been destroyed, and its scene is over: {advice}")
        lifecycle.move(child, self, keep_world=False)
        return child

    def reparent(self, parent: "Node | None", *, keep_world: bool = True) -> None:
        """Move it under `parent`, with its scripts going on. Outside a running scene, it waits as if paused."""
        lifecycle.move(self, parent, keep_world=keep_world)

    @connectable
    def destroy(self) -> None:
        """End it and all below it, now. It is safe anywhere, and any number of times."""
        lifecycle.destroy(self)

    def walk(self) -> "Iterator[Node]":
        """It and all below it, in tree order, as they are at the time of the call."""
        return iter(lifecycle.walk(self))

    @overload
    def find(self, path: str) -> "Node": ...
    @overload
    def find(self, path: str, kind: type[N]) -> N: ...
    def find(self, path: str, kind: "type[Node] | None" = None) -> "Node":
        """The node at a path such as `"Hud/Score"`, `"../Bird"` or `"/Level/Bird"`, checked to be a `kind`."""
        node = paths.follow(self, path)
        if kind is not None and not isinstance(node, kind):
            raise TypeError(f"{paths.path_of(node)} is a {type(node).__name__}, not a {kind.__name__}")
        return node

    def add_to_group(self, group: str) -> None:
        if group not in self._groups_:
            self._groups_ += (group,)
            if self._scene_ is not None and not self._gone_:
                self._scene_._members_.setdefault(group, {})[self] = None

    def remove_from_group(self, group: str) -> None:
        self._groups_ = tuple(other for other in self._groups_ if other != group)
        if self._scene_ is not None:
            self._scene_._forget_member_(group, self)

    # Its surroundings

    @property
    def scene(self) -> "Scene":
        if self._scene_ is None:
            raise RuntimeError(
                f"{self._describe_()} is not in a running scene: it has yet to enter one, or has left it"
            )
        return self._scene_

    @property
    def game(self) -> "GameContext":
        if (scene := self._scene_) is not None:
            game = scene._game_
            if game._runtime is not scene._runtime_ and current_runtime() is None and not scene._gone_:
                scene._runtime_.adapter.activate()  # plain code is reading a node of one of several sessions
            return game
        if (runtime := current_runtime()) is None:
            raise RuntimeError(f"no game is running yet for {self._describe_()}: do this in start() or in a script")
        return cast("GameContext", runtime.game)

    @property
    def input(self) -> Input:
        return self.game.input

    # Time

    @property
    def time(self) -> float:
        """The seconds that it has spent in a running scene, neither paused nor disabled, at its own rate of time."""
        return self._time_zero_ if self._frozen_ else self._clock_.now - self._time_zero_  # type: ignore[union-attr]

    _time_ = time  # for where a subclass may have a `time` of its own

    @property
    def paused(self) -> bool:
        """Whether it, or a node above it, is paused."""
        return any(node._pauses_ for node in lifecycle.lineage(self))

    @connectable
    def pause(self) -> None:
        """Freeze it and all below it: scripts, timers, animations, bodies, sounds and `time`. Pauses nest."""
        self._pauses_ += 1
        lifecycle.refresh(self)

    @connectable
    def resume(self) -> None:
        """Undo one `pause`, if there is one."""
        self._pauses_ = max(0, self._pauses_ - 1)
        lifecycle.refresh(self)

    @connectable
    def hit_stop(self, seconds: float) -> HitStop:
        """Stop its time, and that of all below it, for so many real seconds. Of several, the last to end counts."""
        return HitStop(self, seconds)

    def spawn(self, function: Callable[[*Args], Awaitable[object]], *args: *Args, **keywords: Never) -> Script:
        """Start `function(*args)` as one more script of this node. For keywords, use `functools.partial`."""
        refuse_keywords("spawn", function, keywords)
        return Script(self, function, *args)

    def tween(self, path: str, *, to: float | Iterable[float], seconds: float, ease: Ease = "linear") -> Tween:
        """Start to move a property, such as `"opacity"` or `"position.x"`. It replaces any tween of the same."""
        return start_tween(self, self, path, to, seconds, ease)

    # For the engine's own subclasses

    def _describe_(self) -> str:
        return paths.path_of(self)

    def _arguments_(self) -> dict[str, Any]:
        """The constructor's arguments besides properties, for a type that is made too often to note each call."""
        return {}

    def _belongs_in_file_(self) -> bool:
        """False for a node that is over, such as a broken joint, which `save_scene` leaves out."""
        return True

    def _check_entry_(self, world: World) -> None:
        """Raise if it cannot enter the scene that has `world`, say for a bad file. Nothing has been changed yet."""

    def _file_changed_(self, change: Change) -> Iterable[Callable[[], None]] | None:
        """`--watch` has swapped a file: drop what was made from it, or raise if the new version is spoilt.

        A node that can take in a data file's new content returns the steps that do so. Those run if the swap is kept.
        """
        return None

    def _language_changed_(self) -> None:
        """The game has another language or other translations, and any node that is drawn may show a text."""
        if self._is_drawn_:
            self.queue_repaint()

    def _change_scene_(self, scene: "Scene | None") -> None:
        if self._scene_ is not None:
            self._leave_()
        self._scene_ = scene
        if scene is not None:
            self._loop_ = scene._loop_
            self._entry_ = next(scene._entries_)
            for group in self._groups_:
                scene._members_.setdefault(group, {})[self] = None

    def _leave_(self) -> None:
        """Called as the node leaves its scene. A destroyed scene keeps its groups, as it keeps its children."""
        if self._scene_ is not None and not self._scene_._gone_:
            for group in self._groups_:
                self._scene_._forget_member_(group, self)

    def _detach_(self) -> None:
        """Called before the node, or a node above it, is moved or destroyed."""
        if self._scene_ is not None and self._scene_._renderer_ is not None:
            self._scene_._renderer_.forget(self)

    def _attach_(self) -> None:
        """Called once the node has a new place in a tree, and the nodes above it are up to date."""
        if self._is_drawn_ and self._scene_ is not None and self._scene_._renderer_ is not None:
            self._scene_._renderer_.unpainted[self] = None

    def _activity_changed_(self) -> None:
        """Called when the node may have been paused, resumed, disabled or enabled."""

    def _clock_changed_(self) -> None:
        """Called when the node has been put on another clock."""

    def _pace_changed_(self) -> None:
        """Called when the node's rate of time may have changed against that of its scene."""

    def _say_goodbye_(self) -> None:
        """Called once the node has been destroyed, before its signals close."""
        if self._belongings_ and (signal := vars(self).get("destroyed")) is not None:
            signal.emit()

    def _keep_world_(self, world: Affine) -> None:
        parent, values = self._parent_at_(None), self._values_at_(None)
        wanted = parent.values_of(world)
        # Where the old numbers still serve they stay, with their whole turns, their mirroring and their tweens.
        kept = parent.child(values)
        if not all(math.isclose(a, b, abs_tol=1e-12) for a, b in zip(kept[:4], world[:4], strict=True)):
            self._write_(ROTATION, wanted[ROTATION:SCALE_X])
            self._write_(SCALE_X, wanted[SCALE_X:])
        if math.dist(kept[4:], world[4:]) > 1e-9:
            Spatial._write_(self, X, wanted[:ROTATION])

    def _collision_shape_(self) -> physics.Shape | None:
        """The shape by which the inspector picks and outlines the node, in place of its `local_bounds`."""
        return None

    def _joined_to_(self) -> "Iterable[Node]":
        """A body's joints, or a joint's bodies. A drag in the inspector moves them along."""
        return ()

    def _bodies_in_queries_(self) -> Iterable[physics.Body]:
        """The bodies of the world that a query leaves out if it ignores this node."""
        return ()

    def _source_(self) -> tuple[int, bool]:
        """The physics slot from which the renderer reads the position, or -1, and whether it reads the angle too."""
        return -1, False

    def _own_state_(self) -> object:
        """What this kind of node adds to the digest."""
        return None


Node._properties_ = build_table(Node)
