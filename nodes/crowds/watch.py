"""Follows the touches between a crowd and one target from tick to tick."""

from collections.abc import Sequence

import numpy as np
from librt.vecs import vec

import physics
from nodes.crowds.arrays import first_of_each
from nodes.crowds.hits import Hits
from nodes.crowds.members import Members
from nodes.crowds.table import Ids, Table
from physics.crowd.contacts import CONTACT
from reactor import Owner, Signal, destroy_all
from render import as_array


class Watch(Owner):
    """It owns its two signals, since they end with either the crowd or the target."""

    def __init__(self, description: str) -> None:
        super().__init__()
        self.hits = Signal[Hits](owner=self)
        self.touches = Signal[Hits](owner=self, transient=True)
        self._description = description
        self._lasting: Ids = np.empty(0, np.int64)  # the pairs that touched at the last tick, in order

    def _describe_(self) -> str:
        return self._description

    def close(self) -> None:
        destroy_all([self])

    def forget(self) -> None:
        """Take no pair to be touching."""
        self._lasting = self._lasting[:0]

    def take(
        self, contacts: vec[float], own: Table, others: Table | Sequence[physics.Body], other_ids: Sequence[int] | Ids
    ) -> list[tuple[Signal[Hits], Hits]]:
        """Turn a step's contacts into the emits that are due."""
        if not len(contacts):
            self.forget()
            return []
        numbers = as_array(contacts).reshape(-1, CONTACT)
        rows, other_rows = numbers[:, 0].astype(np.int64), numbers[:, 1].astype(np.int64)
        ids, met = own.views["ids"][rows], np.asarray(other_ids, np.int64)[other_rows]
        pairs = (ids << 32) + met
        order = np.lexsort((pairs, numbers[:, 2]))
        order = order[first_of_each(pairs[order])]
        is_new = self._lasting.searchsorted(pairs[order]) == self._lasting.searchsorted(pairs[order], "right")
        self._lasting = np.sort(pairs[numbers[:, -1] > 0])

        def hits_of(picked: Ids) -> Hits:
            kept = (
                Members(others, met[picked]) if isinstance(others, Table) else [others[i] for i in other_rows[picked]]
            )
            return Hits(Members(own, ids[picked]), kept, numbers[picked, 2:-1])

        emits = (self.hits, order[is_new]), (self.touches, order)
        return [(signal, hits_of(picked)) for signal, picked in emits if len(picked) and signal.has_listeners]
