"""Opening a packed game in Chromium, with no screen and software WebGL."""

import base64
import io
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from playwright.sync_api import Browser, Frame, Page, sync_playwright

PATIENCE_MS = 240_000
"""For any one wait. Nothing waits for a time, so this only ends a test that would hang."""

_FLAGS = [
    *("--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-watchdog", "--disable-quic"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_BARE = "#cover, #tools, #notice { display: none !important; }"
_EVALUATE = """
import js, json
game = js.reactor.host.run.runtime.game
js.reactor.host.run.call(lambda: json.dumps(eval({!r}, dict(game=game, scene=game.scenes[-1]))))
"""


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """Give the address of a plain server on loopback, which sends no special headers."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@contextmanager
def chromium() -> Iterator[Browser]:
    if (program := shutil.which("chromium")) is None:
        raise RuntimeError("chromium is not on the PATH: `python make.py web` installs it")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS, timeout=PATIENCE_MS)
        try:
            yield browser
        finally:
            browser.close()


class GamePage:
    """A tab, and the game in its `frame`. It keeps what the page has printed, complained of and asked for."""

    def __init__(self, page: Page, *, stepped: bool = False) -> None:
        """A page that is `stepped` gets no animation frames, so that only `step` moves its game."""
        self.page = page
        self.frame: Frame = page.main_frame
        self.printed: list[str] = []
        self.complaints: list[str] = []
        self.requests: list[str] = []
        page.set_default_timeout(PATIENCE_MS)
        if stepped:
            page.add_init_script("requestAnimationFrame = () => 0")
        page.on("console", lambda line: self._note(line.type, line.text))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))

    def open(self, address: str) -> str:
        """Load a game's page, or one with a game in a frame, and return the state that the game comes to."""
        response = self.page.goto(address)
        assert response is None or response.ok, f"there is no page at {address}"
        self.frame = self.page.frames[-1]
        return self.loaded()

    def loaded(self) -> str:
        self.wait("(document.body?.dataset.state ?? 'loading') !== 'loading'")
        return self.state

    @property
    def state(self) -> str:
        return str(self.frame.evaluate("document.body.dataset.state"))

    @property
    def message(self) -> str:
        return self.frame.inner_text("#cover")

    def start(self) -> Self:
        """Click the button that starts the game, and wait for its frames to begin."""
        assert self.state == "ready", self.message
        self.frame.click("#play")
        self.until("game.time > 0")
        return self

    def wait(self, condition: str) -> None:
        """Wait until a JavaScript expression is true."""
        self.frame.wait_for_function(f"() => {condition}", polling=50)

    def python(self, expression: str) -> Any:
        """Evaluate Python between two frames, as the game's own code. It has `game`, and the front `scene`."""
        assert self.state not in ("failed", "ended"), self.message
        return self.frame.evaluate("code => JSON.parse(reactor.pyodide.runPython(code))", _EVALUATE.format(expression))

    def until(self, expression: str) -> None:
        """Wait until a Python expression is true."""
        for _ in range(PATIENCE_MS // 50):
            if self.python(expression):
                return
            self.page.wait_for_timeout(50)
        raise TimeoutError(expression)

    def step(self, to: float) -> None:
        """Play one frame that ends at game time `to`."""
        self.frame.evaluate("to => reactor.host.frame(to)", to)

    def picture(self) -> NDArray[np.uint8]:
        """What the browser shows of the game, as rows of RGB, without the page's own messages."""
        return np.array(Image.open(io.BytesIO(self.page.screenshot(style=_BARE))).convert("RGB"))

    def screenshot(self) -> NDArray[np.uint8]:
        """The game's own `screenshot`, which unlike a window's picture does not depend on having a GPU."""
        width, height = self.python("game.size")
        pixels = base64.b64decode(
            self.python("__import__('binascii').b2a_base64(game.screenshot().tobytes()).decode()")
        )
        return np.frombuffer(pixels, np.uint8).reshape(height, width, 4)[..., :3]

    def _note(self, kind: str, text: str) -> None:
        if kind == "log":
            self.printed.append(text)
        elif "GPU stall due to ReadPixels" not in text:  # Chromium's advice on speed, for every screenshot
            self.complaints.append(text)
