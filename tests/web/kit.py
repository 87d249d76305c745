"""What the tests in a browser share."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import reactor
from reactor.display.offscreen import Picture

_POINT_ON_SAVE = """() => {
    const box = document.getElementById("save-recording").getBoundingClientRect();
    return [box.right - 10, box.top + box.height / 2];
}"""


def native_pictures(game, times, **settings) -> list[Picture]:
    """A headless run's pictures after the frames that a page plays: one at time 0, and one to each of `times`."""
    pictures = []
    with reactor.open_run(game, reactor.Settings(headless=True, seed=1, **settings)) as run:
        for time in (0, *times):
            run.step(time)
            pictures.append(run.call(run.runtime.screenshot)[..., :3])
    return pictures[1:]


def assert_alike(shown, native):
    """Two rasterisers round differently, by a few levels, and may disagree about a pixel that an edge just touches."""
    assert shown.shape == native.shape
    difference = np.abs(shown.astype(int) - native).max(axis=2)
    mean, share = difference.mean(), (difference > 12).mean()
    if not (mean < 1.5 and share < 0.002):
        path = Path(tempfile.mkdtemp(), "shown-native-difference.png")
        Image.fromarray(
            np.hstack([shown, native, np.dstack([(8 * difference).clip(0, 255).astype(np.uint8)] * 3)])
        ).save(path)
        raise AssertionError(f"the pictures differ by {mean:.2f} levels, and much in {share:.2%} of pixels: see {path}")
    assert native.std() > 10, "a blank picture would prove nothing"


def save_recording(tab, path):
    with tab.page.expect_download() as download:
        tab.page.mouse.click(*tab.frame.evaluate(_POINT_ON_SAVE))
    download.value.save_as(path)
    return path


def lose_context(tab):
    tab.frame.evaluate("(window.loser = canvas.getContext('webgl2').getExtension('WEBGL_lose_context')).loseContext()")


def restore_context(tab):
    tab.wait("document.body.dataset.state === 'paused'")
    tab.frame.evaluate("loser.restoreContext()")
    tab.wait("document.body.dataset.state !== 'paused'")


def set_hidden(tab, hidden):
    """A browser with no screen hides no tab, so this says what one with a screen would."""
    tab.frame.evaluate(
        """hidden => {
            Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def pass_frames(tab, count=2):
    """Wait until the page has had so many animation frames, and so has taken the input that came before."""
    tab.frame.evaluate("async count => { while (count--) await new Promise(requestAnimationFrame) }", count)
