"""Codecs of glm's vectors and matrices, and of numpy's numbers and arrays."""

import math
import re
from typing import Any

import numpy as np
from pyglm import glm

from reactor.saves.codecs.codec import TAG, Codec, CodecContext, CodecError, payload_of
from reactor.vectors import MutableVector, Vector

LARGEST_ARRAY = 256 * 2**20
_GLM_NAME = re.compile(r"([bdiu]\d*)?(vec\d|quat|mat\dx\d)")
VECTORS = frozenset({Vector, MutableVector, *(cls for name, cls in vars(glm).items() if _GLM_NAME.fullmatch(name))})
NUMPY_SCALAR = re.compile(r"bool|str_|u?int(8|16|32|64)|float(16|32|64)")
_DTYPE = re.compile(r"bool|u?int(8|16|32|64)|float(16|32|64)|complex(64|128)|>([iuf][248]|c8|c16)|[<>]U\d{1,8}")


class VectorCodec(Codec):
    """A vector or a quaternion is a list of numbers, and a matrix is a list of columns."""

    kinds = frozenset({list})
    admits_numeric = admits_lists = True

    def __init__(self, context: CodecContext, cls: type) -> None:
        super().__init__(context, cls)
        self._components = context.of(_annotation_like(cls().to_list()))

    def write(self, value: Any) -> Any:
        components = value.to_list()
        return self._components.encode(tuple(map(tuple, components) if type(components[0]) is list else components))

    def read(self, plain: list[Any]) -> Any:
        components = self._components.decode(plain)
        try:
            value = self.cls(*components)
        except (TypeError, OverflowError, SystemError):  # the last is glm's overflow on Windows
            value = None
        if value is None or (type(value[0]) is int and value.to_list() != list(components)):  # glm wraps ints around
            raise CodecError(f"The numbers do not fit a `{self.tag}`")
        return value


def _annotation_like(sample: Any) -> Any:
    return tuple[*map(_annotation_like, sample)] if type(sample) is list else type(sample)  # type: ignore[misc]


class NumpyScalarCodec(Codec):
    def encode_tagged(self, value: Any) -> Any:
        item = str.__str__(value) if isinstance(value, str) else value.item()  # `item` would drop a final NUL
        return {TAG: self.tag, "value": self.context.any.encode(item)}

    def read_tagged(self, plain: dict[str, Any]) -> Any:
        item = self.context.of(type(self.cls().item())).decode(payload_of(plain))
        try:
            with np.errstate(over="raise"):
                return self.cls(item)
        except ArithmeticError:
            raise CodecError(f"The number does not fit a `{self.tag}`") from None


class ArrayCodec(Codec):
    """Each row of numbers is one text, so that a grid looks like a grid in the file and takes little room.

    Nested lists are read too, for a field that was a list in an earlier release of the game.
    """

    kinds = frozenset({list})

    def __init__(self, context: CodecContext, cls: type, dtype_of_lists: type | None = None) -> None:
        super().__init__(context, cls)
        self._dtype_of_lists = dtype_of_lists

    def write(self, value: Any) -> Any:
        _check_array(str(value.dtype), value.shape)
        rows = value.ravel().tolist() if value.dtype.kind == "U" else []
        if value.dtype.kind != "U" and value.size:
            numbers = value.astype("uint8") if value.dtype.kind == "b" else value
            rows = [" ".join(map(repr, row)) for row in numbers.reshape(-1, (1, *value.shape)[-1]).tolist()]
        return {TAG: self.tag, "dtype": str(value.dtype), "shape": list(value.shape), "value": rows}

    def read(self, plain: list[Any]) -> Any:
        try:
            with np.errstate(over="raise"):
                array = np.array(plain, self._dtype_of_lists)
        except (TypeError, ValueError, ArithmeticError) as error:
            raise CodecError(f"The lists do not make an array: {error}") from None
        _check_array(str(array.dtype), array.shape)
        if array.dtype.kind != "f" and array.tolist() != plain:
            raise CodecError(f"The items do not all fit the dtype {array.dtype}")
        return array

    def read_tagged(self, plain: dict[str, Any]) -> Any:
        name, shape = str(plain.get("dtype")), self.context.of(list[int]).decode(plain.get("shape"))
        _check_array(name, shape)
        dtype, rows = np.dtype(name), self.context.of(list[str]).decode(payload_of(plain))
        try:
            items = rows if dtype.kind == "U" else _parse_rows(rows, dtype.kind, (1, *shape)[-1])
            if len(items) != math.prod(shape) or min(shape, default=0) < 0:
                raise ValueError(f"it has {len(items)} items")
            with np.errstate(over="raise"):
                array = np.array(items, dtype)
            if dtype.kind in "bU" and array.tolist() != items:
                raise ValueError("an item does not fit the dtype")
            return array.reshape(shape)
        except (ValueError, ArithmeticError) as error:
            raise CodecError(f"Expected an array of {name} in the shape {shape}, but {error}") from None


def _parse_rows(rows: list[str], kind: str, width: int) -> list[Any]:
    parse = {"f": float, "c": complex}.get(kind, int)
    items: list[Any] = []
    for number, row in enumerate(rows):
        if len(words := row.split()) != width:
            raise ValueError(f"row {number} has {len(words)} items")
        items += map(parse, words)
    return items


def _check_array(dtype: str, shape: Any) -> None:
    if not _DTYPE.fullmatch(dtype):
        raise CodecError(f"An array can hold bools, numbers or texts, but not the dtype {dtype}")
    if len(shape) > 64 or math.prod(shape) * np.dtype(dtype).itemsize > LARGEST_ARRAY:
        raise CodecError(f"The array is over the limit of {LARGEST_ARRAY // 2**20} MiB or 64 dimensions")
