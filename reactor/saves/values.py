"""Single values as a save's JSON, for data whose types are known only while the game runs."""

from typing import TYPE_CHECKING, Any

from reactor.saves.codecs.codec import Codec, CodecError

if TYPE_CHECKING:
    Encoded = Any
else:

    class Encoded:
        """The annotation of what `SaveEncoder.encode` returns, which a save stores as it is."""


class EncodedCodec(Codec):
    kinds = frozenset({type(None), bool, int, float, str, list, dict})

    def encode(self, value: Any) -> Any:
        return value

    def decode(self, plain: Any) -> Any:
        return plain


class SaveEncoder:
    """Turns values into the JSON of a save and back. Both ways raise `ValueError` for what does not fit."""

    def __init__(self) -> None:
        from reactor.saves.codecs.registry import CodecRegistry  # which takes some milliseconds to import

        self._registry = CodecRegistry()

    def encode(self, value: object, annotation: Any) -> Encoded:
        try:
            return self._registry.of(annotation).encode(value)
        except CodecError as error:
            raise ValueError(str(error) if error.path else error.reason) from None

    def decode(self, plain: Encoded, annotation: Any) -> Any:
        try:
            return self._registry.of(annotation).decode(plain)
        except CodecError as error:
            raise ValueError(str(error) if error.path else error.reason) from None
