"""Chooses how many substeps an island takes in a tick. More of them make its springs stiffer."""

from math import sqrt
from typing import Final

from mypy_extensions import i64

from physics.solver.island import Island
from physics.tolerances import Tolerances

FEWEST_SUBSTEPS: Final = 4
MOST_SUBSTEPS: Final = 64
# However large an island is, it may take this many to bear a heavy body.
LOAD_SUBSTEPS: Final = 12.0
# Substeps that only improve the result are taken while their number times that of the constraints stays below this.
# A contact counts as one and a half, and a joint that has more to solve than a point as two.
MOST_SUBSTEP_WORK: Final = 5_000.0
# In metres a second squared. With n substeps, a body bears n^2 times the weight that it would have under this gravity.
BEARABLE: Final = 80.0
# In radians: how far a joint should swing in a substep.
MOST_SWING: Final = 0.02
# A mechanism that is small enough takes at least this many, which keeps its welds stiff.
JOINT_SUBSTEPS: Final = 8.0


def substep_count(island: Island, tolerances: Tolerances) -> i64:
    """Enough for a light body to bear one that is a thousand times heavier.

    Where it costs little, it is also enough for stacks not to buckle, and for joints to follow their swings.
    """
    # Weights tell the load before it comes, and the strain whether any light body bears it.
    load = min(island.most_weight / island.least_mass, 2.0 * island.most_strain)
    needed = max(min(sqrt(load / (BEARABLE * tolerances.unit)), LOAD_SUBSTEPS), float(FEWEST_SUBSTEPS))
    work = 1.5 * float(len(island.contacts)) + float(len(island.links) + island.links_with_rows)
    affordable = MOST_SUBSTEP_WORK / work
    if affordable >= needed + 1.0:
        # What the lightest body may have to bear, in its own weights. Contacts with walls and floors share the load.
        supports = float(max(len(island.contacts) - island.first_immovable, 1))
        borne = max(island.mass / supports, island.most_mass) / island.least_mass
        # A slender stack needs more than a squat one, or it would buckle.
        stacked = float(min(len(island.contacts), len(island.bodies)))
        height = stacked / max(sqrt(float(1 + island.loops())), supports)
        wanted = sqrt(borne * max(0.5 * height, 1.0)) + min(stacked, 4.0)
        for link in island.links:
            wanted = max(max(wanted, JOINT_SUBSTEPS), link.swing_rate() * tolerances.tick / MOST_SWING + 1.0)
        needed = max(needed, min(wanted, affordable))
    return i64(needed) if needed < float(MOST_SUBSTEPS) else MOST_SUBSTEPS
