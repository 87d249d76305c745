"""All of a game's translation files, each parsed once its language is needed."""

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING

from reactor.translation.catalog import Catalog
from reactor.translation.files import TranslationFile
from reactor.translation.settings import LanguageSettings

if TYPE_CHECKING:
    from reactor.translation.po import PoFile
    from reactor.translation.table import Table


def parsed(file: TranslationFile, source_language: str) -> "PoFile | Table":
    from reactor.translation.po import PoFile  # only now, so that a game with no translations needs no Babel
    from reactor.translation.table import Table

    return Table(file, source_language) if file.is_table else PoFile(file)


class Library:
    def __init__(self, files: Iterable[TranslationFile], settings: LanguageSettings) -> None:
        self._settings, source_language = settings, settings.source
        self._files = [parsed(file, source_language) for file in files]
        others = {language for file in self._files for language in file.languages} - {source_language}
        self.languages = [source_language, *sorted(others)]
        self._catalogs: dict[str, Catalog] = {}

    def catalog(self, language: str) -> Catalog:
        if language not in self._catalogs:
            source = None if language == self._settings.source else self.catalog(self._settings.source)
            found = (each for file in self._files if language in file.languages for each in file.translations(language))
            self._catalogs[language] = Catalog(language, found, source, self._settings.markup_problem)
        return self._catalogs[language]

    def check(self) -> None:
        """Raise for a mistake in any language."""
        for language in self.languages:
            self.catalog(language)


@functools.lru_cache(maxsize=4)
def library_of(files: tuple[TranslationFile, ...], settings: LanguageSettings) -> Library:
    """Cached by the files' texts, since tests and `--watch` start a game many times."""
    return Library(files, settings)
