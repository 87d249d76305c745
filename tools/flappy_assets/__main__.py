"""Writes every generated file to the demo's assets folder."""

from pathlib import Path

from tools.audio_files import write_ogg, write_wav

from . import bird, effects, interface, music, pipe, scenery

ASSETS = Path(__file__).resolve().parents[2] / "demos" / "flappy" / "assets"


def main() -> None:
    images = {
        "sky": scenery.sky(),
        "clouds": scenery.clouds(),
        "far": scenery.far(),
        "near": scenery.near(),
        "ground": scenery.ground(),
        "bird": bird.bird(),
        "feather": bird.feather(),
        "pipe": pipe.pipe(),
        "spark": interface.spark(),
        "panel": interface.panel(),
        "button": interface.button(),
        "medal": interface.medal(),
        "logo": interface.logo(ASSETS / "Quicksand-Bold.ttf"),
    }
    for name, image in images.items():
        image.save(ASSETS / f"{name}@2x.png", optimize=True)
    for name, samples in effects.effects().items():
        write_wav(ASSETS / f"{name}.wav", samples)
    write_ogg(ASSETS / "music.ogg", music.music())


if __name__ == "__main__":
    main()
