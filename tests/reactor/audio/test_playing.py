import math

import numpy as np
import pytest
import soundfile
import trio
from hypothesis import given, settings
from hypothesis import strategies as st

from nodes import Node, Scene, Sound
from reactor import Echo, Gone, LowPass
from tests.kit import collect, in_game, play, save_sound, settled, ticks
from tests.reactor.audio.signals import RAMP, loudness, same, steepest, tone


@pytest.mark.parametrize("fps", [23, 144])
def test_sounds_start_on_their_sample_and_add_up(mix, fps):
    async def body(scene):
        await trio.sleep(0.0101)
        Sound("flat.wav").play()
        await trio.sleep(0.05)
        Sound("flat.wav", volume=0.5).play()
        await trio.sleep(0.4399)

    expected = np.zeros(24_000)
    expected[485:5_285] += 0.25
    expected[2_885:7_685] += 0.125
    same(mix(body, fps=fps), expected)


@pytest.mark.parametrize("fps", [48_000 / 512, 23])
def test_sounds_played_at_an_even_pace_come_out_evenly(mix, tmp_path, fps):
    save_sound(tmp_path / "click.wav", [0.5])

    async def body(scene):
        for _ in range(8):
            Sound("click.wav").play()
            await ticks(scene, 12)

    assert list(np.flatnonzero(mix(body, fps=fps))) == [9_600 * beat for beat in range(8)]


def test_a_loop_has_no_gap(mix):
    async def body(scene):
        Sound("ramp.wav", loop=True).play()
        await trio.sleep(0.5)

    same(mix(body, fps=23), np.tile(RAMP, 5))


@pytest.mark.parametrize("in_one_file", [False, True])
def test_a_loop_follows_its_intro_with_no_gap(mix, tmp_path, in_one_file):
    intro, loop = np.linspace(-0.9, -0.1, 1_000), np.linspace(0.1, 0.9, 300)
    for name, samples in {"intro": intro, "loop": loop, "both": np.hstack([intro, loop])}.items():
        save_sound(tmp_path / f"{name}.wav", samples)

    async def body(scene):
        if in_one_file:
            Sound("both.wav", loop=True, loop_start=1_000 / 48_000).play()
        else:
            Sound("loop.wav", loop=True, intro="intro.wav").play()
        await trio.sleep(13_000 / 48_000)

    same(mix(body, fps=48_000 / 256), np.hstack([intro, np.tile(loop, 40)]))


def test_a_sound_pauses_and_ends_with_its_node_and_loses_nothing_by_the_pause(mix):
    async def body(scene):
        node = scene.add(Node())
        node.add(Sound("ramp.wav")).play()
        for change in (node.pause, node.resume, node.destroy, lambda: None):
            await trio.sleep(0.03)
            change()

    first, paused, second, after = mix(body).reshape(4, -1)
    same(first, RAMP[:1_440])
    same(second[480:], RAMP[1_920:2_880])
    assert not paused[480:].any() and not after[480:].any()


CHANGES = {
    "stop": lambda sound: sound.stop(),
    "destroy": lambda sound: sound.destroy(),
    "pause or resume": lambda sound: sound.resume() if sound.paused else sound.pause(),
    "volume": lambda sound: setattr(sound, "volume", 1 - sound.volume),
    "pan": lambda sound: setattr(sound, "pan", -1 if sound.pan > 0 else 1),
    "pitch": lambda sound: setattr(sound, "pitch", 2.3 - sound.pitch),
    "fade": lambda sound: sound.stop(fade=1e-5),
    "bus": lambda sound: setattr(sound.game.audio.sfx, "volume", 1 - sound.game.audio.sfx.volume),
    "mute": lambda sound: setattr(sound.game.audio.master, "muted", not sound.game.audio.master.muted),
    "from the middle": lambda sound: (sound.stop(), sound.play(start=0.05)),
}


@settings(max_examples=60)
@given(st.lists(st.tuples(st.sampled_from(sorted(CHANGES)), st.integers(0, 1_000)), min_size=1, max_size=6))
def test_no_change_clicks(tmp_path_factory, changes):
    folder = tmp_path_factory.mktemp("clicks")
    save_sound(folder / "hum.wav", 0.25 + tone(10, 4_800, size=0.05))

    async def body(scene):
        sound = scene.add(Sound("hum.wav", loop=True))
        sound.play()
        await trio.sleep(0.02)
        for name, frames in changes:
            await trio.sleep(frames / 48_000)
            if sound.alive:
                CHANGES[name](sound)
        await trio.sleep(0.04)

    play(body, folder=folder, wav=folder / "out.wav")
    assert steepest(soundfile.read(folder / "out.wav")[0]) < 0.003  # a cut would be a step of 0.2


def test_what_is_changed_as_a_sound_starts_holds_from_its_first_sample(mix):
    async def body(scene):
        Sound("ramp.wav").play().stop()
        playback = Sound("flat.wav").play()
        playback.volume = 0.5
        scene.game.audio.sfx.volume = 0.5
        await playback

    same(mix(body), np.full(4_800, 0.0625))


@pytest.mark.parametrize(("pan", "expected"), [(-1, (1, 0)), (0, (1, 1)), (0.5, (0.5**0.5, 1))])
def test_pan_turns_the_far_side_down(mix, tmp_path, pan, expected):
    save_sound(tmp_path / "stereo.wav", np.tile([0.5, -0.25], (480, 1)))

    async def body(scene):
        await Sound("stereo.wav", pan=pan).play()

    same(mix(body, both=True), np.tile(np.multiply(expected, [0.5, -0.25]), (480, 1)))


@pytest.mark.parametrize("pitch", [0.5, 1.25, 3])
def test_pitch_changes_the_note_and_the_length(mix, pitch):
    async def body(scene):
        assert await Sound("tone.wav", pitch=pitch).play()

    samples = mix(body)
    assert len(samples) == round(48_000 / pitch)
    same(samples[4:-4], tone(440 * pitch, len(samples))[4:-4])


def test_a_change_of_pitch_moves_the_end_and_keeps_the_phase(mix, tmp_path):
    async def body(scene):
        sound = Sound("tone.wav")
        playback = sound.play()
        await trio.sleep(0.25)
        sound.pitch = 1.5
        await trio.sleep(0.1)
        assert playback.position == pytest.approx(0.4)
        await playback
        assert scene.game.time == 0.75

    play(body, folder=tmp_path)
    places = np.hstack([np.arange(12_000), 12_000 + 1.5 * np.arange(24_000)])
    same(mix(body)[:-2], 0.5 * np.sin(places * 2 * np.pi * 440 / 48_000)[:-2])


def test_slow_motion_stretches_sound(mix):
    async def body(scene):
        scene.game.speed = 0.5
        await Sound("ramp.wav").play()

    samples = mix(body)
    assert len(samples) == 9_600
    same(samples[::2], RAMP)


def test_fades_follow_a_quarter_sine_and_a_fade_out_ends_the_sound(mix):
    async def body(scene):
        playback = Sound("flat.wav", loop=True).play(fade=0.5)
        await trio.sleep(0.5)
        playback.stop(fade=1)
        playback.stop(fade=5)
        assert await playback is False

    stages = np.hstack([np.arange(24_000) / 24_000, 1 - np.arange(48_000) / 48_000])
    same(mix(body), 0.25 * np.sin(stages * np.pi / 2))


def test_a_tween_of_volume_is_a_straight_line(mix):
    async def body(scene):
        sound = Sound("flat.wav", loop=True)
        sound.play()
        await sound.tween("volume", to=0, seconds=0.5)

    same(mix(body, fps=23)[800:], 0.25 * (1 - np.arange(23_200) / 24_000), within=0.003)


def test_a_sound_can_start_in_the_middle(mix):
    async def body(scene):
        await Sound("ramp.wav").play(start=0.04)

    same(mix(body)[480:], RAMP[2_400:])


def test_music_crosses_over_between_scenes_at_constant_power(mix, tmp_path):
    save_sound(tmp_path / "left.wav", np.tile([0.5, 0], (480, 1)))
    save_sound(tmp_path / "right.wav", np.tile([0, 0.5], (480, 1)))

    async def body(scene):
        audio = scene.game.audio
        first = scene._act_(audio.play_music, "left.wav")
        scene.finish()
        await trio.sleep(0.1)
        assert audio.play_music("left.wav", fade=1) is first
        audio.play_music("right.wav", fade=0.5)
        await trio.sleep(0.6)
        audio.stop_music(fade=0.1)
        await trio.sleep(0.2)

    samples = mix(body, both=True)
    same(np.hypot(*samples[:33_600].T), 0.5, within=2e-4)
    same(samples[[4_799, 16_800, 28_800, 38_400]], [[0.5, 0], [0.125**0.5] * 2, [0, 0.5], [0, 0]])


@pytest.mark.parametrize("then", [None, "flat.wav"])
def test_stopping_or_replacing_the_music_in_a_crossfade_ends_both_tracks(mix, then):
    async def body(scene):
        audio = scene.game.audio
        audio.play_music("tone.wav")
        audio.play_music("ramp.wav", fade=2)
        await trio.sleep(0.1)
        audio.stop_music() if then is None else audio.play_music(then)
        await trio.sleep(0.1)

    same(mix(body)[5_280:], 0 if then is None else 0.25)


def test_neither_the_samples_nor_the_ends_depend_on_the_frame_rate_or_on_being_heard(mix, tmp_path):
    save_sound(tmp_path / "long.wav", tone(100, 11 * 8_000, 8_000), 8_000)
    ends = []

    async def body(scene):
        audio = scene.game.audio
        audio.master.add_effect(Echo(0.05))
        audio.sfx.add_effect(LowPass(5_000))
        scene.tween("game.audio.sfx.volume", to=3, seconds=0.4)
        scene.siren = scene.add(Sound("long.wav", reach=300, position=(-50, 0)))
        playback = scene.siren.play(start=10, fade=0.1)
        scene.tween("siren.pitch", to=2, seconds=0.31)
        scene.siren.tween("pan", to=1, seconds=0.2, ease="linear")
        scene.siren.tween("x", to=90, seconds=0.5)
        await trio.sleep(0.123)
        scene.game.speed = 1.3
        Sound("tone.wav", pitch=0.9).play().stop(fade=0.2)
        await playback
        ends.append(scene.game.time)

    slow, fast = mix(body, both=True, fps=7), mix(body, both=True, fps=211)
    play(body, folder=tmp_path, fps=33)
    np.testing.assert_array_equal(slow, fast)
    assert loudness(slow) > 0.2
    assert ends[0] == ends[1] == ends[2] == pytest.approx(0.5 + 0.31 / 4, abs=0.01)


def test_a_pause_menu_silences_the_level_but_not_itself(mix):
    class Menu(Scene):
        def start(self):
            self.add(Sound("flat.wav", volume=0.5, loop=True)).play()

    async def body(scene):
        scene.add(Sound("flat.wav", loop=True)).play()
        await trio.sleep(0.05)
        scene.spawn(scene.game.play, menu := Menu())
        await trio.sleep(0.05)
        menu.finish()
        await trio.sleep(0.05)

    same(mix(body)[[2_000, 4_400, 6_800]], [0.25, 0.125, 0.25])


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
    seen = collect(scene.game.tick)
    assert await sound.play()
    assert (scene.game.time, len(seen), sound.playing, sound.seconds) == (0.5, 30, False, 0.5)
    playback = sound.play()
    assert sound.playing
    sound.stop()
    assert not await playback


@in_game
async def test_a_change_of_pitch_during_a_pause_counts_from_the_resume(scene):
    sound = scene.add(Sound("half_second.wav"))
    playback = sound.play()
    await trio.sleep(0.1)
    sound.pause()
    sound.pitch = 2
    await trio.sleep(1)
    sound.resume()
    await playback
    assert scene.game.time == 1.3


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"volume": -1}, ValueError, "volume must be 0 or more"),
        ({"volume": 1e39}, ValueError, "volume must be at most 1,000,000"),
        ({"volume": math.nan}, ValueError, "volume must be finite"),
        ({"pan": 2}, ValueError, "pan must be from -1"),
        ({"pitch": 0}, ValueError, "pitch must be from 0.01 to 16"),
        ({"reach": 0}, ValueError, "reach must be above 0"),
        ({"loop_start": 0.1}, ValueError, "needs loop=True"),
        ({"loop": True, "loop_start": 1}, ValueError, '"half_second.wav" lasts only 0.5 s'),
        ({"bus": "Musik"}, LookupError, r'no bus "Musik" \(did you mean "music"\?\)'),
    ],
)
@in_game
async def test_bad_options_are_named(scene, options, error, message):
    with pytest.raises(error, match=message):
        Sound("half_second.wav", **options).play()


def test_sounds_keep_their_pace_through_a_time_scale_and_a_hit_stop(mix):
    async def body(scene):
        scene.time_scale = 0.5
        scene.hit_stop(0.03)
        await scene.add(Sound("ramp.wav")).play()

    same(mix(body), RAMP)
