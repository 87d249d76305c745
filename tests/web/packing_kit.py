"""Packing for the tests here."""

import sys
from pathlib import Path

from tests.kit import reactor

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["pack_for_web", "zstd"]


def pack_for_web(*arguments, out, **options):
    """Return the site's folder."""
    run = reactor("pack", *arguments, "--for", "web", "--out", out, timeout=None, **options)
    assert run.returncode == 0, run.stderr
    return Path(run.stdout.splitlines()[-1]).parent
