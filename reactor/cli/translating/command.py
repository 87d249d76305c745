"""`python -m reactor translate`."""

import re
import sys
import unicodedata
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reactor.assets import Assets
from reactor.cli.arguments import COMMANDS, Parser
from reactor.cli.packing.contents import GameFiles
from reactor.cli.target import game_of, load_module, root_and_entry
from reactor.cli.translating.gathering import SourceText, gather
from reactor.cli.translating.updating import keys_in, trimmed, updated_po, updated_table
from reactor.errors import AssetError, ReactorError, writing
from reactor.running.playable import Description
from reactor.saves.files import write_atomically
from reactor.translation.catalog import Key
from reactor.translation.files import TABLES, TranslationFile, find_files, read_file
from reactor.translation.library import Library, parsed
from reactor.translation.placeholders import quoted
from reactor.translation.table import CONTEXT, KEY, NOTES, PLURAL, Table
from reactor.translation.tags import known_tag_in


def translate(argv: Sequence[str]) -> int:
    options = _parse(argv)
    module = load_module(options.target)
    description = game_of(module, options.target).description
    root, entry = root_and_entry(module)
    texts = gather(GameFiles(root, entry, description.folder, [], options.exclude).files)
    source, own = description.languages.source, _own_files(description, options.files)
    wanted = [path.resolve() for path in options.files] or own
    if not wanted:
        raise ReactorError(f"name a file to make, as in `reactor translate {options.target} locale/ja.po`")
    files = {path: read_file(path) if path.exists() else _blank(path) for path in dict.fromkeys([*own, *wanted])}
    if options.add and not any(files[path].is_table for path in wanted):
        raise ReactorError(f"--add is for a table. For gettext, name a new file, such as locale/{options.add[0]}.po")
    old = dict(files)
    for path in wanted:  # nothing is written until every file has been read
        others = [file for other, file in files.items() if other != path and other in own]
        files[path] = _updated(files[path], others, texts, options.add, source, root)
    for path in wanted:
        if files[path] != old[path] or not path.exists():
            with writing("translations", path):
                write_atomically(path, files[path].encoded(files[path].text))
            print(f'reactor: wrote "{path}"', file=sys.stderr)
    read = _own_files(description, options.files)
    for path in (path for path in wanted if path not in read and path.suffix.lower() != ".pot"):
        print(f'reactor: the game does not read "{path}" yet. Name it in Game(translations=...).', file=sys.stderr)
    library = Library([file for path, file in files.items() if path.suffix.lower() != ".pot"], description.languages)
    library.check()
    _report_near_misses(library, texts)
    _report(library, texts)
    return 0


def _parse(argv: Sequence[str]) -> Namespace:
    parser = Parser(prog="reactor translate", description=f"{COMMANDS['translate'].capitalize()}.", allow_abbrev=False)
    add = parser.add_argument
    add("target", help="a module, a package or a file that has a `game`")
    add(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="a .po, .pot, .csv or .tsv file (default: all of the game's)",
    )
    add("--add", action="append", default=[], metavar="LANGUAGE", help="give each table a column, such as pt_BR")
    add("--exclude", action="append", default=[], metavar="GLOB", help="gather nothing from what matches")
    options = parser.parse_intermixed_args(argv)
    for language in options.add:
        if known_tag_in(language) is None:
            parser.error(f'--add takes a language\'s tag, such as ja or pt_BR, and not "{language}"')
    for path in options.files:
        if path.suffix.lower() not in (".po", ".pot", *TABLES):
            parser.error(f'"{path}" has to end in .po, .pot, .csv or .tsv')
    options.add = list(map(known_tag_in, options.add))
    return options


def _own_files(description: Description, to_be_made: list[Path]) -> list[Path]:
    assets, paths = Assets(description.folder), []
    for name in description.languages.translations:
        try:
            paths += find_files((name,), assets)
        except AssetError:
            if not to_be_made:
                raise
    return [path.resolve() for path in paths]


def _blank(path: Path) -> TranslationFile:
    if path.suffix.lower() not in TABLES:
        return TranslationFile(path, "")
    header = ("," if path.suffix.lower() == ".csv" else "\t").join((KEY, CONTEXT, PLURAL, NOTES))
    return TranslationFile(path, f"{header}\n", "utf-8-sig", "\r\n")  # which is how a spreadsheet tells UTF-8


def _updated(
    file: TranslationFile,
    others: list[TranslationFile],
    texts: list[SourceText],
    added: list[str],
    source: str,
    root: Path,
) -> TranslationFile:
    """A text that another file has for all the same languages is left to that file."""
    content = parsed(file, source)
    languages, own = {*content.languages, *(added if file.is_table else ())}, keys_in(content)
    rivals = [parsed(other, source) for other in others]
    held = [set().union(*(keys_in(each) for each in rivals if tag in each.languages)) for tag in languages]
    elsewhere = (set.intersection(*held) if held else set()) - own
    texts = [text for text in texts if trimmed(text.key) not in elsewhere]
    text = updated_table(content, texts, added) if isinstance(content, Table) else updated_po(content, texts, root)
    return replace(file, text=text)


def _report(library: Library, texts: list[SourceText]) -> None:
    print(f"reactor: the game has {len(texts):,} texts", file=sys.stderr)
    for language in library.languages[1:]:
        catalog = library.catalog(language)
        done = sum(catalog.is_complete(text.key) or catalog.is_complete(trimmed(text.key)) for text in texts)
        print(f"  {language}: {done:,} translated, {len(texts) - done:,} to go", file=sys.stderr)


def _report_near_misses(library: Library, texts: list[SourceText]) -> None:
    """A spreadsheet corrects capitals, quotes and dots, which makes a key that the game never asks for."""

    def letters(key: Key) -> str:
        return re.sub(r"\W", "", unicodedata.normalize("NFKC", key.text + key.context).casefold())

    wanted, near = {trimmed(text.key) for text in texts}, {letters(text.key): text.key for text in texts}
    lines = {}
    for catalog in map(library.catalog, library.languages):
        for key, forms in catalog.entries.items():
            meant = near.get(letters(key))
            if (
                meant is not None
                and trimmed(key) not in wanted
                and not {meant, trimmed(meant)} & catalog.entries.keys()
            ):
                lines[next(iter(forms.values())).place] = f"{quoted(key.text)}, but one like it, {quoted(meant.text)}"
    for place, line in lines.items():
        print(f"reactor: {place}: the game has no text {line}. Copy the translation to that.", file=sys.stderr)
