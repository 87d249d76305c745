"""What a player can do, and the devices that say so."""

from typing import Annotated

from msgspec import Meta

from nodes.net import Angle, Avatar, Axis, Command
from reactor import Vector

THROW = 420
"""The furthest that a grenade can be aimed, in pixels."""
NEAREST = 150
"""The least that a stick aims at, so that one which springs back leaves no grenade at the thrower's feet."""

ACTIONS = {
    "left": ["a", "left", "pad.left_stick_left"],
    "right": ["d", "right", "pad.left_stick_right"],
    "up": ["w", "up", "pad.left_stick_up"],
    "down": ["s", "down", "pad.left_stick_down"],
    "aim_left": ["pad.right_stick_left"],
    "aim_right": ["pad.right_stick_right"],
    "aim_up": ["pad.right_stick_up"],
    "aim_down": ["pad.right_stick_down"],
    "bolt": ["mouse.left", "pad.right_trigger"],
    "rail": ["mouse.right", "pad.left_trigger"],
    "grenade": ["space", "mouse.middle", "pad.right_bumper", "pad.left_bumper"],
    "network": ["tab", "pad.y"],
    "leave": ["escape", "pad.back"],
}


class Keys(Command):
    x: Axis = 0
    y: Axis = 0
    aim: Angle = 0
    bolt: bool = False
    rail: bool = False
    throw: Annotated[int, Meta(ge=0, le=THROW)] = 0
    """How far to throw a grenade, or 0 for none."""


class Hands:
    """The right stick aims from when it is tilted until the mouse moves."""

    def __init__(self) -> None:
        self.sight = Vector(THROW / 2, 0)
        """From the player to where they aim."""
        self.mouse_left_at: Vector | None = None

    def read(self, player: Avatar[Keys]) -> Keys:
        devices = player.input
        stick = devices.vector("aim_left", "aim_right", "aim_up", "aim_down")
        if (tilt := stick.length()) > 0.1:
            self.sight, self.mouse_left_at = stick * max(THROW, NEAREST / tilt), devices.pointer.position
        elif devices.pointer.inside and devices.pointer.position != self.mouse_left_at:
            self.sight, self.mouse_left_at = devices.pointer.world - player.position, None
        move = devices.vector("left", "right", "up", "down")
        bolt, rail, grenade = (devices[gun].held or player.tapped(gun) for gun in ("bolt", "rail", "grenade"))
        throw = min(max(round(self.sight.length()), 1), THROW) if grenade else 0
        return Keys(move.x, move.y, self.sight.angle(), bolt, rail, throw)
