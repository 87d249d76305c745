"""Files as ffmpeg, taggers and `cat` really write them."""

import random
import shutil
import struct
import subprocess

import numpy as np
import pytest
import soundfile
from PIL import Image

from nodes import Sound
from reactor import load_clip
from reactor.audio.files import decoding
from reactor.audio.files.web import reading
from reactor.cli.packing.web.sounds import for_browser
from tests.reactor.audio.signals import loudness, same

FRAMES = 120_123
ID3V2, ID3V1 = b"ID3\4\0\0\0\0\2\0" + bytes(256), b"TAG" + b"x" * 125
PIPED = ["piped.wav", "piped_rf64.wav", "piped.flac"]
OUTPUTS = {
    "plain.ogg": "-page_duration 200000",
    "plain.opus": "-compression_level 0 -page_duration 200000",
    "plain.flac": "",
    "plain.mp3": "",
    "rf64.wav": "-rf64 always",
    "plain.aiff": "",
    "extensible.wav": "-c:a pcm_s24le -write_bext 1 -metadata title=odd",
    "mp3.wav": "-c:a libmp3lame",
    "gsm.wav": "-c:a libgsm_ms -ar 8000 -ac 1",
    "slow.ogg": "-ar 11127",
    "short.ogg": "-t 0.2",
    "short.opus": "-t 0.2",
    "piped.wav": "-seekable 0",
    "piped_rf64.wav": "-rf64 always -seekable 0",
    "piped.flac": "-seekable 0",
    "flac.ogg": "-c:a flac",
    "speex.ogg": "-t 0.1 -c:a libspeex -ar 16000",
    "m4a.mp3": "-t 0.1 -f mp4",
    "aac.mp3": "-t 0.1 -f adts",
    "aac.wav": "-t 0.1 -c:a aac",
    "wma.mp3": "-t 0.1 -f asf",
    "webm.ogg": "-t 0.1 -f webm",
    "surround.ogg": "-t 0.1 -ac 6",
}
COPIES = {
    "cover.ogg": "-map 0 -map 2",
    "cover.opus": "-map 0 -map 3",
    "movie.ogg": "-map 1 -map 2 -page_duration 100000",
    "silent_movie.ogg": "-map 0",
    "late.ogg": "-map 2 -output_ts_offset 100",
    "small_pages.ogg": "-map 2 -page_duration 1000",
    "late.opus": "-map 3 -output_ts_offset 100",
    "comment.ogg": "-map 2 -map_metadata 7",
    "trimmed.ogg": "-map 4",
    "trimmed.opus": "-map 5",
    "trimmed.flac": "-map 6 -t 1",
    "one_page.ogg": "-map 4 -t 0.2",
    "one_page.opus": "-map 5 -t 0.2",
    "late_page.opus": "-map 3 -ss 0.5 -t 0.2",
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sounds")

    def ffmpeg(*words):
        subprocess.run(["ffmpeg", "-v", "error", *" ".join(words).split()], cwd=folder, check=True)

    def join(name, *parts):
        data = (part if isinstance(part, bytes) else (folder / part).read_bytes() for part in parts)
        (folder / name).write_bytes(b"".join(data))

    time = np.arange(FRAMES) / 48_000
    soundfile.write(folder / "plain.wav", 0.3 * np.sin(2 * np.pi * np.outer(time + time**2, [200, 310])), 48_000)
    Image.new("RGB", (64, 64), "red").save(folder / "cover.png")
    (folder / "comment.txt").write_bytes(b";FFMETADATA1\nMETADATA_BLOCK_PICTURE=" + b"A" * 100_000 + b"\n")
    ffmpeg("-i plain.wav", *(f"{options} {name}" for name, options in OUTPUTS.items()))
    ffmpeg(
        "-i cover.png -f lavfi -i testsrc=s=32x32:d=3 -i plain.ogg -i plain.opus",
        "-ss 0.5 -i plain.ogg -ss 0.5 -i plain.opus -i plain.flac -i comment.txt",
        *(f"{options} -c:a copy -c:v libtheora {name}" for name, options in COPIES.items()),
    )
    for suffix in ("wav", "flac", "mp3", "ogg", "opus"):
        join(f"tagged.{suffix}", ID3V2, f"plain.{suffix}", ID3V1)
    for suffix in ("mp3", "ogg", "opus"):
        join(f"joined.{suffix}", f"plain.{suffix}", f"tagged.{suffix}")
    wav = (folder / "plain.wav").read_bytes()
    join("unfinished.wav", b"RIFF", bytes(4), wav[8:40], bytes(4), wav[44:])
    join("empty.wav", b"RIFF", struct.pack("<I", 48), wav[8:40], bytes(4), b"LIST\4\0\0\0INFO")
    join("ape.mp3", "plain.mp3", b"APETAGEX", random.Random(1).randbytes(50_000))
    join("two_rates.ogg", "plain.ogg", "slow.ogg")
    join("pointer.ogg", b"version https://git-lfs.github.com/spec/v1\n")
    return folder


def decoded(path, first=0):
    return np.vstack(list(decoding.decode(load_clip(path), first)))


def expected(files, name):
    """What libsndfile makes of the same sound in a plain file."""
    stem, suffix = name.split(".")
    samples = soundfile.read(files / f"plain.{suffix}")[0]
    assert len(samples) == FRAMES
    return {"joined": np.vstack([samples, samples]), "trimmed": samples[24_000:]}.get(stem, samples)


PLAYABLE = [
    *(f"{stem}.{suffix}" for stem in ("cover", "late", "trimmed", "joined", "tagged") for suffix in ("ogg", "opus")),
    *(
        "movie.ogg",
        "comment.ogg",
        "small_pages.ogg",
        "joined.mp3",
        "tagged.mp3",
        "ape.mp3",
        "tagged.flac",
        "tagged.wav",
    ),
    *("rf64.wav", "extensible.wav", "unfinished.wav", *PIPED),
]


@pytest.mark.parametrize("name", PLAYABLE)
def test_a_file_holds_the_same_sound_as_a_plain_one_from_any_start(files, name, capfd):
    samples = expected(files, name)
    for first in (0, 70_001, len(samples) - 5_000):
        # A stream that was trimmed at its start takes a moment to settle, and so does any after a seek.
        settling = 4_800 * (name.startswith("trimmed") and not first)
        same(decoded(files / name, first)[settling:], samples[first + settling :], within=1e-3)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("name", "packed_as"),
    [
        *((name, None) for name in ("plain.wav", "extensible.wav", "plain.ogg", "slow.ogg")),
        *((name, b"RIFF") for name in ("plain.flac", "plain.aiff", "gsm.wav", "piped.wav", "tagged.wav")),
        *((name, b"OggS") for name in ("plain.mp3", "short.opus", "late.ogg", "trimmed.ogg", "joined.ogg")),
    ],
)
def test_a_browser_gets_a_file_of_exactly_the_same_length(files, tmp_path, name, packed_as):
    native, converted = load_clip(files / name), for_browser(files / name)
    assert (converted and converted[:4]) == packed_as
    (tmp_path / name).write_bytes(data := converted or (files / name).read_bytes())
    packed = reading.examine(tmp_path / name)
    assert (packed.rate, packed.channels, packed.frames) == (native.rate, native.channels, native.frames)
    if data.startswith(b"RIFF"):
        assert np.array_equal(np.vstack(list(reading.decode(packed, 1_001))), decoded(files / name)[1_001:])
    else:  # Vorbis changes the samples a little, but by less than a shift of one frame would
        samples = decoded(files / name)
        assert loudness(decoded(tmp_path / name) - samples) < loudness(np.diff(samples, axis=0)) / 2


def test_packing_for_a_browser_leaves_alone_what_is_no_sound(files):
    assert [for_browser(files / name) for name in ("cover.png", "pointer.ogg", "surround.ogg")] == [None] * 3


@pytest.mark.parametrize("streamed_from", [10, 0.1])
@pytest.mark.parametrize("name", ["cover.ogg", "joined.ogg"])
def test_it_is_heard_whole_whether_kept_or_streamed(files, mix, tmp_path, monkeypatch, name, streamed_from):
    monkeypatch.setattr(decoding, "STREAMED_FROM", streamed_from)
    shutil.copy(files / name, tmp_path)

    async def body(scene):
        await Sound(name).play()

    same(mix(body, both=True), expected(files, name))


@pytest.mark.parametrize(
    ("name", "first"), [("one_page.ogg", 24_000), ("one_page.opus", 24_000), ("short.ogg", 0), ("short.opus", 0)]
)
def test_an_ogg_of_a_single_page_plays_the_stretch_that_it_was_trimmed_to(files, name, first):
    samples = decoded(files / name)
    assert len(samples) >= 9_600
    same(samples[4_800:8_000], expected(files, "plain.wav")[first + 4_800 : first + 8_000], within=0.03)


def test_so_does_one_that_starts_after_0(files):
    assert 8_000 < len(decoded(files / "late_page.opus")) < 11_000


@pytest.mark.parametrize("name", ["plain.wav", "plain.flac", "plain.mp3", "plain.aiff"])
def test_a_name_that_ends_in_raw_makes_no_difference(files, tmp_path, name):
    same(decoded(shutil.copy(files / name, tmp_path / "sound.raw")), decoded(files / name), within=0)


def test_mp3_in_a_wav_starts_on_time(files):
    same(decoded(files / "mp3.wav")[:FRAMES], expected(files, "plain.mp3"), within=1e-3)


def test_a_codec_that_cannot_seek_still_starts_anywhere(files):
    same(decoded(files / "gsm.wav", 19_000), decoded(files / "gsm.wav")[19_000:], within=0)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("flac.ogg", "it is Ogg FLAC"),
        ("speex.ogg", "it is Ogg Speex"),
        ("silent_movie.ogg", "no Vorbis or Opus"),
        ("m4a.mp3", "M4A"),
        ("aac.mp3", "an AAC file"),
        ("aac.wav", "compressed with AAC"),
        ("wma.mp3", "WMA"),
        ("webm.ogg", "WebM"),
        ("surround.ogg", "6 channels"),
        ("two_rates.ogg", "differ in their rate"),
        ("trimmed.flac", "trimmed without being encoded again"),
        ("empty.wav", "holds no sound"),
        ("pointer.ogg", "Git LFS"),
    ],
)
def test_what_cannot_be_played_is_refused_by_its_cause(files, name, cause, capfd):
    with pytest.raises(ValueError, match=cause):
        load_clip(files / name)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    "name",
    ["cover.ogg", "cover.opus", "movie.ogg", "joined.ogg", "joined.mp3", "rf64.wav", "plain.aiff", "piped.flac"],
)
def test_a_file_that_is_cut_short_is_refused(files, tmp_path, name):
    data = (files / name).read_bytes()
    for share in (0.3, 0.7, 0.9):
        (tmp_path / name).write_bytes(data[: int(share * len(data))])
        with pytest.raises(ValueError, match="cut short"):
            load_clip(tmp_path / name)


@pytest.mark.parametrize("name", ["cover.ogg", "plain.mp3"])
def test_a_download_whose_end_is_still_zeros_is_refused(files, tmp_path, name):
    data = (files / name).read_bytes()
    (tmp_path / name).write_bytes(data[: len(data) * 2 // 3].ljust(len(data), b"\0"))
    with pytest.raises(ValueError, match="cut short"):
        load_clip(tmp_path / name)


def test_too_long_a_chain_is_refused(files, monkeypatch):
    monkeypatch.setattr(decoding, "MOST_STREAMS", 1)
    with pytest.raises(ValueError, match="limit of 1 files"):
        load_clip(files / "joined.ogg")
