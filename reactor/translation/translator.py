"""A run's language, and its texts in that language."""

from typing import Any, NamedTuple

from reactor.assets import Assets
from reactor.errors import did_you_mean
from reactor.scripts.signal import Signal
from reactor.translation.catalog import BLANKS, Translation, key_of
from reactor.translation.files import find_files, read_file
from reactor.translation.library import Library, library_of
from reactor.translation.pseudo import pseudo
from reactor.translation.settings import LanguageSettings
from reactor.translation.tags import PSEUDO, checked_language, closest, lineage


class Wording(NamedTuple):
    """What the present language means for the look of a text."""

    language: str | None = None
    """The tag by which to shape it, if the game has translations."""
    fonts: tuple[Any, ...] = ()
    other_fonts: tuple[Any, ...] = ()
    """Those of the game's other languages."""


class Translator:
    """`nodes.Game` offers it as `language` and the names beside that."""

    changed = Signal[str]()

    def __init__(self, settings: LanguageSettings, assets: Assets, system_language: str | None) -> None:
        self.system_language = system_language or settings.source
        self._settings = settings
        paths = find_files(settings.translations, assets)
        self._files = [assets.hold(path, "translations", read_file) for path in paths]
        self.library = self.read_library()
        self._chosen: tuple[str, Library] | None = None
        self.choose(None)

    def read_library(self) -> Library:
        """The library of the files' present versions, which `--watch` may have replaced."""
        return library_of(tuple(file.value for file in self._files), self._settings)

    def take(self, library: Library) -> None:
        """Go on with other translations, in the present language if they still have it."""
        self.library = library
        self.choose(self.language if self.language in (PSEUDO, *library.languages) else None)

    def choose(self, wanted: str | None) -> None:
        """Take the language that is closest to `wanted`, or with None to the system's. An error changes nothing."""
        tag = self.system_language if wanted is None else checked_language(wanted, "language")
        offered, source = self.library.languages, self._settings.source
        language = PSEUDO if tag == PSEUDO else closest(tag, offered)
        if language is None and wanted is not None:
            raise ValueError(f'the game has no language "{tag}"{did_you_mean(tag, offered)}: use {", ".join(offered)}')
        language = language or source
        if (language, self.library) == self._chosen:
            return
        tags = dict.fromkeys([*lineage(language), *lineage(source)])
        self._catalogs = [self.library.catalog(each) for each in tags if each in offered]
        self.language, self._chosen = language, (language, self.library)
        self.wording = self._wording()

    def _wording(self) -> Wording:
        settings = self._settings
        tag = settings.source if self.language == PSEUDO else self.language
        own = tuple(font for each in lineage(tag) for font in settings.fonts.get(each, ()))
        others = tuple(font for fonts in settings.fonts.values() for font in fonts if font not in own)
        return Wording(tag if settings.translations else None, own, others)

    def translate(self, text: str, context: str | None, count: int, untranslated: str) -> str:
        """The text with its placeholders still to be filled."""
        if (found := self.find(text, context, count)) is None:
            template = untranslated
        elif len(found.key.text) < len(key_of(text, context).text):  # a table's cells have no blanks at their ends
            start, _, end = text.partition(text.strip(BLANKS))
            template = start + found.text + end
        else:
            template = found.text
        return pseudo(template) if self.language == PSEUDO else template

    def find(self, text: str, context: str | None, count: int) -> Translation | None:
        keys = key_of(text, context), key_of(text.strip(BLANKS), context)
        found = (catalog.find(key, count) for catalog in self._catalogs for key in keys)
        return next(filter(None, found), None)
