"""The floors of a scene and the ways between them, for characters of one kind."""

import itertools

from nodes.bodies.body import Body, physics_body
from nodes.character.node import Character
from nodes.core.checks import optional, positive
from nodes.core.node import Node
from nodes.navigation.platforms.abilities import Abilities
from nodes.navigation.platforms.level import Ladder, Level, Piece, ladders_of, solids_of
from nodes.navigation.platforms.links import Links
from nodes.navigation.platforms.route import PlatformRoute, RouteStep
from nodes.navigation.platforms.search import search
from nodes.navigation.platforms.walk import PlatformWalk
from nodes.navigation.time_slicing import in_slices
from reactor import Pair, Vector, not_negative, pair, vector_of


class PlatformGraph:
    """Where a character, and any that is like it, can get to among the static bodies of its scene.

    The speeds are in pixels a second. `jump_speed` is the most that it gives to `Character.jump`, and with 0 it never
    jumps. With a `climb_speed`, it climbs the bodies of the group that `ladders` names.
    """

    def __init__(
        self,
        character: Character,
        *,
        speed: float,
        jump_speed: float,
        climb_speed: float | None = None,
        ladders: str = "ladders",
    ) -> None:
        if not isinstance(character, Character):
            raise TypeError(f"a PlatformGraph is made for a Character, not {character!r}")
        if not isinstance(ladders, str):
            raise TypeError(f"ladders must be the name of a group, not {ladders!r}")
        speeds = positive(speed, "speed"), not_negative(jump_speed, "jump_speed")
        self._abilities = Abilities(character, *speeds, optional(positive)(climb_speed, "climb_speed") or 0.0)
        self._scene, self._ladder_group = character.scene, ladders
        self._links = self._linked(*self._survey())

    @property
    def floors(self) -> list[tuple[Vector, ...]]:
        """Each line that the character's origin can walk along, from left to right."""
        return [tuple(vector_of(*point) for point in floor.points) for floor in self._links.floors.all]

    @property
    def links(self) -> list[RouteStep]:
        """Every way from one floor to another. Reading it does at once what is left of `prepare`."""
        return [step for step in self._links.every_step() if step is not None]

    def find(self, start: Pair, goal: Pair, *, nearest: bool = False) -> PlatformRoute | None:
        """A quick route from the floor under one point of the world to the floor under another, or None.

        With `nearest`, a goal that cannot be reached gives a route to the closest place that can.
        """
        return search(self._links, pair(start, "start"), pair(goal, "goal"), nearest)

    def follow(self, character: Character, route: PlatformRoute, *, patience: float = 1.0) -> PlatformWalk:
        """Start to take a character along a route. It gives up when it has been held up for `patience` seconds."""
        if route is None:
            raise TypeError("the route is None, as no way was found: check for that, or search with nearest=True")
        if not isinstance(route, PlatformRoute):
            raise TypeError(f"route must be what a PlatformGraph's find returned, not {route!r}")
        return PlatformWalk(self, character, route, 0.0, patience)

    def chase(self, character: Character, target: Node, *, within: float = 0.0) -> PlatformWalk:
        """Start to take a character after a node, until it touches it or their origins are `within` so many pixels."""
        if not isinstance(target, Node):
            raise TypeError(f"chase takes a node, not {target!r}: for a point, use find and follow")
        return PlatformWalk(self, character, target, not_negative(within, "within"), 0.5)

    def update(self) -> bool:
        """Build it again if the scene's static bodies or ladders have changed, and say whether they have."""
        pieces, ladders = self._survey()
        if changed := pieces != self._links.level.pieces or ladders != self._links.ladders:
            self._links = self._linked(pieces, ladders)
        return changed

    async def prepare(self, *, links: int = 2) -> None:
        """Try so many links on each tick until all are known, which spares `find` that work and changes no route."""
        positive(links, "links")
        steps = self._links.every_step()
        await in_slices(lambda count: len(list(itertools.islice(steps, count))) < count, links)

    def _survey(self) -> tuple[list[Piece], list[Ladder]]:
        can = self._abilities
        bodies = map(physics_body, self._scene.group(self._ladder_group, Body) if can.climb_speed else ())
        ladders = ladders_of([Piece.of(body) for body in bodies if body is not None], can.tolerance)
        return solids_of(self._scene.world, can.traits), ladders

    def _linked(self, pieces: list[Piece], ladders: list[Ladder]) -> Links:
        return Links(Level(pieces, self._abilities, self._scene.world), ladders)
