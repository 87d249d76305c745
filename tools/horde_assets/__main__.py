"""Writes every generated file to the demo's assets folder."""

import math
from pathlib import Path

import soundfile
import soxr

from tools.audio_files import write_ogg
from tools.platformer_assets.pixels import grid, write_sheet
from tools.synth import RATE

from . import cast, chart, gear, interface, sounds

ASSETS = Path(__file__).resolve().parents[2] / "demos" / "horde" / "assets"


def write_pictures() -> None:
    interface.write_font(ASSETS / "brinebell.ttf")
    chart.write_map(ASSETS)
    idle, walk = [cast.diver(n * math.pi, 0) for n in range(2)], [cast.diver(n * math.tau / 8, 1) for n in range(8)]
    write_sheet(ASSETS / "diver.json", {"idle": (500, idle), "walk": (80, walk)})
    pictures = interface.skins() | {
        "foes": grid(cast.foes(), cast.STEPS),
        "dowager": grid([cast.dowager(n * math.tau / 8) for n in range(8)]),
        "icons": grid(gear.icons()),
        "gems": grid(gear.gems()),
        "stings": grid(gear.stings()),
        "digits": grid(gear.digits()),
        "pop": grid([gear.pop(n) for n in range(6)]),
        "blast": grid([gear.blast(n) for n in range(8)]),
        "logo": interface.logo(),
    }
    for draw in (
        gear.harpoon,
        gear.anchor,
        gear.puffer,
        gear.bubble,
        gear.dot,
        gear.glow,
        gear.caustics,
        gear.depths,
        gear.vignette,
    ):
        pictures[draw.__name__] = draw()
    for name, canvas in pictures.items():
        canvas.image.save(ASSETS / f"{name}.png", optimize=True)


def write_sounds() -> None:
    for name, samples in sounds.effects().items():
        soundfile.write(ASSETS / f"{name}.wav", soxr.resample(samples, RATE, RATE // 2), RATE // 2, "PCM_16")
    write_ogg(ASSETS / "shanty.ogg", sounds.shanty())
    write_ogg(ASSETS / "dirge.ogg", sounds.dirge())


if __name__ == "__main__":
    write_pictures()
    write_sounds()
