"""Reading and writing many bodies at once, as numpy arrays."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

import physics
from nodes.bodies.body import Body
from nodes.core import claims
from physics import Motion
from physics.arguments import LARGEST
from physics.bulk import read_all, write_all
from reactor import is_destroyed, vector_of

Floats = NDArray[np.float64]


class BodyArray(list[Body]):
    """A list of bodies whose properties are numpy arrays, with a row for each body.

    A write has exactly the effect of writing to each body in turn, and takes an array or one value for all. A read
    gives a copy, which refuses the changes that would be lost: assign a whole array instead.
    """

    __slots__ = ()  # so that `bodies.velocity = ...` raises, and is not lost

    @property
    def positions(self) -> Floats:
        """Each body's `position`, of the shape `(n, 2)`."""
        return self._read("position").reshape(-1, 2)

    @positions.setter
    def positions(self, values: ArrayLike) -> None:
        self._write("position", self._rows(values, "positions", 2))

    @property
    def rotations(self) -> Floats:
        """Each body's `rotation`, of the shape `(n,)`."""
        return self._read("rotation")

    @rotations.setter
    def rotations(self, values: ArrayLike) -> None:
        self._write("rotation", self._rows(values, "rotations"))

    @property
    def velocities(self) -> Floats:
        """Each body's `velocity`, of the shape `(n, 2)`."""
        return self._read("velocity").reshape(-1, 2)

    @velocities.setter
    def velocities(self, values: ArrayLike) -> None:
        self._write("velocity", self._rows(values, "velocities", 2))

    @property
    def forces(self) -> Floats:
        """Each body's lasting `force`, of the shape `(n, 2)`."""
        return self._read("force").reshape(-1, 2)

    @forces.setter
    def forces(self, values: ArrayLike) -> None:
        self._note_forces(self._write("force", self._rows(values, "forces", 2)))

    def apply_forces(self, forces: ArrayLike) -> None:
        """Add to each body's lasting `force`. It raises if any is kinematic."""
        self._note_forces(self._write("apply_force", self._rows(forces, "forces", 2)))

    def apply_impulses(self, impulses: ArrayLike) -> None:
        """Strike each body at its centre of mass. It raises if any is kinematic."""
        self._write("apply_impulse", self._rows(impulses, "impulses", 2))

    def remove_destroyed(self) -> None:
        """Take the bodies that have been destroyed out of the list. The others keep their order."""
        self[:] = [node for node in self if not is_destroyed(node)]

    def _read(self, name: str) -> Floats:
        values = np.frombuffer(read_all(self._direct(name), name, lambda row: getattr(self[row], name)))
        values.flags.writeable = False
        return values

    def _write(self, name: str, rows: Floats) -> list[physics.Body | None]:
        """Return the world's bodies that were written to directly."""
        nodes, bodies = self.copy(), self._direct(name)
        for row in [row for row, body in enumerate(bodies) if body is None]:
            _refuse_early(nodes[row], name, rows[row])

        def write_node(row: int) -> None:
            if name.startswith("apply_"):
                getattr(nodes[row], name)(rows[row].tolist())
            else:
                setattr(nodes[row], name, rows[row].tolist())

        # A node's pose reaches the world with no negative zero.
        write_all(bodies, name, (rows + 0.0 if name in ("position", "rotation") else rows).ravel(), write_node)
        return bodies

    def _note_forces(self, bodies: list[physics.Body | None]) -> None:
        """A node keeps its force too, for the time that it is out of the world."""
        for node, body in zip(self, bodies, strict=False):
            if body is not None:
                node._settings_["force"] = vector_of(*body.force)

    def _direct(self, name: str) -> list[physics.Body | None]:
        """For each node, the world's body if the node would only pass a read or a write on to that, and else None."""
        kinds = set(map(type, self))
        if not all(issubclass(kind, Body) for kind in kinds):
            stranger = next(each for each in list[object](self) if not isinstance(each, Body))
            raise TypeError(f"a BodyArray holds only Body nodes, not {stranger!r}")
        bodies = [node._direct_body_() for node in self]
        changed = {kind for kind in kinds if not _passes_on(kind, name)}
        animated = {holder for holder, attribute in claims.held if attribute in ("velocity", "force")}
        if not (changed or animated):
            return bodies
        pairs = zip(self, bodies, strict=True)
        return [None if type(node) in changed or id(node) in animated else body for node, body in pairs]

    def _rows(self, values: ArrayLike, what: str, *width: int) -> Floats:
        shape, one = (len(self), *width), "a pair" if width else "a number"
        given = np.asarray(values)
        if given.dtype.kind not in "biuf":
            raise TypeError(f"{what} must be an array of numbers, not {values!r}")
        if given.shape not in (shape, width) and (self or given.size):
            raise ValueError(f"{what} must have the shape {shape}, or be {one} for all, but has {given.shape}")
        rows = np.empty(shape)
        rows[...] = given if given.size else 0.0
        if not (fits := abs(rows) <= LARGEST).all():
            row = int(np.argwhere(~fits)[0, 0])
            raise ValueError(f"{what} must be finite (at most {LARGEST:g} in size), but row {row} is {rows[row]}")
        return rows


def _passes_on(kind: type[Body], name: str) -> bool:
    """Whether a class treats a property or a method as `Body` does."""
    return kind._has_own_pose_ and not kind._has_mover_ and getattr(kind, name) is getattr(Body, name)


def _refuse_early(node: Body, name: str, value: Floats) -> None:
    """Raise what the node would, before any body has been changed."""
    if name == "velocity" and node._motion_ is Motion.STATIC and value.any():
        raise ValueError(f"{node.path} is static, so it cannot have a velocity: give it motion=Motion.KINEMATIC")
    if name.startswith("apply_"):
        node._refuse_if_kinematic_("a force" if name == "apply_force" else "an impulse", "velocity")
