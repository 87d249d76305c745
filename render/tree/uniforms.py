"""What the render tree knows of a material, so that quads whose materials differ a little can share a draw call."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

OWN_FLOATS: Final = 16
"""How many numbers of a material's uniforms each quad can have for itself."""


@final
class Uniforms:
    def __init__(self) -> None:
        self.shared: object = None
        """The code and the other uniforms, which have to be equal within a draw call. None is equal to nothing."""
        self.own: vec[float] = vec[float]([0.0] * OWN_FLOATS)

    def write(self, first: i64, values: tuple[float, ...]) -> None:
        for value in values:
            self.own[first] = value
            first += 1

    def batches_with(self, other: "Uniforms") -> bool:
        return other is self or (self.shared is not None and bool(self.shared == other.shared))


def own_values(materials: list[Uniforms], ends: vec[i64], floats: i64) -> vec[float]:
    """So many of the own numbers for each quad. Each material has the quads up to its end."""
    table = vec[float]([0.0] * (floats * ends[len(ends) - 1]))
    at: i64 = 0
    for index in range(len(ends)):
        own = materials[index].own
        while at < floats * ends[index]:
            for part in range(floats):
                table[at + part] = own[part]
            at += floats
    return table
