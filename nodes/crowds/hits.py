"""What the members of a crowd have touched in a tick."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import physics
from nodes.core.queries import node_of
from nodes.crowds.arrays import first_of_each
from nodes.crowds.members import Members, selected
from render import Floats


class Hits:
    """Pairs of a member and something that it touched, earliest first. Each field has a row for each pair."""

    def __init__(self, members: Members, others: Members | Sequence[physics.Body], numbers: Floats) -> None:
        self.members: Members = members
        """The crowd's own. One that touched two things is listed twice."""
        self.fractions: Floats = numbers[:, 0]
        """When the two first touched, from 0 at the last tick to 1 at this one."""
        self.points: Floats = numbers[:, 1:3]
        """Where that was, in the world."""
        self.normals: Floats = numbers[:, 3:5]
        """Of length 1, pointing at the member."""
        self._others, self._numbers = others, numbers

    def __repr__(self) -> str:
        return f"<Hits of members {self.members.ids}>"

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, which: ArrayLike | slice) -> "Hits":
        rows, others = selected(np.arange(len(self)), which), self._others
        kept = others[rows] if isinstance(others, Members) else [others[row] for row in rows]
        return Hits(self.members[rows], kept, self._numbers[rows])

    @property
    def others(self) -> Members:
        """The members of the other crowd."""
        if not isinstance(self._others, Members):
            raise AttributeError("these hits are on bodies, and not on a crowd: read `bodies`")
        return self._others

    @property
    def bodies(self) -> list[Any]:
        """The nodes that were touched, which may have been destroyed since."""
        if isinstance(self._others, Members):
            raise AttributeError("these hits are on a crowd, and not on bodies: read `others`")
        return [node_of(body) for body in self._others]

    def first(self) -> "Hits":
        """The earliest pair of each member, as for a shot that stops at the first thing on its way."""
        return self[first_of_each(self.members.ids)]
