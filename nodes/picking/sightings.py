"""What the pointer sees through each scene's camera. It is recorded with each move, as frames may change cameras."""

import itertools
import operator
from collections.abc import Iterator

from msgspec import UNSET
from msgspec.structs import replace

from nodes.core.affine import Point
from nodes.core.camera.state import view_and_shifts
from nodes.core.context import GameContext
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneStack
from nodes.core.state import children_of, scene_serial
from nodes.picking.spaces import in_viewport
from reactor import PixelSnap, Sighting
from render import View


def front_scene(game: GameContext) -> Scene | None:
    return next((scene for scene in reversed(game.scenes) if scene.visible and scene.enabled), None)


def input_scenes(game: GameContext) -> list[Scene]:
    """The scenes whose widgets get input: first the overlay unless a dialog covers it, and the front scene."""
    stack, scenes = game.services[SceneStack], []
    for scene in reversed(stack.shown):
        if scene.visible and scene.enabled:
            scenes.append(scene)
            if not stack.is_overlay(scene):
                break
    return scenes


def sighting_at(scene: Scene, screen: Point) -> Sighting | None:
    """A point of the picture through the camera as it is now, or None if the scene has no camera."""
    if (camera := scene.camera_at(screen)) is None:
        return None
    (view, shifted), box, snap = view_and_shifts(camera), camera.viewport, None
    if view.snaps:
        shifts = [(node, by) for node, by in shifted.items() if node is not camera or children_of(node)]
        snap = PixelSnap(view.size, view.axes, tuple((_address_of(node), by) for node, by in shifts))
    world = view.to_world(screen if box is None else (screen[0] - box[0], screen[1] - box[1]))
    is_inside = box is None or in_viewport(box, screen)
    return Sighting(scene_serial(scene), world, view.centre, is_inside, snap, camera.cull_mask)


def look_at(game: GameContext, screen: Point, world: Point | None) -> tuple[Point, tuple[Sighting, ...]]:
    """The point in the world of the scene in front, unless that is given, and the sightings for a move to there."""
    shown = game.services[SceneStack].shown
    sightings = {scene: seen for scene in shown if (seen := sighting_at(scene, screen)) is not None}
    if (front := front_scene(game)) is not None:
        if world is None:
            world = sightings[front].world if front in sightings else None
        elif (moved := _sighting_of_world(front, screen, world)) is not None:
            sightings[front] = moved
    return world or screen, tuple(sightings.values())


def recorded_sighting(scene: Scene) -> Sighting | None:
    """The scene's sighting in the pointer's last move."""
    move, serial = scene.input.pointer.last_move, scene_serial(scene)
    if move.sightings is UNSET:
        is_in_front = scene is front_scene(scene.game)
        return _sighting_of_world(scene, move.screen, move.world) if is_in_front else sighting_at(scene, move.screen)
    seen = next((each for each in move.sightings if each.scene == serial), None)
    if seen is None and scene.active_camera is not None:  # the pointer has yet to look through a new camera
        return Sighting(serial, move.screen, move.screen, False)
    return seen


def snapped_view(seen: Sighting) -> View | None:
    """The view of the camera, if that has `snap`."""
    return None if seen.snap is None else View(seen.snap.size, seen.centre, seen.snap.axes, snaps=True)


def shifts_in(scene: Scene, seen: Sighting | None) -> dict[Node, Point]:
    """The nodes that a camera with `snap` drew off their places, and by how much."""
    shifts = () if seen is None or seen.snap is None else seen.snap.shifts
    return {node: shift for address, shift in shifts if (node := _node_at(scene, address)) is not None}


def _sighting_of_world(scene: Scene, screen: Point, world: Point) -> Sighting | None:
    """The sighting from a camera that stands where it would show `world` at `screen`."""
    if world == screen and scene.active_camera is None:
        return None
    width, height = scene.game.size
    seen = sighting_at(scene, screen) or Sighting(scene_serial(scene), screen, (width / 2, height / 2), True)
    x, y = (centre + wanted - found for centre, wanted, found in zip(seen.centre, world, seen.world, strict=True))
    return replace(seen, world=world, centre=(x, y))


def _address_of(node: Node) -> tuple[int, ...]:
    """The places of a node and of its ancestors among their siblings, from the scene down.

    Frames may add cosmetic nodes, so those are counted apart, from -1 downwards.
    """
    places = []
    for parent, child in itertools.pairwise(reversed(list(lineage(node)))):
        place = operator.indexOf(_children(parent, child.cosmetic), child)
        places.append(~place if child.cosmetic else place)
    return tuple(places)


def _node_at(node: Node | None, address: tuple[int, ...]) -> Node | None:
    for place in address:
        node = node and next(itertools.islice(_children(node, place < 0), max(place, ~place), None), None)
    return node


def _children(parent: Node, cosmetic: bool) -> Iterator[Node]:
    return (child for child in children_of(parent) if child.cosmetic == cosmetic)
