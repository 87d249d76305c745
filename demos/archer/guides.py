"""What shows the way, and what shows the workings."""

import trio

from demos.archer.archer import Archer
from demos.archer.effects import glow, pixels
from demos.archer.foes import FIELD_OF_VIEW, SIGHT, Foe
from demos.archer.style import MOON, ZOOM
from nodes import Clip, LiveSketch, NavGrid, Node, PathDebug, PhysicsDebug, PointLight
from reactor import angle_of, first, polar, script

LEAD = 4  # the cells by which the moth keeps ahead
RAYS = 24


class Moth(Node):
    """It flutters ahead of the archer, on the way to the nearest of its `goals`."""

    def __init__(self, archer: Node, grid: NavGrid) -> None:
        super().__init__(position=archer.world_position, z=4, cosmetic=True, lit=False)
        self.archer, self.grid = archer, grid
        self.goals: list[Node] = []
        wings = self.add(pixels("moth", frames=3))
        wings.animate([0, 1, 2, 1], fps=14)
        wings.add(glow(MOON, 26, opacity=0.5))
        self.add(PointLight(MOON, radius=44, energy=0.35, shadows=False))
        flutter = {"x": {0: -4, 0.8: 4, 1.6: -4}, "y": {0: -16, 0.3: -21, 0.7: -15, 1.2: -20, 1.6: -16}}
        Clip(wings, flutter, ease="sine_in_out", at_end="loop").play()

    @script
    async def lead(self) -> None:
        while True:
            await trio.sleep(0.4)
            here = self.archer.world_position
            goal = min(self.goals, key=lambda goal: here.distance_to(goal.world_position), default=self.archer)
            if route := self.grid.find(here, goal.world_position, nearest=True, smooth=False):
                self.tween("position", to=self.grid.center_of(route.cells[: LEAD + 1][-1]), seconds=0.55)


async def show_the_aim(archer: Archer, overlay: Node) -> None:
    """Until it is cancelled, a sight takes the pointer's place, or else goes ahead of her bow."""
    keys, pointer = archer.input, archer.input.pointer
    cursor, ahead = overlay.add(pixels("sight")), archer.bow.add(pixels("sight", (40, 0)))
    cursor.scale, ahead.opacity, pointer.mode = ZOOM, 0.5, "hidden"
    try:
        while True:
            cursor.position, cursor.visible = pointer.position, archer.aims_by_mouse
            ahead.visible = not cursor.visible
            await first(pointer.moved, keys.device_changed)
    finally:
        pointer.mode = "visible"
        cursor.destroy()
        ahead.destroy()


class Reveal(LiveSketch):
    """Colliders, routes, and how far each guard can see."""

    def __init__(self, grid: NavGrid) -> None:
        super().__init__(z=10, lit=False, cosmetic=True)
        self.add(PhysicsDebug())
        self.add(PathDebug(grid))

    def draw(self) -> None:
        for foe in self.scene.group("foes", Foe):
            if foe.gap < 3 * SIGHT:
                eye, edge = foe.world_position, []
                for ray in range(RAYS + 1):
                    end = eye + polar(angle_of(foe.facing) + FIELD_OF_VIEW * (ray / RAYS - 0.5), SIGHT)
                    hit = self.scene.raycast(eye, end, layers="walls")
                    edge.append(hit.point if hit else end)
                corners = [(*corner,) for ray in range(RAYS) for corner in (eye, edge[ray], edge[ray + 1])]
                self.triangles(corners, (1, 0.3, 0.2, 0.1) if foe.notices_the_archer() else (1, 1, 1, 0.07))
