"""Polylines."""

import numpy as np

from render.quads import Floats, as_array, as_vec
from render.tree.strokes import stroke_quads
from render.unions import union


def stroke(starts: Floats, ends: Floats) -> Floats:
    """Lines as one union. Each row of both arrays is x, y, a width, red, green, blue and alpha."""
    if not len(starts):
        return np.empty((0, 16))
    quads = as_array(stroke_quads(as_vec(np.concatenate([starts, ends], axis=1)))).reshape(-1, 16).copy()
    if _is_mostly_joints(quads):  # the renderer counts overlaps once only in a stroke that is not quite opaque
        quads[:, 15] = np.minimum(quads[:, 15], 0.999)
    return union(quads)


def _is_mostly_joints(strokes: Floats) -> bool:
    """Whether overlaps at its joints would visibly thicken and roughen a polyline's soft edge.

    A round end of radius r stays within a pixel of the next line's edge for about sqrt(2r), on each side of a joint.
    """
    half_lengths, radii = strokes[:, 6] - strokes[:, 7], np.maximum(strokes[1:, 7], 0.5)
    return bool(np.sqrt(2 * radii).sum() > half_lengths.sum() / 2)
