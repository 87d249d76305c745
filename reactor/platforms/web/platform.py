"""The platform of a web page."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from reactor.display.gamepads import Gamepads
from reactor.platforms.clocks import WallClock
from reactor.platforms.jobs import start_job
from reactor.platforms.protocols import Platform
from reactor.platforms.web.input import read_gamepads
from reactor.platforms.web.sound import WebSound
from reactor.platforms.web.window import WebWindow
from reactor.running.playable import Description
from reactor.translation.tags import tag_in


class _PageClock(WallClock):
    """Makes up for none of a pause, in which the sound has stood still as well."""

    def __init__(self, page: Any, fps: float | None) -> None:
        super().__init__(fps)
        self._page = page

    def next_time(self, now: float, speed: float) -> float:
        time = super().next_time(now, speed)
        return now if self._page.wasPaused else time


def open_web(page: Any, description: Description, closing: ExitStack) -> Platform:
    """`page` is the object that `page/main.js` makes, with a member for each of its parts."""
    window = WebWindow(page, description)
    devices, sound = window.input, WebSound(page.sound)
    closing.callback(sound.close)
    return Platform(
        window=window,
        input_devices=[devices, devices.touch, Gamepads(partial(read_gamepads, page.input), lambda: devices.focused)],
        sound_device=sound,
        storage=lambda save_name: Path(page.saves.folderOf(save_name)),
        system_language=lambda: tag_in(page.language),
        touch_screen=page.touchScreen,
        start_job=start_job,
        frame_clock=partial(_PageClock, page),
    )
