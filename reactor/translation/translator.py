"""A run's language, and its texts in that language."""

from reactor.assets import AssetPath, Assets
from reactor.errors import did_you_mean
from reactor.scripts.signal import Signal
from reactor.translation.catalog import BLANKS, Translation, key_of
from reactor.translation.files import find_files, read_file
from reactor.translation.library import Library, library_of
from reactor.translation.pseudo import pseudo
from reactor.translation.settings import LanguageSettings
from reactor.translation.tags import PSEUDO, checked_language, closest, lineage


class Translator:
    """`nodes.Game` offers it as `language` and the names beside that."""

    changed = Signal[str]()

    def __init__(self, settings: LanguageSettings, assets: Assets, system_language: str | None) -> None:
        self.system_language = system_language or settings.source
        self._settings = settings
        paths = find_files(settings.translations, assets)
        self._files = [assets.hold(path, "translations", read_file) for path in paths]
        self.library = self.read_library()
        self.language = settings.source
        self.choose(None)

    def read_library(self) -> Library:
        """The library of the files' present versions, which `--watch` may have replaced."""
        return library_of(tuple(file.value for file in self._files), self._settings.source)

    def choose(self, wanted: str | None) -> None:
        """Take the language that is closest to `wanted`, or with None to the system's. An error changes nothing."""
        tag = self.system_language if wanted is None else checked_language(wanted, "language")
        offered, source = self.library.languages, self._settings.source
        language = PSEUDO if tag == PSEUDO else closest(tag, offered)
        if language is None and wanted is not None:
            raise ValueError(f'the game has no language "{tag}"{did_you_mean(tag, offered)}: use {", ".join(offered)}')
        language = language or source
        tags = dict.fromkeys([*lineage(language), *lineage(source)])
        self._catalogs = [self.library.catalog(each) for each in tags if each in offered]
        self.language = language

    @property
    def fonts(self) -> tuple[tuple[AssetPath, ...], tuple[AssetPath, ...]]:
        """The fonts of the present language, and those of all the others."""
        fonts = self._settings.fonts
        tags = lineage(self._settings.source if self.language == PSEUDO else self.language)
        own = tuple(path for tag in tags for path in fonts.get(tag, ()))
        return own, tuple(path for paths in fonts.values() for path in paths if path not in own)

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
