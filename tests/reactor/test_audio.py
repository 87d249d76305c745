import sys
import types

import numpy as np
import pytest
import soundfile
import trio

from nodes import Node, Sound
from reactor import Gone
from reactor.audio.speaker import BACKLOG, CUSHION, Speaker
from tests.kit import collect, in_game, play, save_sound, settled


@pytest.fixture
def mix(tmp_path):
    """Play a test, and return the left channel of its sound."""
    save_sound(tmp_path / "flat.wav", np.full(4_800, 0.25))
    save_sound(tmp_path / "ramp.wav", np.linspace(0.1, 0.9, 4_800))

    def run(body, **settings):
        play(body, folder=tmp_path, wav=tmp_path / "out.wav", **settings)
        samples, rate = soundfile.read(tmp_path / "out.wav")
        assert (rate, samples.shape[1]) == (48_000, 2)
        return samples[:, 0]

    return run


RAMP = np.linspace(0.1, 0.9, 4_800)


@pytest.mark.parametrize("fps", [23, 144])
def test_sounds_start_on_their_sample_and_add_up(mix, fps):
    async def body(scene):
        await trio.sleep(0.01)
        Sound("flat.wav").play()
        await trio.sleep(0.05)
        Sound("flat.wav", volume=0.5).play()
        await trio.sleep(0.44)

    expected = np.zeros(24_000)
    expected[480:5_280] += 0.25
    expected[2_880:7_680] += 0.125
    np.testing.assert_allclose(mix(body, fps=fps), expected, atol=1e-4)


def test_a_loop_has_no_gap(mix):
    async def body(scene):
        Sound("ramp.wav", loop=True).play()
        await trio.sleep(0.3)

    np.testing.assert_allclose(mix(body, fps=23), np.tile(RAMP, 3), atol=1e-4)


def test_a_sound_pauses_and_ends_with_its_node(mix):
    async def body(scene):
        node = scene.add(Node())
        node.add(Sound("ramp.wav")).play()
        for change in (node.pause, node.resume, node.destroy, lambda: None):
            await trio.sleep(0.025)
            change()

    silence = np.zeros(1_200)
    np.testing.assert_allclose(mix(body), np.hstack([RAMP[:1_200], silence, RAMP[1_200:2_400], silence]), atol=1e-4)


def test_slow_motion_stretches_sound(mix):
    async def body(scene):
        scene.game.speed = 0.5
        await Sound("ramp.wav").play()

    samples = mix(body)
    assert len(samples) == 9_600
    np.testing.assert_allclose(samples[:-2:2], RAMP[:-1], atol=1e-4)


def test_another_rate_keeps_its_pitch_and_length(mix, tmp_path):
    save_sound(tmp_path / "tone.wav", 0.5 * np.sin(np.arange(22_050) * 2 * np.pi * 440 / 22_050), 22_050)

    async def body(scene):
        await Sound("tone.wav").play()

    samples = mix(body)
    assert (len(samples), np.abs(np.fft.rfft(samples)).argmax()) == (48_000, 440)


def test_a_loud_mix_does_not_wrap_around(mix):
    async def body(scene):
        for _ in range(6):
            playback = Sound("flat.wav").play()
        await playback

    assert mix(body).min() > 0.999


@in_game
async def test_a_sound_with_no_parent_belongs_to_the_node_that_plays_it(scene):
    node, playbacks = scene.add(Node()), []

    async def make_noise():
        playbacks.append(Sound("half_second.wav").play())

    node.spawn(make_noise)
    await settled()
    node.destroy()
    with pytest.raises(Gone, match="a sound of /Level/Node"):
        await playbacks[0]


@in_game
async def test_a_sound_ends_at_its_game_time_or_when_stopped(scene):
    sound = scene.add(Sound("half_second.wav"))
    ticks = collect(scene.game.tick)
    assert await sound.play()
    assert (scene.game.time, len(ticks), sound.playing) == (0.5, 30, False)
    playback = sound.play()
    assert sound.playing
    sound.stop()
    assert not await playback


@pytest.fixture
def device(monkeypatch):
    """A speaker, and a function that pulls frames from it as a device would."""
    streams = []

    def stream(*_, callback, **__):
        streams.append(callback)
        return types.SimpleNamespace(start=lambda: None, close=lambda: None)

    monkeypatch.setitem(sys.modules, "sounddevice", types.SimpleNamespace(OutputStream=stream))
    speaker = Speaker()
    speaker.open()

    def pull(count):
        out = np.full((count, 2), np.nan, np.float32)
        streams[0](out, count, None, None)
        return out[:, 0]

    return speaker, pull


def counting(start, stop):
    return np.repeat(np.arange(start, stop, dtype=np.float32)[:, None], 2, axis=1)


def test_the_device_gets_silence_until_there_is_a_cushion_and_then_every_frame(device):
    speaker, pull = device
    speaker.write(counting(1, 801))
    assert not pull(256).any()
    speaker.write(counting(801, 4_001))
    heard = np.hstack([pull(256) for _ in range(16)])
    np.testing.assert_array_equal(heard, np.hstack([np.arange(1, 4_001), np.zeros(96)]))


def test_sound_does_not_fall_ever_further_behind(device):
    speaker, pull = device
    speaker.write(counting(0, 2 * BACKLOG))
    assert pull(256)[0] == 2 * BACKLOG - CUSHION - 256


def test_a_device_that_stops_is_given_up_with_one_warning(device, caplog):
    speaker, _ = device
    for _ in range(100):
        speaker.write(counting(0, BACKLOG))
    assert caplog.messages == ["playing without sound: the sound device has stopped"]
