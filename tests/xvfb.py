"""An X display with no screen."""

import contextlib
import os
import select
import subprocess
import tempfile
from collections.abc import Iterator


@contextlib.contextmanager
def xvfb() -> Iterator[str]:
    """Start a server, and yield the name of its display."""
    read, write = os.pipe()
    command = ["Xvfb", "-displayfd", str(write), "-screen", "0", "1280x900x24", "-nolisten", "tcp", "-noreset"]
    with tempfile.TemporaryFile() as log, subprocess.Popen(command, pass_fds=[write], stderr=log) as server:
        os.close(write)
        try:
            with os.fdopen(read) as pipe:
                number = select.select([pipe], [], [], 60)[0] and pipe.readline().strip()
                assert number, f"Xvfb did not start: {os.pread(log.fileno(), 9_000, 0).decode()}"
                yield f":{number}"
        finally:
            server.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):  # it can miss a signal as it goes to sleep
                server.wait(5)
            server.kill()
