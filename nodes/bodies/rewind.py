"""Taking a scene's bodies and joints back to a snapshot, while game time goes on."""

import itertools
from dataclasses import dataclass

import physics
from nodes.bodies.attachment import Attachment
from nodes.bodies.body import Body, SelfMovingBodies
from nodes.bodies.nodeless import NodelessTrigger
from nodes.bodies.pace import PacedBodies
from nodes.bodies.system import PhysicsSystem
from nodes.core.lifecycle import lineage, walk
from nodes.core.queries import LazyNode, node_of
from nodes.core.scene import Scene, SceneSnapshot
from nodes.core.state import entry_number, is_active, next_entry, scene_of
from physics import Event, EventKind, World
from reactor import Vector, is_destroyed, loop_of

Touches = dict[tuple[Body, Body, bool], tuple[physics.Body, physics.Body]]
"""By the two nodes, the elder first, and whether one is a trigger."""


@dataclass(frozen=True)
class _Saved(SceneSnapshot):
    world: physics.Snapshot
    entries: int
    motions: dict[object, object]
    """What nodes know beyond the world: by body node, and by the world's joint."""
    paces: dict[Body, float]


def take_snapshot(scene: Scene) -> SceneSnapshot:
    world, nodes = scene.world, scene.game.services[SelfMovingBodies].nodes
    motions: dict[object, object] = {node: node._save_motion_() for node in nodes if scene_of(node) is scene}
    motions |= {joint: joint.user._save_motion_() for joint in world.joints if isinstance(joint.user, Attachment)}
    paces = {node: node._pace_ for node in scene.game.services[PacedBodies].nodes if scene_of(node) is scene}
    return _Saved(world.snapshot(), next_entry(scene), motions, paces)


def rewind(scene: Scene, saved: SceneSnapshot) -> None:
    """Restore the world, settle every difference between it and the tree, and report what the jump has changed."""
    if not isinstance(saved, _Saved):
        raise TypeError(f"rewind takes what scene.snapshot() returned, not {saved!r}")
    world, system = scene.world, scene.game.services[PhysicsSystem]
    system.flush(world)
    before = _touches(world)
    guests = [body.user for body in world.bodies if isinstance(body.user, NodelessTrigger)]
    lazy = {body: _placing(body) for body in world.bodies if isinstance(body.user, LazyNode)}
    _restore_motion(world, saved.world)
    for body in dict.fromkeys([*lazy, *world.bodies]):
        if isinstance(body.user, LazyNode) and lazy.get(body) != _placing(body):
            body.user = node_of(body)  # the rewind has disturbed this body, and its node will put that right
    for guest in guests:
        if guest.body is not None and guest.body.removed:
            guest.evicted()
    _drop_or_adopt(scene, world, saved)
    # A map's colliders have negative entry numbers. They go by those, and not by which of them were asked for first.
    nodes = sorted(walk(scene), key=lambda node: max(-entry_number(node), 0))
    _settle([node for node in nodes if isinstance(node, Body)], saved)
    for node in nodes:
        if isinstance(node, Attachment) and not is_destroyed(node):
            node._take_charge_()
    while world.advance(world.time):  # these start from the restored contacts, of which no script has heard
        pass
    after = _touches(world)
    system.report([*_changes(before, after, entering=False), *_changes(after, before, entering=True)])


def _placing(body: physics.Body) -> object:
    return body.removed, body.position, body.rotation, body.frozen, body.shape


def _restore_motion(world: World, saved: physics.Snapshot) -> None:
    """Gravity and the collision matrix are the scene's to decide, and stay as they are."""
    gravity, layers = world.gravity, world.layers
    matrix = {pair: layers.collides(*pair) for pair in itertools.combinations_with_replacement(layers.names, 2)}
    world.restore(saved, time=world.time)
    world.gravity = gravity
    for pair, collides in matrix.items():
        if layers.collides(*pair) != collides:
            layers.set_collides(*pair, collides)


def _drop_or_adopt(scene: Scene, world: World, saved: _Saved) -> None:
    """Deal with the bodies and joints that have come back."""
    for body in world.bodies:
        node = body.user
        if isinstance(node, Body) and node._body_ is not body:
            if node._body_ is not None and scene_of(node) is scene:  # it has left the world and come back since
                node._adopt_(body)
            else:
                world.remove(body)
        elif isinstance(node, NodelessTrigger) and node.body is not body:
            world.remove(body)
    for joint in world.joints:
        link = joint.user
        if isinstance(link, Attachment) and is_active(link) and scene_of(link) is scene:
            link._adopt_(joint, saved.motions[joint])
        elif isinstance(link, Attachment):
            world.remove_joint(joint)


def _settle(nodes: list[Body], saved: _Saved) -> None:
    dropped = dict.fromkeys(node for node in nodes if node._body_ is not None and node._body_.removed)
    for node in dropped:  # first, so that no joint and no listener of `destroyed` meets a body that the world lacks
        node._exit_world_()
    for node in nodes:
        if node not in dropped:
            if node._body_ is not None:
                node._take_charge_()
                if node in saved.motions:
                    node._restore_motion_(saved.motions[node])
                if node._pace_ != 1.0 or node in saved.paces:
                    node._scale_motion_(node._pace_ / saved.paces.get(node, 1.0))
                    node._fit_pace_()
        elif newcomers := [above for above in lineage(node) if entry_number(above) > saved.entries]:
            newcomers[-1].destroy()
        else:  # the node was disabled at the snapshot
            node._activity_changed_()


def _touches(world: World) -> Touches:
    touches: Touches = {}
    for body in world.bodies:
        if body.report and isinstance(body.user, Body):
            for other in body.touching():
                if isinstance(node := node_of(other), Body):
                    elder, younger = sorted((body.user, node), key=entry_number)
                    touches[elder, younger, body.trigger or other.trigger] = body, other
    return touches


def _changes(these: Touches, not_among: Touches, *, entering: bool) -> list[Event]:
    """Events for the pairs of one set that the other lacks, in an order that does not depend on who listens."""
    kinds = (
        (EventKind.COLLISION_ENTER, EventKind.TRIGGER_ENTER)
        if entering
        else (EventKind.COLLISION_EXIT, EventKind.TRIGGER_EXIT)
    )
    events = []
    for key in sorted(these.keys() - not_among.keys(), key=lambda key: (entry_number(key[0]), entry_number(key[1]))):
        a, b = sorted(these[key], key=lambda body: node_of(body) is key[0])
        apart, closing = Vector(*a.position) - b.position, Vector(*a.velocity) - b.velocity
        normal, point = apart.normalized() if any(apart) else Vector(1, 0), apart / 2 + b.position
        where = point.to_tuple(), normal.to_tuple(), closing.to_tuple()
        events.append(Event(kinds[key[2]], loop_of(key[0]).now, a, b, *where, None))
    return events
