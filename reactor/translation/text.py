"""A text that is translated whenever it is shown."""

import operator
from dataclasses import dataclass, field, replace
from typing import Any

from reactor.running.runtime import current_runtime
from reactor.translation.placeholders import COUNT, placeholders_in, quoted, without_count


@dataclass(frozen=True)
class Translatable:
    """What `tr` returns. Its `str` is the text in the present language, which a label that has it follows."""

    text: str
    plural: str | None = None
    context: str | None = None
    values: dict[str, Any] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str) or not all(
            isinstance(each, str | None) for each in (self.plural, self.context)
        ):
            raise TypeError(f"tr takes strings, not {self.text!r}, plural={self.plural!r}, context={self.context!r}")
        found = []
        for text in (self.text, self.plural or self.text):
            try:
                found.append(without_count(placeholders_in(text)))
            except ValueError as error:
                raise ValueError(f"{quoted(text)} {error}") from None
        if found[0] != found[1]:
            raise ValueError(f"{quoted(self.text)} and its plural need the same placeholders, apart from {{{COUNT}}}")

    def format(self, /, **values: object) -> "Translatable":
        """The same text with these values too, which is still to be translated."""
        return replace(self, values=self.values | values)

    def __str__(self) -> str:
        count, runtime = self._count(), current_runtime()
        template = self.text if self.plural is None or count == 1 else self.plural
        if runtime is not None:
            template = runtime.translator.translate(self.text, self.context, count, template)
        for name, _ in placeholders_in(template):
            if name not in self.values:
                raise ValueError(f"{quoted(template)} needs a value for {{{name}}}: give tr {name}=...")
        return type(self.text)(template).format(**self.values)  # a `Markup` escapes the values

    @property
    def place(self) -> str | None:
        """The file and the line of its translation into the present language, if it has one."""
        runtime = current_runtime()
        found = None if runtime is None else runtime.translator.find(self.text, self.context, self._count())
        return None if found is None else str(found.place)

    def __format__(self, form: str) -> str:
        return format(str(self), form)

    def __bool__(self) -> bool:
        return bool(self.text)

    def _count(self) -> int:
        count: Any = self.values.get(COUNT)
        try:
            return abs(operator.index(count))
        except TypeError:
            if self.plural is None:
                return 1
            raise TypeError(f"{quoted(self.text)} has a plural, so it needs a whole count=, not {count!r}") from None


def tr(text: str, /, *, plural: str | None = None, context: str | None = None, **values: object) -> Translatable:
    """Mark a text for translation: `tr("Hello, {name}!", name=hero.name)`.

    `count=` chooses between `text` and `plural`. `context` tells equal texts apart, such as a verb and a noun.
    """
    return Translatable(text, plural, context, values)
