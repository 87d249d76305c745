import tracemalloc

import numpy as np
import pytest
import soundfile
import trio

from nodes import Sound
from reactor import AssetError, load_clip
from reactor.audio.files import decoding, sample_cache
from tests.kit import play, save_sound
from tests.reactor.audio.signals import loudness, same, tone

FORMATS = {"a.wav": "PCM_16", "a.flac": "PCM_24", "a.ogg": "VORBIS", "a.opus": "OPUS", "a.mp3": "MPEG_LAYER_III"}


def encode(path, samples, rate=48_000, **options):
    container = "OGG" if path.suffix == ".opus" else None
    soundfile.write(path, samples, rate, FORMATS["a" + path.suffix], format=container, **options)
    return path


def piece(frames, rate=48_000):
    """A stereo glide, so that no stretch is like another, with noise at first, so that the bit rate varies."""
    time = np.arange(frames) / rate
    samples = 0.3 * np.sin(2 * np.pi * np.outer(time + time**2, [200, 310]))
    samples[: frames // 8] += np.random.default_rng(1).uniform(-0.2, 0.2, (frames // 8, 2))
    return samples


@pytest.fixture
def streaming(monkeypatch):
    """Stream even short files, which are quick to make."""
    monkeypatch.setattr(decoding, "STREAMED_FROM", 0.1)


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("name", FORMATS)
def test_every_format_loops_exactly_as_it_decodes_in_one_go(mix, tmp_path, name, streamed, request):
    if streamed:
        request.getfixturevalue("streaming")
    whole = soundfile.read(encode(tmp_path / name, piece(72_123)))[0]
    assert len(whole) == 72_123

    async def body(scene):
        Sound(name, loop=True, loop_start=20_001 / 48_000).play()
        await trio.sleep((72_123 + 52_122 + 1_000) / 48_000)

    same(mix(body, both=True), np.vstack([whole, whole[20_001:], whole[20_001:21_001]]), within=2e-4)


@pytest.mark.parametrize("name", FORMATS)
def test_a_stream_can_start_anywhere(tmp_path, name):
    path = encode(tmp_path / name, piece(96_000))
    whole, source = soundfile.read(path)[0], load_clip(path)
    for first in (1, 16_385, 30_000, 50_001, 77_777, 95_999):
        same(np.vstack(list(decoding.decode(source, first))), whole[first:], within=1e-3)


@pytest.mark.parametrize("rate", [8_000, 22_050, 44_100, 96_000])
@pytest.mark.parametrize("way", ["kept", "streamed", "looped", "after an intro"])
def test_any_rate_is_resampled_to_within_the_last_bit_and_has_no_seams(mix, tmp_path, rate, way, request):
    if way == "streamed":
        request.getfixturevalue("streaming")
    save_sound(tmp_path / "a.wav", tone(3_000, rate // 5, rate), rate)

    async def body(scene):
        Sound("a.wav", loop=way != "kept", intro="a.wav" if way == "after an intro" else None).play()
        await trio.sleep(0.16 if way == "kept" else 0.7)

    samples = mix(body)
    same(samples[1_500:], tone(3_000, len(samples))[1_500:])


def test_what_is_too_high_for_the_mix_does_not_fold_back_into_it(mix, tmp_path):
    save_sound(tmp_path / "a.wav", tone(30_000, 19_200, 96_000), 96_000)

    async def body(scene):
        await Sound("a.wav").play()

    assert loudness(mix(body)[500:-500]) < 1e-4


def test_an_intro_can_have_another_rate_and_fewer_channels(mix, tmp_path):
    save_sound(tmp_path / "intro.wav", np.full(2_205, 0.5), 22_050)
    save_sound(tmp_path / "rest.wav", np.tile([0.1, 0.2], (4_800, 1)))

    async def body(scene):
        await Sound("rest.wav", intro="intro.wav").play()

    samples = mix(body, both=True)
    assert len(samples) == 9_600
    same(samples[[2_400, 4_800, 9_599]], [(0.5, 0.5), (0.1, 0.2), (0.1, 0.2)])


@pytest.mark.parametrize(("rate", "channels"), [(48_000, 2), (44_100, 1), (22_050, 2), (8_000, 1)])
@pytest.mark.parametrize("mode", ["VARIABLE", "CONSTANT"])
@pytest.mark.parametrize("wrapping", ["bare", "id3", "xing alone"])
def test_an_mp3_without_a_lame_tag_starts_on_time_and_is_whole(tmp_path, rate, channels, mode, wrapping):
    path = encode(tmp_path / "a.mp3", piece(rate, rate)[:, :channels], rate, bitrate_mode=mode, compression_level=0.5)
    whole, data = soundfile.read(path, always_2d=True)[0], path.read_bytes()
    lame = data.index(b"LAME")
    second_frame = data.index(data[:2], lame + 36)
    if wrapping == "xing alone":
        data = data[:lame].ljust(second_frame, b"\0") + data[second_frame:]
    else:
        data = data[second_frame:]
    if wrapping == "id3":
        data = b"ID3\4\0\0\0\0\2\0" + bytes(256) + data + b"TAG" + b"\xff" * 125
    path.write_bytes(data)
    samples = np.vstack(list(decoding.decode(load_clip(path), 0)))
    assert rate <= len(samples) <= rate + 2_304
    same(samples[:rate], whole)


def test_a_long_track_is_not_held_in_memory(mix, tmp_path):
    soundfile.write(tmp_path / "long.flac", np.full((44_100 * 60, 2), 8_192, np.int16), 44_100)

    async def body(scene):
        tracemalloc.start()
        try:
            await Sound("long.flac", pitch=16).play()
            assert tracemalloc.get_traced_memory()[1] < 2_000_000  # of 21 MB
        finally:
            tracemalloc.stop()

    samples = mix(body)
    assert len(samples) == 180_000
    same(samples[100:-100], 0.25)


def test_short_files_do_not_pile_up_in_memory_and_play_again_once_dropped(mix, tmp_path, monkeypatch):
    monkeypatch.setattr(sample_cache, "MOST_CACHED", 500_000)
    for number in range(20):
        save_sound(tmp_path / f"line{number}.wav", np.full(48_000, number / 32))

    async def body(scene):
        tracemalloc.start()
        try:
            for number in [*range(20), 1]:
                await Sound(f"line{number}.wav").play(start=0.98)
            assert tracemalloc.get_traced_memory()[0] < 1_500_000  # of 3.8 MB
        finally:
            tracemalloc.stop()

    same(mix(body)[480::960], np.divide([*range(20), 1], 32))


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("damage", ["empty", "text", "header", "half"])
@pytest.mark.parametrize("name", FORMATS)
def test_a_corrupt_file_is_an_error_that_names_it(tmp_path, name, damage, streamed, request):
    if streamed:
        request.getfixturevalue("streaming")
    data = encode(tmp_path / name, piece(24_000)).read_bytes()
    damaged = {"empty": b"", "text": b"<html>Not found</html>", "header": data[:44], "half": data[: len(data) * 2 // 3]}
    (tmp_path / name).write_bytes(damaged[damage])

    async def body(scene):
        Sound(name)

    with pytest.raises(AssetError, match=f'cannot read the sound ".*{name}": it '):
        play(body, folder=tmp_path)


@pytest.mark.parametrize("name", ["a.flac", "a.ogg"])
def test_damage_in_the_middle_of_a_stream_is_named_when_it_is_reached(mix, tmp_path, name, streaming):
    data = bytearray(encode(tmp_path / name, np.random.default_rng(1).uniform(-0.3, 0.3, 192_000)).read_bytes())
    data[len(data) // 3 : len(data) // 3 + 5_000] = bytes(5_000)
    (tmp_path / name).write_bytes(data)

    async def body(scene):
        await Sound(name).play()

    with pytest.raises(AssetError, match=f'cannot read the sound ".*{name}": it is damaged'):
        mix(body)


def test_a_wav_that_was_written_to_a_pipe_plays(tmp_path):
    data = encode(tmp_path / "a.wav", piece(4_800)).read_bytes()
    (tmp_path / "a.wav").write_bytes(data[:4] + b"\xff" * 4 + data[8:40] + b"\xff" * 4 + data[44:])
    assert load_clip(tmp_path / "a.wav").seconds == 0.1


@pytest.mark.parametrize(("samples", "message"), [(np.zeros((9, 6)), "6 channels"), ([0, np.nan], "not numbers")])
def test_what_cannot_be_played_is_refused(tmp_path, samples, message):
    save_sound(tmp_path / "a.wav", samples)
    with pytest.raises(ValueError, match=message):
        load_clip(tmp_path / "a.wav")
