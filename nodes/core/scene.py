"""Scenes: the roots of the tree."""

import itertools
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, Unpack, overload

from trio.lowlevel import in_trio_run

from nodes.core import lifecycle
from nodes.core.carrying import Carried
from nodes.core.checks import positive
from nodes.core.draw_options import checked_effects
from nodes.core.node import Node, NodeOptions
from nodes.core.properties import adopt_assigned_defaults, class_default
from nodes.core.queries import LazyNode, SceneQueries
from nodes.core.registry import connectable, register
from nodes.core.render_link import RenderLink
from nodes.core.transitions import Transition
from physics import BruteForce, Grid, Layers, Tree, World
from reactor import Completion, Pair, Runtime, pair
from render import Effect, RenderPass

if TYPE_CHECKING:
    from nodes.core.camera.camera import Camera
    from nodes.core.context import GameContext
    from nodes.core.scene_stack import SceneStack

N = TypeVar("N", bound=Node)
DeclaredLayers = Sequence[str] | Mapping[str, Sequence[str]]


class SceneSnapshot:
    """What `scene.snapshot` returns."""


def _gravity(gravity: Pair, name: str) -> Pair:
    pair(gravity, name)
    return gravity


def _layers(layers: DeclaredLayers, name: str) -> DeclaredLayers:
    try:
        Layers().declare(layers)
    except TypeError as error:
        raise TypeError(f"{name} must be the names of layers, or a table of those that each meets: {error}") from None
    return layers


def _effects(effects: list[Effect], name: str) -> list[Effect]:
    listed = checked_effects(effects)
    return effects if isinstance(effects, Sequence) else listed


def _render_pass(render_pass: RenderPass, name: str) -> RenderPass:
    if not isinstance(render_pass, RenderPass):
        raise TypeError(f"{name} is an instance of a RenderPass, with its brackets, not {render_pass!r}")
    return render_pass


@register
class Scene(SceneQueries):
    """A level, a menu or a screen, with a physics world of its own. It runs from `game.play` until `finish`.

    `unit`, `layers` and `world_options` are read as it begins.
    """

    def _gravity_changed_(self) -> None:
        if self._world_ is not None:
            self._world_.gravity = self.gravity

    gravity: Pair = class_default(
        (0, 0),
        check=_gravity,
        changed=_gravity_changed_,
        doc="In pixels a second squared. It can be changed while the scene runs.",
    )
    unit: float = class_default(
        100, check=positive, doc="Pixels in a metre, which scales the physics' tolerances and default masses."
    )
    layers: DeclaredLayers = class_default(
        (),
        check=_layers,
        doc='Its collision layers, besides "default": their names, or a table of the layers that each one meets.',
    )
    effects: Sequence[Effect] = class_default(
        (), check=_effects, doc="Post-processing of its world and all behind it, but not of its overlay."
    )
    render_pass: RenderPass = class_default(RenderPass(), check=_render_pass, doc="How its world is drawn.")
    world_options: ClassVar[Mapping[str, Any]] = {}
    """Further keywords for its `physics.World`, such as `history`, `sleep` or `integrator`."""

    _reserved_ = "world active_camera camera_at"
    _is_scene_ = True
    _game_: "GameContext"
    _runtime_: Runtime
    _making_: "partial[Any] | None" = None  # the call that made it, until it has begun
    _serial_: int  # how many scenes began before it
    _renderer_: RenderLink | None = None  # made when the scene is first drawn
    _covered_: "Scene | None" = None
    _result_: Any = None
    _carried_: Carried | None = None
    _transition_: Transition | None = None  # by which it gives way as it ends
    _is_dialog_: ClassVar[bool] = False
    _is_preview_ = False  # the editor shows it, and its nodes' hooks and scripts never run
    _is_skippable_ = False  # for a dialog's scene: whether it closes by itself while a cutscene is skipped

    def __init__(self, **options: Unpack[NodeOptions]) -> None:
        adopt_assigned_defaults(type(self))
        self._making_ = self._making_ or partial(type(self), **options)
        super().__init__(**options)
        self._members_: dict[str, dict[Node | LazyNode, None]] = {}
        self._lazy_groups_: set[str] = set()  # the groups that may have a `LazyNode` among their members
        self._cameras_: dict[Camera, None] = {}
        self._exempt_: dict[Node, None] = {}  # those that ignore its time scale, and perhaps some that once did
        self._unstarted_: list[Node] = []
        self._waking_ = 0
        self._entries_ = itertools.count(1)
        self._over_ = Completion[Any]()
        if isinstance(self.effects, list | tuple):
            self.effects = list(self.effects)  # its own, so that a change does not reach the class's next scene

    @connectable
    def finish(self, result: object = None) -> None:
        """End the scene, as `destroy` does, and have `game.play` return `result`."""
        if not self._ending_:
            self._result_ = result
            self.destroy()

    def destroy(self) -> None:
        """Cancel its scripts now. It stays whole for their `finally` blocks, and is destroyed at the same instant."""
        if self._scene_ is None:
            super().destroy()
        elif not (self._ending_ or in_trio_run()):
            self._runtime_.loop.enter(partial(Scene.destroy, self))
        elif not self._ending_:
            self._game_._scene_stack.ending(self)
            loop = self._running_loop_.loop
            carried = None if loop.stopped else self._carried_
            lifecycle.stop(self, () if carried is None else carried.within())
            if carried is not None:
                loop.after_clean_up(carried.take_out)
            loop.after_clean_up(super().destroy)
            if self._covered_ is not None:
                Node.resume(self._covered_)
                self._covered_ = None

    @overload
    def group(self, name: str) -> list[Node]: ...
    @overload
    def group(self, name: str, kind: type[N]) -> list[N]: ...
    def group(self, name: str, kind: type[Node] = Node) -> list[Any]:
        """The nodes in a group, or those of them that are a `kind`, in the order in which they joined."""
        if name in self._lazy_groups_:
            self._lazy_groups_.remove(name)
            nodes = [each.node() if isinstance(each, LazyNode) else each for each in list(self._members_.get(name, ()))]
            self._members_[name] = {node: None for node in nodes if name in node._groups_ and node._scene_ is self}
        return [node for node in self._members_.get(name, ()) if isinstance(node, kind)]

    @property
    def active_camera(self) -> "Camera | None":
        """The camera filling the picture that was added or enabled last, or else the first with a viewport."""
        return next(iter(self._shown_cameras_()), None)

    def camera_at(self, point: Pair) -> "Camera | None":
        """The camera that shows a point of the picture."""
        x, y = pair(point, "the point")
        for camera in reversed(self._shown_cameras_()):
            if (box := camera.viewport) is not None and 0 <= x - box[0] < box[2] and 0 <= y - box[1] < box[3]:
                return camera
        return self.active_camera

    def snapshot(self) -> SceneSnapshot:
        """Save its physics, for `rewind`."""
        return self.game._save_physics(self)

    def rewind(self, saved: SceneSnapshot) -> None:
        """Put its dynamic bodies and its joints back as they were, a whole number of ticks ago. Game time goes on.

        Bodies that have entered the scene since are destroyed. Those destroyed since stay gone.
        """
        self.game._restore_physics(self, saved)

    def _begin_(self, game: "GameContext", covered: "Scene | None") -> None:
        loop, stack = game.runtime.loop, game._scene_stack
        checked_effects(self.effects)
        options = {**self.world_options, "broad_phase": _broad_phase(self, stack)}
        world = World(self.gravity, tick_rate=loop.ticks.rate, unit=self.unit, time=loop.now, **options)
        world.layers.declare(self.layers)
        if self._carried_ is not None:
            self._carried_.bring_in()
        subtree = lifecycle.walk(self)
        for node in subtree:
            node._check_entry_(world)
        self._game_, self._loop_, self._world_, self._covered_ = game, loop, world, covered
        self._runtime_ = game.runtime
        stack.began(self)
        self._making_ = None
        if covered is not None:
            Node.pause(covered)
        lifecycle.enter(subtree, self)
        if self._carried_ is not None:
            self._carried_.cut_cameras()
        for listener in stack.listeners:
            listener.scene_entered(self)

    def _skip_(self) -> None:
        """Close a dialog's scene, as the cutscene that is being skipped has no use for it."""

    def _clock_changed_(self) -> None:
        for listener in self._game_._scene_stack.listeners:
            listener.scene_retimed(self)

    def _say_goodbye_(self) -> None:
        if self._scene_ is not None:
            self._game_._scene_stack.ended(self)
        self._over_.complete(self._result_)
        super()._say_goodbye_()

    def _forget_member_(self, group: str, node: Node | LazyNode) -> None:
        members = self._members_.get(group, {})
        members.pop(node, None)
        if not members:
            self._members_.pop(group, None)

    def _shown_cameras_(self) -> "list[Camera]":
        """The cameras that draw on the picture, from back to front."""
        cameras = [camera for camera in self._cameras_ if camera.target is None]
        whole = [camera for camera in cameras if camera.viewport is None]
        return whole[-1:] + [camera for camera in cameras if camera.viewport is not None]

    def _own_state_(self) -> object:
        return self._world_ and self._world_.digest()


def _broad_phase(scene: Scene, stack: "SceneStack") -> Any:
    """One serves one world, while a class's options serve each of its scenes."""
    given = scene.world_options.get("broad_phase")
    if isinstance(given, BruteForce | Grid | Tree):
        return type(given)()
    if isinstance(given, type):
        return given()
    if given is not None and any(other.world_options.get("broad_phase") is given for other in stack.scenes):
        raise ValueError(f"another running scene has this broad_phase: give its class, {type(given).__name__}, instead")
    return given


def carried_into(scene: Scene) -> set[Node]:
    """The nodes of `carry=` that are in a scene, with all below them."""
    return set() if scene._carried_ is None else scene._carried_.within()
