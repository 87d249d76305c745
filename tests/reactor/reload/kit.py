"""A game under `--watch`, in a process of its own, and what it prints."""

import contextlib
import queue
import subprocess
import sys
import threading
import time

from tests.desktop import INTERRUPTIBLE, press_ctrl_c, stopped
from tests.kit import environment

REPORTING = """
def report(game, look):
    '''Print what `look` gives whenever that changes, but not on the way back.'''
    async def keep_looking():
        last = None
        while True:
            await game.frame
            if not current_runtime().fast_forwarding and (seen := look()) != last:
                print("sees", last := seen)
    game.spawn(keep_looking)

def colours(game, *points):
    picture = game.screenshot()
    return " ".join(bytes(picture[y, x, :3]).hex() for x, y in points)
"""


class Watched:
    """With `takes_turns` it runs only while the test waits for it, and so never meets a file that is half written."""

    def __init__(self, process, takes_turns):
        self.process = process
        self._takes_turns, self._stop = takes_turns, contextlib.ExitStack()
        self.lines = []
        self._coming = queue.SimpleQueue()
        self.reader = threading.Thread(target=lambda: [*map(self._coming.put, process.stdout), self._coming.put(None)])
        self.reader.start()

    def until(self, text):
        """All that it prints from now up to a line that has `text`."""
        self._stop.close()
        start = len(self.lines)
        while len(self.lines) == start or text not in self.lines[-1]:
            try:
                line = self._coming.get(timeout=60)
            except queue.Empty:
                line = None
            assert line is not None, f"waited for {text!r}, after:\n{''.join(self.lines[-40:])}"
            self.lines.append(line)
        self._end_turn()
        return "".join(self.lines[start:])

    def leave_running(self, seconds):
        """Give it the chance to do what it should not."""
        self._stop.close()
        time.sleep(seconds)
        self._end_turn()

    def wait(self):
        self._stop.close()
        return self.process.wait(60)

    def end(self):
        press_ctrl_c(self.process)
        return self.wait()

    def _end_turn(self):
        if self._takes_turns:
            self._stop.enter_context(stopped(self.process))


@contextlib.contextmanager
def watched(folder, *arguments, program=("-m", "reactor"), display=None, fps=10, **changes):
    mode = ("--headless",) if display is None else ()
    command = [sys.executable, "-u", *program, *map(str, arguments), "--watch", "--fps", str(fps), *mode]
    variables = environment(DISPLAY=display, PYTHONDONTWRITEBYTECODE=None, TMPDIR=str(folder)) | changes
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, **INTERRUPTIBLE}
    with subprocess.Popen(command, cwd=folder, env=variables, **pipes) as process:
        game = Watched(process, takes_turns=display is None)
        try:
            yield game
        finally:
            process.kill()
            game.reader.join()


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    (draft := path.with_suffix(".draft")).write_text(text.replace(old, new), "utf-8")
    draft.replace(path)
