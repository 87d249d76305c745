"""What the pointer sees through each scene's camera. It is recorded with each move, as frames may move cameras."""

from typing import TYPE_CHECKING

from msgspec import UNSET

from nodes.core.affine import Point
from reactor import Sighting

if TYPE_CHECKING:
    from nodes.core.context import GameContext
    from nodes.core.scene import Scene


def front_scene(game: "GameContext") -> "Scene | None":
    return next((scene for scene in reversed(game.scenes) if scene.visible and scene.enabled), None)


def sighting_at(scene: "Scene", screen: Point) -> Sighting | None:
    """Through the camera as it is now, if there is one."""
    if (camera := scene.camera_at(screen)) is None:
        return None
    view, box = camera._view_(), camera.viewport
    x, y = screen if box is None else (screen[0] - box[0], screen[1] - box[1])
    in_viewport = box is None or (0 <= x < box[2] and 0 <= y < box[3])
    return Sighting(scene._serial_, view.to_world((x, y)), view.centre, in_viewport)


def look_at(game: "GameContext", screen: Point, world: Point | None) -> tuple[Point, tuple[Sighting, ...]]:
    """The point in the world of the scene in front, unless that is given, and the sightings for a move to there."""
    sightings = {scene: seen for scene in game.scenes if (seen := sighting_at(scene, screen)) is not None}
    if (front := front_scene(game)) is not None:
        if world is None:
            world = sightings[front].world if front in sightings else None
        elif (moved := _moved(front, screen, world)) is not None:
            sightings[front] = moved
    return world or screen, tuple(sightings.values())


def recorded_sighting(scene: "Scene") -> Sighting | None:
    """That of the pointer's last move."""
    move = scene.input.pointer.last_move
    if move.sightings is UNSET:
        is_in_front = scene is front_scene(scene.game)
        return _moved(scene, move.screen, move.world) if is_in_front else sighting_at(scene, move.screen)
    seen = next((each for each in move.sightings if each.scene == scene._serial_), None)
    if seen is None and scene.active_camera is not None:  # it is new, and the pointer is about to catch up with it
        return Sighting(scene._serial_, move.screen, move.screen, False)
    return seen


def _moved(scene: "Scene", screen: Point, world: Point) -> Sighting | None:
    """As if the camera stood where it would show `world` at `screen`."""
    if world == screen and scene.active_camera is None:
        return None
    width, height = scene.game.size
    seen = sighting_at(scene, screen) or Sighting(scene._serial_, screen, (width / 2, height / 2), True)
    x, y = (centre + wanted - found for centre, wanted, found in zip(seen.centre, world, seen.world, strict=True))
    return Sighting(seen.scene, world, (x, y), seen.in_viewport)
