"""The node for thousands of things of one kind."""

import hashlib
import math
import weakref
from collections.abc import Iterable
from typing import ClassVar, Unpack

import numpy as np
from numpy.typing import ArrayLike

from nodes.core.checks import between, instance_of, layer_names, positive, whole
from nodes.core.node import Node
from nodes.core.properties import Property
from nodes.core.queries import check_layers
from nodes.core.registry import register
from nodes.core.state import is_body
from nodes.crowds.arrays import first_of_each, lengths_of, offsets
from nodes.crowds.contents import CrowdContents, contents_of, fill
from nodes.crowds.hits import Hits
from nodes.crowds.looks import CrowdLooks, CrowdLooksOptions
from nodes.crowds.members import Members, selected
from nodes.crowds.steering import Steering
from nodes.crowds.stepper import CrowdStepper, check_numbers
from nodes.crowds.system import CrowdSystem
from nodes.crowds.table import Array, CrowdColumn, Ids, Table, Values
from nodes.crowds.watch import Watch
from nodes.navigation.flow_field import point_array
from physics import World
from physics.crowd.nearest import nearest_rows
from reactor import AssetPath, Pair, Signal, not_negative, pair
from render import Floats, Image, Sheet, as_vec


class CrowdOptions(CrowdLooksOptions, total=False):
    """The keywords of a `Crowd`."""

    radius: float
    speed: float
    keep_apart: bool
    walls: Iterable[str]
    bounce: float
    push_damping: float
    contents: CrowdContents


@register
class Crowd(CrowdLooks, Steering):
    """Many circles with a picture each, in arrays. They are moved on each tick, and are in the world's coordinates.

    Each column reads as a numpy view with a row for each member, which serves until the next `insert` or `remove`.
    """

    pushes = CrowdColumn((0.0, 0.0), "A further velocity, which fades, and which shoves neighbours aside.")
    radii = CrowdColumn(8.0, "The size of each member's circle.")
    speeds = CrowdColumn(100.0, "How fast each member goes when it is steered.")
    _drifts_ = CrowdColumn((0.0, 0.0), "The velocity that neighbours and walls left each member at the last tick.")
    waits = CrowdColumn(0.0, "For how many ticks each member that has been held up is yet to stand still.")

    def _set_walls_(self, walls: tuple[str, ...]) -> None:
        if self._stepper_ is not None:
            self._stepper_.prepare_for(walls)
        self._walls_ = walls

    def _set_contents_(self, contents: CrowdContents) -> None:
        fill(self._table_, contents, {"radii": self.radius, "speeds": self.speed})
        for watch in self._watches_.values():
            watch.forget()
        self._inserted_(0)

    radius = Property(8, check=positive, doc="The radius of the members that are inserted without one.")
    speed = Property(100, check=not_negative, doc="The speed of the members that are inserted without one.")
    keep_apart = Property(False, doc="Whether the members go round each other.")
    walls = Property(
        (),
        check=layer_names,
        get=lambda crowd: crowd._walls_,
        set=_set_walls_,
        doc="The collision layers whose bodies stop the members.",
    )
    bounce = Property(0, check=between(0, 1), doc="The share of its speed into a wall with which a member comes back.")
    push_damping = Property(8, check=not_negative, doc="A push fades as `exp(-push_damping * t)`.")
    contents = Property(
        check=instance_of(CrowdContents),
        get=lambda crowd: contents_of(crowd._table_),
        set=_set_contents_,
        doc="A copy of all members, for a save. Assigning it replaces them.",
    )

    _reserved_ = "count"
    _readings_ = "count"
    _columns_: ClassVar[dict[str, CrowdColumn]] = {}
    _walls_: tuple[str, ...] = ()
    _stepper_: CrowdStepper | None = None  # while it is enabled in a running scene

    def __init_subclass__(cls) -> None:
        cls._columns_ = _columns_of(cls)
        _check_columns(cls)
        super().__init_subclass__()

    def __init__(self, image: AssetPath | Image | Sheet | None = None, **options: Unpack[CrowdOptions]) -> None:
        self._table_ = Table(self._columns_, weakref.ref(self))
        self._watches_: dict[Node | tuple[str, ...], Watch] = {}
        contents = options.pop("contents", None)  # last, since it may need the radius and the speed
        super().__init__(**options)  # type: ignore[misc]
        self.image = image
        if contents is not None:
            self.contents = contents

    @property
    def count(self) -> int:
        """The number of members."""
        return self._table_.count

    def insert(self, positions: Values, **columns: Values) -> Members:
        """Add members. The positions and each keyword's column are one value for all of them, or one for each."""
        table, points = self._table_, point_array(positions, "positions")
        count = len(points) if len(points) != 1 else table.length_of(columns)
        ids, first = np.arange(table.next_id, table.next_id + count, dtype=np.int64), table.count
        table.append(ids, {"radii": self.radius, "speeds": self.speed, **columns, "positions": points})
        table.next_id += len(ids)
        self._inserted_(first)
        return Members(table, ids)

    def remove(self, which: Members | ArrayLike | slice) -> Members:
        """Remove some `Members`, or a mask or rows. Returns those that were still there, each once, oldest first."""
        table = self._table_
        if not isinstance(which, Members):
            rows = selected(np.arange(table.count), which)
        elif which._table_ is table:
            rows = which._rows_()[0]
        else:
            raise ValueError(f"{self._describe_()} cannot remove the members of another crowd")
        rows = np.sort(rows[first_of_each(rows)]) if len(rows) > 1 else rows
        removed = Members(table, table.views["ids"][rows])
        table.remove(rows)
        return removed

    def clear(self) -> None:
        """Remove all members."""
        Crowd.remove(self, slice(None))

    def __getitem__(self, which: ArrayLike | slice) -> Members:
        """The members that a mask, a slice or the numbers of rows pick."""
        return Members(self._table_, selected(self._table_.views["ids"], which))

    def with_ids(self, ids: ArrayLike) -> Members:
        """The members with these ids, whether or not they are still in the crowd."""
        given = np.atleast_1d(np.asarray(ids))
        if given.ndim > 1 or (given.size and given.dtype.kind not in "iu"):
            raise TypeError(f"ids are whole numbers, not {ids!r}")
        return Members(self._table_, given.astype(np.int64))

    def within(self, point: Pair, reach: float) -> Members:
        """The members whose circles come within `reach` of a point, oldest first."""
        return self[self._gaps_to_(point) <= not_negative(reach, "reach")]

    def nearest(self, point: Pair, count: int = 1, reach: float = math.inf) -> Members:
        """Up to `count` of the members whose circles come within `reach` of a point, nearest first."""
        gaps, reach = self._gaps_to_(point), reach if reach == math.inf else not_negative(reach, "reach")
        if whole(count, "count") < 0:
            raise ValueError(f"count must be 0 or more, not {count}")
        if 0 < count < len(gaps):
            reach = min(reach, np.partition(gaps, count - 1)[count - 1])
        rows = np.flatnonzero(gaps <= reach)
        return self[rows[np.argsort(gaps[rows], kind="stable")[:count]]]

    def nearest_to_each(self, points: Values) -> Members:
        """For each point, the member whose circle is nearest. An empty crowd gives none."""
        given, views = point_array(points, "the points"), self._table_.views
        if not (self._table_.count and len(given)):
            return self[:0]
        check_numbers(self._table_, self._describe_())
        return self[memoryview(nearest_rows(as_vec(views["positions"]), as_vec(views["radii"]), as_vec(given)))]

    def hits(self, target: Node | Iterable[str]) -> Signal[Hits]:
        """Comes on each tick with the pairs that have begun to touch since the last, if there are any.

        The target is a crowd, a body, a character, or the names of collision layers.
        """
        return self._watch_(target).hits

    def touches(self, target: Node | Iterable[str]) -> Signal[Hits]:
        """Comes on each tick with all pairs that have touched since the last, if there are any."""
        return self._watch_(target).touches

    def _watch_(self, target: Node | Iterable[str]) -> Watch:
        if not (
            isinstance(target, Crowd) or is_body(target) if isinstance(target, Node) else isinstance(target, Iterable)
        ):
            raise TypeError(f"a crowd can hit a Crowd, a Body, a Character or named layers, not {target!r}")
        key = target if isinstance(target, Node) else layer_names(target, "the target")
        if key not in self._watches_:
            if self._stepper_ is not None:
                self._stepper_.prepare_for(key)
            watch = Watch(self._describe_() if isinstance(key, tuple) else f"{self._describe_()} or {key.path}")
            if self._gone_ or (isinstance(key, Node) and not key.alive):
                watch.close()
                return watch
            self._watches_[key] = watch
        return self._watches_[key]

    def _gaps_to_(self, point: Pair) -> Floats:
        views = self._table_.views
        gaps: Floats = lengths_of(offsets(views["positions"], np.array([pair(point, "the point")]))) - views["radii"]
        return gaps

    def _inserted_(self, first: int) -> None:
        views = self._table_.views
        views["_drifts_"][first:] = views["velocities"][first:] + views["pushes"][first:]
        if self._stepper_ is not None and first < self._table_.count:
            self._stepper_.note_arrival(views["ids"][first])
        self.queue_repaint()

    def _rows_(self) -> tuple[Ids | slice, Array | slice, int]:
        return slice(None), slice(None), self._table_.count

    def _positions_now_(self) -> Floats:
        return self._table_.views["positions"] if self._stepper_ is None else self._stepper_.positions_now()

    def _check_entry_(self, world: World) -> None:
        super()._check_entry_(world)
        for names in (self.walls, *self._watches_):
            if isinstance(names, tuple):
                check_layers(world, names)

    def _attach_(self) -> None:
        super()._attach_()
        self._activity_changed_()

    def _activity_changed_(self) -> None:
        if self._active_ and self._stepper_ is None:
            self._stepper_ = self.game.services[CrowdSystem].add(self)
        elif not self._active_:
            self._stop_stepping_()

    def _leave_(self) -> None:
        super()._leave_()
        self._stop_stepping_()

    def _say_goodbye_(self) -> None:
        super()._say_goodbye_()
        while self._watches_:
            self._watches_.popitem()[1].close()

    def _stop_stepping_(self) -> None:
        if self._stepper_ is not None:
            self.game.services[CrowdSystem].remove(self)
            self._stepper_ = None
            for watch in self._watches_.values():
                watch.forget()

    def _own_state_(self) -> object:
        digest = hashlib.sha256()
        for name, view in self._table_.views.items():
            if not name.startswith("_"):
                digest.update(view.data)
        return (
            self._table_.next_id,
            digest.hexdigest(),
            self.keep_apart,
            self.walls,
            self.bounce,
            self.push_damping,
            self.lifetime,
        )


def _columns_of(cls: type[Crowd]) -> dict[str, CrowdColumn]:
    members = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
    return {name: value for name, value in members.items() if isinstance(value, CrowdColumn)}


def _check_columns(cls: type[Crowd]) -> None:
    """A subclass may add columns, but the engine's own are not its to change."""
    columns = cls._columns_
    for name in (*columns, *Crowd._columns_):
        if name in Crowd._columns_:
            if columns.get(name) is not Crowd._columns_[name]:
                raise TypeError(f'{cls.__name__}.{name} would hide the column "{name}" of Crowd: rename it')
        elif hasattr(Crowd, name) or hasattr(Members, name):
            raise TypeError(f'a column cannot be called "{name}", which a Crowd or its Members have already: rename it')
        elif name.startswith("_"):
            raise TypeError(f'a column cannot be called "{name}": one that starts with "_" would not be saved')


Crowd._columns_ = _columns_of(Crowd)
