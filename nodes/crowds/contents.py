"""A crowd's members as plain data."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nodes.core.registry import register
from nodes.crowds.table import Table

VERSION = 1


@register
@dataclass(eq=False)
class CrowdContents:
    """A copy of a crowd's members, which a save or a scene file can hold. The default is an empty crowd."""

    columns: dict[str, Any] = field(default_factory=dict)
    """An array for each column, by its name."""
    next_id: int = 0
    version: int = VERSION

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CrowdContents):
            return NotImplemented
        ours, theirs = self.columns, other.columns
        is_alike = (self.next_id, self.version, ours.keys()) == (other.next_id, other.version, theirs.keys())
        return is_alike and all(np.array_equal(ours[name], theirs[name], equal_nan=True) for name in ours)


def contents_of(table: Table) -> CrowdContents:
    shown = {name: view.copy() for name, view in table.views.items() if table.count and not name.startswith("_")}
    if shown:
        shown["tints"].clip(0, 1, out=shown["tints"])  # as the next tick will, and as `fill` needs them
    return CrowdContents(shown, table.next_id)


def fill(table: Table, contents: CrowdContents, defaults: dict[str, Any]) -> None:
    """Replace a table's rows, or raise and leave it as it is. Without ids, the members are numbered afresh."""
    if contents.version != VERSION:
        raise ValueError(f"the crowd's contents have version {contents.version}, and this Reactor reads {VERSION}")
    values = dict(contents.columns)
    if values and "positions" not in values:
        raise ValueError("the crowd's contents have no positions")
    ids = np.asarray(values.pop("ids", np.arange(len(values.get("positions", ())))))
    if ids.ndim != 1 or (ids.size and (ids.dtype.kind not in "iu" or ids[0] < 0 or (ids[1:] <= ids[:-1]).any())):
        raise ValueError("the ids in a crowd's contents must be whole numbers from 0 up, each above the one before")
    fresh = Table(table.columns, table.crowd)
    fresh.append(ids.astype(np.int64), defaults | values)
    fresh.next_id = max(contents.next_id, int(ids[-1]) + 1 if ids.size else 0)
    table.become(fresh)
