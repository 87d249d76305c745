"""The large parts of Python itself, which a game for a desktop gets only if it may use them."""

import importlib.util
import re

from reactor.cli.packing.game import PackedGame
from reactor.cli.packing.needs import Needs
from reactor.cli.packing.references import with_parents

# Every package of the standard library that reaches the part.
_USING_SQLITE = {"dbm", "shelve", "sqlite3"}
_USING_OPENSSL = {
    *("asyncio", "ftplib", "hashlib", "hmac", "http", "imaplib", "logging.config", "logging.handlers", "nntplib"),
    *("poplib", "smtplib", "ssl", "urllib", "xml.dom", "xml.sax", "xmlrpc"),
}


def spare_modules(game: PackedGame, needs: Needs) -> set[str]:
    """SQLite takes 3 MB, and OpenSSL up to 9 MB. The engine's network has an OpenSSL of its own."""
    if needs.is_open:
        return set()
    code = game.code
    imported = {name for module in code.modules for name in with_parents(module)}
    spare = set() if imported & _USING_SQLITE else {"sqlite3", "_sqlite3"}
    # trio and numpy can open secure connections too. Some builds of Python, such as Fedora's, have no other hashes.
    is_named = any(re.search("ssl|https", word, re.IGNORECASE) for word in code.words | code.texts)
    has_hashes = any(map(importlib.util.find_spec, ("_sha2", "_sha256")))
    if has_hashes and not is_named and not imported & _USING_OPENSSL:
        spare |= {"ssl", "_ssl", "_hashlib"}
    return spare
