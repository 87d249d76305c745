"""`pack --serve`: a packed site on this machine alone, served as plainly as a host would serve it."""

import contextlib
import functools
import sys
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from reactor.errors import ReactorError

LOOPBACK = "127.0.0.1"


class _Handler(SimpleHTTPRequestHandler):
    # Windows takes types from its registry, where a script is often plain text.
    extensions_map = {  # noqa: RUF012
        ".js": "text/javascript",
        ".css": "text/css",
        ".wasm": "application/wasm",
        ".svg": "image/svg+xml",
    }

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # the game may have been packed again
        super().end_headers()

    def log_message(self, format: str, *values: Any) -> None:
        pass


def serve(folder: Path, port: int) -> int:
    """Port 0 is any that is free."""
    try:
        server = ThreadingHTTPServer((LOOPBACK, port), functools.partial(_Handler, directory=str(folder)))
    except (OSError, OverflowError) as error:
        raise ReactorError(f"cannot serve on port {port}: {error}. Choose another with --port") from None
    with server, contextlib.suppress(KeyboardInterrupt):
        print("Serving it until Ctrl-C, at:", file=sys.stderr)
        print(f"http://{LOOPBACK}:{server.server_port}/", flush=True)
        server.serve_forever()
    return 0
