"""What a page sends to the speakers, beside the desktop's `--wav` of the same game.

A busy machine may starve the mixer at any time. That costs a fade on both sides of the gap and never a sample, so these
tests compare what is left without the gaps, and `tests/bench/web_sound.py` counts them.
"""

import numpy as np
import pytest
import soundfile

from tests.kit import reactor
from tests.web.sound_kit import recording, stall, start_recording, without_gaps, write_game

FADE = 128
LONGEST_QUEUE = 24 * 480
TOLERANCE = 3 / 2**15
"""`--wav` rounds down to 16 bits."""
SETTLED = 36_000
"""Frames after which the echo of the fades has died. Their steps follow the mixer's blocks, which lie otherwise."""

_HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    """The folder of the game, with its mix."""
    game = write_game(tmp_path_factory.mktemp("sound") / "game")
    assert reactor(game, "--headless", "--seconds", 30, "--fps", 1, "--wav", game.with_name("mix.wav")).returncode == 0
    return game.parent


@pytest.fixture(scope="module")
def tab(browse_for_module):
    return browse_for_module("sounds/?fps=10", size=(200, 200))


@pytest.fixture(scope="module")
def played(tab):
    """The recording of a click, two later sounds, a stall and a hidden spell, and the stretch of the stall."""
    start_recording(tab)
    tab.wait("recordedUntil > recordedFrom + 0.1")
    assert tab.frame.evaluate("heard") == 0, "nothing is heard before the click"
    tab.start()
    tab.wait("heard > 0.2")
    tab.python("game.scenes[0].play('blip.wav')")
    stalled = stall(tab, 1.5)
    tab.frame.evaluate(_HIDE, True)
    tab.wait("reactor.sound.context.state === 'suspended'")
    heard = tab.frame.evaluate("heard")
    tab.frame.evaluate(_HIDE, False)
    tab.wait(f"heard > {max(heard + 0.5, 1.5)}")
    return recording(tab), stalled


def test_streamed_and_looped_sound_with_pitch_and_effects_is_the_desktops_through_a_stall_and_a_pause(played, desktop):
    samples, gaps = without_gaps(played[0][:, 0])
    mix = soundfile.read(desktop / "mix.wav")[0][1:, 0]  # whose first sample is 0
    count = min(len(samples), len(mix))
    is_whole = np.arange(count) >= SETTLED
    for gap in gaps:
        is_whole[max(0, gap - FADE) : gap + FADE] = False
    assert len(gaps) >= 1, "the hidden page was silent"
    assert is_whole.sum() > 24_000
    assert np.abs(samples[:count] - mix[:count])[is_whole].max() < TOLERANCE


def test_a_pause_does_not_click(played, desktop):
    steepest = np.abs(np.diff(soundfile.read(desktop / "mix.wav")[0][:, 0])).max()
    assert np.abs(np.diff(played[0][:, 0])).max() < steepest + 1 / FADE


def test_the_mixer_goes_on_while_the_game_stalls(played):
    samples, stalled = played
    assert np.count_nonzero(samples[stalled, 0]) > LONGEST_QUEUE


def test_a_later_sound_is_heard_whole(played, desktop):
    blip, right = soundfile.read(desktop / "blip.wav")[0], played[0][:, 1]
    heard, gaps = without_gaps(right)
    assert len(heard) == len(blip)
    faded = np.count_nonzero(np.abs(heard - blip) > TOLERANCE)
    assert faded <= 2 * FADE * (len(gaps) + 1) and np.abs(heard).max() == pytest.approx(0.3, abs=0.01)


def test_every_format_is_as_long_as_on_the_desktop(tab, desktop):
    names = ("music.ogg", "hum.flac", "blip.wav", "a.mp3", "a.opus")
    assert tab.python("game.scenes[0].lengths") == [soundfile.info(desktop / name).duration for name in names]


def test_sound_that_the_system_took_away_comes_back_without_what_was_played_meanwhile(tab, played):
    tab.frame.evaluate("reactor.sound.context.suspend()")
    tab.until("not game.audio.commands.heard")
    tab.python("game.scenes[0].play('blip.wav')")
    tab.until(f"game.time > {tab.python('game.time') + 0.1}")
    before, heard = len(recording(tab)), tab.frame.evaluate("heard")
    tab.frame.evaluate("reactor.sound.context.resume()")
    tab.until("bool(game.audio.commands.heard)")
    tab.wait(f"heard > {heard + 1}")
    assert np.abs(recording(tab)[before:, 1]).max() < 1e-12


def test_an_effects_error_stops_the_game_with_its_line(tab, played):
    tab.python("game.scenes[0].add_gain('loud')")
    tab.wait("document.body.dataset.state === 'failed'")
    assert "return np.tanh(samples * self.gain)" in tab.message
