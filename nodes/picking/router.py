"""The way of the pointer and of fingers to widgets, sprites and bodies."""

from typing import Any

from nodes.core.context import GameContext
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.scene_stack import SceneStack
from nodes.core.state import scene_of
from nodes.picking.hit_tester import HitTester
from nodes.picking.sightings import front_scene
from nodes.picking.targets import BlockingTargets, Presser, WorldTargets
from reactor import (
    EVERYONE,
    NOBODY,
    POINTER_ONLY,
    Audience,
    Connection,
    Finger,
    InputEvent,
    PointerMove,
    Press,
    Release,
    Scroll,
    TouchDown,
    TouchEvent,
    TouchMove,
    Vector,
)

BUTTONS = ("mouse.left", "mouse.right", "mouse.middle")


class PointerRouter:
    """Decides which nodes have the pointer. It is a service of the run.

    Blocking targets come first, and get their events from an input filter, through `intercept`. World targets get what
    the game hears. A world target below a blocking one, or in a dialog, gets its events from the filter too.

    One finger works the pointer, and so comes as a mouse. Each other finger presses and captures, but never hovers.
    """

    def __init__(self, game: GameContext) -> None:
        self._game, self._pointer = game, game.input.pointer
        self._world: WorldTargets[Any] | None = None
        self._scope: Node | None = None
        """The blocking target or the dialog's scene that has the pointer. Only nodes below it are picked."""
        self._intercepted: set[str] = set()
        """The buttons whose presses went to world targets from the filter."""
        self._finger_scopes: dict[Finger, Node | None] = {}
        """As `_scope`, for each finger that has pressed among the world targets. None is for all of them."""
        self._routed: tuple[PointerMove, Audience] | None = None
        """The last move, and who was to get it. If the pointer has another audience, another filter took the move."""
        self._stale: BlockingTargets[Any] | None = None
        self._ticking: Connection | None = None

    def serve(self, world: WorldTargets[Any]) -> None:
        """Begin to give world targets what the game hears."""
        self._world, keys, owner = world, self._game.input, self._game.runtime.owner
        self._pointer.moved.connect(self._hover_world, owner=owner)
        keys.pressed.connect(self._press_world, owner=owner)
        keys.released.connect(self._release_world, owner=owner)
        keys.touch.began.connect(self._touch_world, owner=owner)
        keys.touch.ended.connect(self._lift_from_world, owner=owner)

    def start_ticking(self) -> None:
        """The ticks go on for as long as the hover can change while the pointer is still."""
        self._ticking = self._ticking or self._game.tick.connect(self._tick, owner=self._game.runtime.owner)

    def invalidate(self, blocking: BlockingTargets[Any]) -> None:
        """A blocking target may have moved, so work out its hover again on the next tick."""
        if self._pointer.last_move.inside:
            self._stale = blocking
            self.start_ticking()

    def intercept(self, blocking: BlockingTargets[Any], event: InputEvent) -> Audience:
        """Give one of the pointer's events to the blocking targets, and return who else gets it."""
        if isinstance(event, Release):
            self.invalidate(blocking)
            if event.control in self._intercepted:
                self._intercepted.remove(event.control)
                self._release_world(event.control)
            if event.control in blocking.captures:
                self._route(blocking)
                blocking.release(blocking.hovered, event.control)
            return EVERYONE
        if isinstance(event, PointerMove):
            self._pointer.audience = EVERYONE  # no earlier filter has taken it
            for button, node in list(blocking.captures.items()):
                if isinstance(button, str) and blocking.is_usable(node):
                    blocking.on_drag(node, button)
            self.invalidate(blocking)
        audience = self._route(blocking)
        if isinstance(event, Press):
            if self._scope is not None:
                self._intercepted.add(event.control)
                self._press_world(event.control)
            blocking.press(blocking.hovered, event.control)
        elif isinstance(event, Scroll) and blocking.hovered and blocking.on_scroll(blocking.hovered, Vector(*event.by)):
            return NOBODY
        return audience

    def intercept_finger(self, blocking: BlockingTargets[Any], event: TouchEvent, finger: Finger) -> Audience:
        """As `intercept`, while the pointer stands at the event's finger."""
        if isinstance(event, TouchDown):
            top, audience = blocking.top_for_finger(), blocking.audience
            if top is not None and (audience is EVERYONE or blocking.uses_pointer(top)):
                audience = POINTER_ONLY
            if finger is not self._game.input.touch.pointer_finger:
                if audience is not EVERYONE and (top is None or blocking.is_usable(top)):
                    self._touch_world(finger, top or front_scene(self._game))
                blocking.press(top, finger)
            return audience
        if not isinstance(event, TouchMove):
            self._lift_from_world(finger)
            if finger in blocking.captures:
                blocking.release(None if finger.cancelled else blocking.top_for_finger(), finger)
        elif finger in blocking.captures:
            blocking.on_drag(blocking.captures[finger], finger)
        return EVERYONE

    def cancel_click(self, button: Presser) -> None:
        """End a press on a world target with no click, because it has turned into something else."""
        if self._world is not None:
            self._world.release(None, button)

    def _route(self, blocking: BlockingTargets[Any], *, hovers_world: bool = False) -> Audience:
        """Bring the hover up to date, and return who has the pointer besides the blocking targets."""
        pointer, before = self._pointer, (self._pointer.audience, self._scope)
        for button, node in list(blocking.captures.items()):
            if not blocking.is_usable(node):
                blocking.release(None, button)
        captor = next((node for button, node in blocking.captures.items() if isinstance(button, str)), None)
        is_ours = pointer.audience is EVERYONE or self._routed == (pointer.last_move, pointer.audience)
        is_games_drag = captor is None and any(self._game.input.key(button).held_for_anyone for button in BUTTONS)
        top = blocking.top() if is_ours and self._is_in_picture and not is_games_drag else None
        hovered, audience = top if captor in (None, top) else None, blocking.audience
        if (front := captor or top) is not None and (audience is EVERYONE or blocking.uses_pointer(front)):
            audience = NOBODY
        if is_ours:  # so that `pointer.inside` is right when a panel comes or goes
            pointer.audience, self._routed = audience, (pointer.last_move, audience)
        if hovered is not None:
            self._scope = hovered if blocking.is_usable(hovered) else None
        else:
            self._scope = front_scene(self._game) if is_ours and audience not in (EVERYONE, NOBODY) else None
        if hovers_world or self._scope is not None or before != (pointer.audience, None):
            self._hover_world()
        blocking.hover(hovered)
        return audience

    def _tick(self, _: float) -> None:
        if (blocking := self._stale) is None:
            self._hover_world()
        else:
            self._stale = blocking if blocking.may_move() and self._pointer.last_move.inside else None
            self._route(blocking, hovers_world=True)
        if self._ticking is not None and self._stale is None and not (self._world and self._world.hover_listeners):
            self._ticking.disconnect()
            self._ticking = None

    @property
    def _is_in_picture(self) -> bool:
        return self._pointer.last_move.inside and self._pointer.mode != "captured"

    def _top_in(self, world: WorldTargets[Any]) -> Node | None:
        is_free = self._pointer.audience is EVERYONE
        if not self._is_in_picture or not (is_free or self._scope is not None):
            return None
        return self._top_below(world, None if is_free else self._scope)

    def _top_below(self, world: WorldTargets[Any], scope: Node | None) -> Node | None:
        nodes = [node for node in world.nodes if scope is None or scope in lineage(node)]
        scenes = set(map(scene_of, nodes))
        shown = self._game.services[SceneStack].shown
        tops = (world.top_of(HitTester(scene), nodes) for scene in reversed(shown) if scene in scenes)
        return next((top for top in tops if top is not None), None)

    def _hover_world(self, _: object = None) -> None:
        if self._world is not None and self._world.hover_listeners:
            self._world.hover(self._top_in(self._world))

    def _press_world(self, control: str) -> None:
        if (world := self._world) is not None and control.startswith("mouse."):
            top = self._top_in(world)
            if top is not None and world.hover_listeners:
                world.hover(top)
            world.press(top, control)

    def _release_world(self, control: str) -> None:
        if (world := self._world) is not None and control in world.captures:
            world.release(self._top_in(world), control)

    def _touch_world(self, finger: Finger, scope: Node | None = None) -> None:
        if (world := self._world) is not None and finger is not self._game.input.touch.pointer_finger:
            self._finger_scopes[finger] = scope
            with self._pointer.standing_at(finger.last_move):
                top = self._top_below(world, scope)
                world.press(None if top in world.captures.values() else top, finger)

    def _lift_from_world(self, finger: Finger) -> None:
        scope = self._finger_scopes.pop(finger, None)
        if (world := self._world) is not None and finger in world.captures:
            with self._pointer.standing_at(finger.last_move):
                world.release(None if finger.cancelled else self._top_below(world, scope), finger)
