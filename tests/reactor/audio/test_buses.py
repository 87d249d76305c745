import threading

import numpy as np
import pytest
import trio

from nodes import Node, Sound
from reactor import Echo, Effect, LowPass, Reverb, script
from reactor.audio.mixing.limiter import Limiter
from tests.kit import in_game, save_sound
from tests.reactor.audio.signals import loudness, same, steepest, tone


def test_volumes_multiply_along_the_buses_and_mute_keeps_the_volume(mix):
    async def body(scene):
        audio = scene.game.audio
        audio.add_bus("steps", into="sfx").volume = audio.sfx.volume = audio.master.volume = 0.5
        audio.music.volume = 0
        Sound("flat.wav", bus="steps", loop=True).play()
        for muted in (True, False, False):
            await trio.sleep(0.05)
            audio["sfx"].muted = muted
        assert [bus.name for bus in audio] == ["master", "music", "sfx", "steps"]
        assert ("steps" in audio, audio.sfx in audio, "speech" in audio) == (True, True, False)

    same(mix(body)[[0, 4_000, 7_000]], [0.25 / 8, 0, 0.25 / 8])


def test_a_sound_that_is_given_another_bus_plays_there_from_then_on(mix):
    async def body(scene):
        scene.game.audio.music.volume = 0.5
        sound = Sound("flat.wav")
        await sound.play()
        sound.bus = "music"
        await sound.play()

    same(mix(body), np.repeat([0.25, 0.125], 4_800))


def test_music_ducks_under_speech_and_comes_back(mix, tmp_path):
    save_sound(tmp_path / "words.wav", np.tile([0, 0.1], (9_600, 1)))

    async def body(scene):
        audio = scene.game.audio
        audio.music.duck(under=audio.add_bus("speech"), to=0.2, attack=0.1, release=0.2)
        audio.play_music("flat.wav")
        await trio.sleep(0.1)
        await Sound("words.wav", bus="speech").play()
        await trio.sleep(0.3)

    same(mix(body), 0.25 * np.interp(np.arange(28_800) / 48_000, [0.1, 0.2, 0.3, 0.5], [1, 0.2, 0.2, 1]))


@pytest.mark.parametrize("bus", ["shouts", "speech", "sfx"])
@pytest.mark.parametrize(("setting", "value"), [("muted", True), ("volume", 0)])
def test_music_does_not_duck_under_what_the_player_has_turned_off(mix, bus, setting, value):
    async def body(scene):
        audio = scene.game.audio
        audio.music.duck(under=audio.add_bus("speech", into="sfx"))
        audio.add_bus("shouts", into="speech")
        setattr(audio[bus], setting, value)
        audio.play_music("flat.wav")
        await Sound("flat.wav", bus="shouts").play()

    same(mix(body), np.full(4_800, 0.25))


def test_a_loud_moment_is_turned_down_and_not_clipped(mix, tmp_path):
    save_sound(tmp_path / "bass.wav", tone(60, 24_000))

    async def body(scene):
        Sound("flat.wav", loop=True, volume=0.01).play()
        await Sound("bass.wav", volume=8).play()
        await trio.sleep(0.7)

    samples = mix(body)
    wanted = 8 * tone(60, 24_000) + 0.0025
    same(samples[2_400:24_000], wanted[2_400:] / wanted.max(), within=1e-3)  # the same wave, at full scale
    assert (np.abs(samples) > 0.9999).mean() < 0.01
    same(samples[-100:], 0.0025)


def test_the_limiter_lets_no_peak_through():
    limiter, random = Limiter(), np.random.default_rng(1)
    for _ in range(300):
        block = random.standard_normal((2, 480)) ** 3 * random.choice([0, 0, 0.001, 0.1, 30])
        assert np.abs(limiter.process(block.astype(np.float32))).max() <= 1


def test_of_too_many_voices_the_oldest_of_the_lowest_priority_falls_silent_but_keeps_its_time(mix):
    async def body(scene):
        scene.game.audio.max_voices = 2
        Sound("flat.wav", volume=0.1, priority=1).play()
        oldest = Sound("flat.wav", volume=0.2).play()
        Sound("flat.wav", reach=10, position=(900, 0), loop=True).play()  # out of earshot, so it does not count
        await trio.sleep(0.03)
        Sound("flat.wav", volume=0.4).play()
        assert await oldest

    samples = mix(body) * 4
    assert len(samples) == 4_800
    same(samples[[1_000, 2_000, 4_700]], [0.3, 0.5, 0.5], within=1e-3)


def test_a_loop_that_gave_way_comes_back(mix):
    async def body(scene):
        scene.game.audio.max_voices = 1
        Sound("flat.wav", loop=True).play()
        await trio.sleep(0.05)
        await Sound("flat.wav", volume=0.5, priority=1).play()
        await trio.sleep(0.05)

    same(mix(body)[[1_000, 5_000, 9_000]], [0.25, 0.125, 0.25])


@pytest.mark.parametrize(
    ("cutoff", "hertz"), [(1_000, 100), (1_000, 1_000), (1_000, 4_000), (12_000, 15_000), (20, 50)]
)
def test_low_pass_has_a_butterworth_response(mix, tmp_path, cutoff, hertz):
    save_sound(tmp_path / "probe.wav", tone(hertz, 24_000))

    async def body(scene):
        scene.game.audio.sfx.add_effect(LowPass(cutoff))
        await Sound("probe.wav").play()

    ratio = np.tan(np.pi * hertz / 48_000) / np.tan(np.pi * cutoff / 48_000)
    assert loudness(mix(body)[-9_600:]) == pytest.approx(0.125**0.5 / (1 + ratio**4) ** 0.5, rel=0.002)


def test_echoes_come_on_their_sample_and_outlast_the_sound(mix, tmp_path):
    save_sound(tmp_path / "click.wav", [0.8])

    async def body(scene):
        scene.game.audio.sfx.add_effect(Echo(1_001 / 48_000, feedback=0.25, wet=0.5))
        Sound("click.wav").play()
        await trio.sleep(3_500 / 48_000)

    expected = np.zeros(3_500)
    expected[::1_001] = 0.8, 0.4, 0.1, 0.025
    same(mix(body), expected)


def test_reverb_is_dense_and_wide_and_dies_at_its_stated_rate(mix, tmp_path):
    save_sound(tmp_path / "burst.wav", np.random.default_rng(1).uniform(-0.5, 0.5, 2_400))

    async def body(scene):
        scene.game.audio.sfx.add_effect(Reverb(1.5, damping=0, wet=1))
        Sound("burst.wav").play()
        await trio.sleep(1)

    samples = mix(body, both=True)
    early, late = samples[9_600:19_200], samples[33_600:43_200]
    assert 20 * np.log10(loudness(early) / loudness(late)) == pytest.approx(20, abs=1.5)
    assert abs(np.corrcoef(late.T)[0, 1]) < 0.5
    assert np.abs(late).max() < 6 * loudness(late)


def test_adding_tuning_and_removing_effects_does_not_click(mix, tmp_path):
    save_sound(tmp_path / "hum.wav", tone(200, 4_800))

    async def body(scene):
        bus = scene.game.audio.sfx
        Sound("hum.wav", loop=True).play(fade=0.01)
        await trio.sleep(0.0312)
        for effect, name, value in [(LowPass(50), "cutoff", 9_000), (Echo(0.0211), "seconds", 0.0137)]:
            for step in range(3):
                (bus.add_effect, lambda it: setattr(it, name, value), bus.remove_effect)[step](effect)  # noqa: B023
                await trio.sleep(0.0413)

    assert steepest(mix(body)) < 2 * steepest(tone(200, 4_800))


class Scale(Effect):
    def __init__(self, by):
        self.by = by

    def process(self, samples):
        return samples * self.by


def test_an_effect_of_ones_own_can_be_tuned_and_ends_with_the_node_that_added_it(mix):
    class Cave(Node):
        def start(self):
            self.effect = self.game.audio.master.add_effect(Scale(-1))

    async def body(scene):
        cave = scene.add(Cave())
        Sound("flat.wav", loop=True).play()
        await trio.sleep(0.05)
        cave.effect.by = 2
        await trio.sleep(0.05)
        cave.destroy()
        await trio.sleep(0.05)
        assert scene.game.audio.master.effects == []

    same(mix(body)[[0, 2_399, 2_400, 4_799, 5_280]], [-0.25, -0.25, 0.5, 0.5, 0.25])


@pytest.mark.parametrize("end", [0.05, 0.0512, 0.0599])
@pytest.mark.parametrize("sound_first", [False, True])
def test_a_sound_that_ends_with_an_effect_is_never_heard_without_it(mix, end, sound_first):
    class Cave(Node):
        def start(self):
            steps = [lambda: self.game.audio.master.add_effect(Scale(-1)), Sound("flat.wav", loop=True).play]
            for step in reversed(steps) if sound_first else steps:
                step()

    async def body(scene):
        cave = scene.add(Cave())
        await trio.sleep(end)
        cave.destroy()
        await trio.sleep(0.05)

    samples = mix(body)
    same(samples[: round(end * 48_000)], -0.25)
    assert samples.max() == 0


def test_what_a_game_undoes_as_it_ends_does_not_reach_its_music(mix):
    class Level(Node):
        @script
        async def run(self):
            music = self.game.audio.music
            effect, music.volume = music.add_effect(Scale(-1)), 0.5
            self.game.audio.play_music("flat.wav")
            try:
                await trio.sleep_forever()
            finally:
                effect.by = music.volume = 1

    async def body(scene):
        scene.add(Level())
        await trio.sleep(0.059)

    same(mix(body), np.full(2_832, -0.125))


@pytest.mark.parametrize(("by", "message"), [(np.nan, "not finite"), (np.ones((3, 1, 1)), "the shape")])
def test_an_effect_that_returns_nonsense_is_named(mix, by, message):
    async def body(scene):
        scene.game.audio.master.add_effect(Scale(by))
        await Sound("flat.wav").play()

    with pytest.raises(ValueError, match=rf"Scale\.process must return .*{message}"):
        mix(body)


@in_game
async def test_mistakes_at_the_desk_are_named_even_when_nothing_is_heard(scene):
    audio = scene.game.audio
    for mistake, error, message in [
        (lambda: audio.master.add_effect(Scale(threading.Lock())), TypeError, "Scale cannot be copied"),
        (lambda: audio.master.add_effect(LowPass), TypeError, "such as LowPass"),
        (lambda: LowPass(0), ValueError, "cutoff must be from 10 to 22000"),
        (lambda: setattr(LowPass(), "cuttoff", 90), AttributeError, 'did you mean "cutoff"'),
        (lambda: audio.play_music("any.wav", loop=False, loop_start=1), ValueError, "needs loop=True"),
        (lambda: audio.music.duck(under=audio.master), ValueError, "carries its own sounds"),
        (lambda: audio.add_bus("music", into="sfx"), ValueError, "already"),
        (lambda: setattr(audio.sfx, "volume", -1), ValueError, "0 or more"),
        (lambda: setattr(audio.sfx, "mute", True), AttributeError, "mute"),
        (lambda: setattr(audio, "volume", 0.5), AttributeError, "volume"),
        (lambda: audio.add_bus("steps", into=audio.sfx), TypeError, 'by its name, "sfx"'),
        (lambda: setattr(audio, "max_voices", 0), ValueError, "from 1 to 1,024"),
    ]:
        with pytest.raises(error, match=message):
            mistake()
    assert audio.master.effects == []
