"""Sound in Chromium, as recorded from the page's output."""

import os
import tempfile
from pathlib import Path

import numpy as np

from tests.kit import reactor
from tests.web.sound_kit import recording, stall, start_recording, without_gaps, write_game


def renderers():
    """The CPU seconds and the resident megabytes of the renderers that this process has started."""
    seconds = megabytes = 0
    unread = [Path("/proc/self")]
    while unread:
        process = unread.pop()
        for children in process.glob("task/*/children"):
            unread += [Path("/proc", child) for child in children.read_text().split()]
        if b"--type=renderer" in (process / "cmdline").read_bytes():
            fields = (process / "stat").read_text().rpartition(")")[2].split()
            seconds += (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
            megabytes += int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6
    return np.array([seconds, megabytes])


def measure(tab):
    before = renderers()
    tab.wait("reactor.sound.isReady")
    yield "starting the mixer's worker", "{:.1f} s of CPU time, and {:.0f} MB".format(*renderers() - before)
    start_recording(tab)
    tab.start()
    tab.wait("heard > 1")

    def now():
        return round(48_000 * tab.frame.evaluate("reactor.sound.context.currentTime - recordedFrom"))

    first, plays = now(), []
    while now() < first + 30 * 48_000:
        plays.append(
            tab.python("[game.scenes[0].play('blip.wav'), __import__('js').reactor.sound.context.currentTime][1]")
        )
        tab.page.wait_for_timeout(473)
    steady = slice(first, now())
    stalls = [stall(tab, 0.5) for _ in range(5)]
    first = now()
    tab.python("game.scenes[0].play('late.ogg')")
    tab.page.wait_for_timeout(1_000)
    loading, samples = slice(first, now()), recording(tab)

    def gaps(*stretches):
        return str(sum(len(without_gaps(samples[stretch, 0])[1]) for stretch in stretches))

    heard = np.flatnonzero(np.abs(samples[:, 1]) > 0.01) / 48_000 + tab.frame.evaluate("recordedFrom")
    delays = 1e3 * (heard[np.searchsorted(heard, plays)] - plays)
    yield "gaps in 30 s", gaps(steady)
    yield "from play to the page's output", f"{np.median(delays):.0f} ms, and at most {max(delays):.0f}"
    yield "gaps in five stalls of 0.5 s of the page's thread", gaps(*stalls)
    yield "gaps while 10 s of Vorbis are decoded and resampled", gaps(loading)


def rows():
    from tools.web.browser import GamePage, chromium, serving

    with tempfile.TemporaryDirectory() as name:
        packed = reactor("pack", write_game(Path(name, "game")), "--for", "web", "--out", name, timeout=None)
        assert packed.returncode == 0, packed.stderr
        with serving(next(Path(name).glob("*-web"))) as address, chromium() as browser:
            tab = GamePage(browser.new_page(viewport={"width": 200, "height": 200}))
            tab.open(address)
            for what, figure in measure(tab):
                yield what, figure, ""
