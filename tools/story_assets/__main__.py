"""Writes the pictures, maps and sounds to the demo's assets folder. `font.py` writes the font."""

import numpy as np

from tools.audio_files import write_ogg
from tools.painting.canvas import sheet

from . import cast, maps, props, scenery, sounds
from .font import ASSETS
from .woodblock import GOLD, PAPER, PINE, RED, STRAW, WHITE, Print


def write_sprites() -> None:
    sheet(cast.tomo()).save(ASSETS / "tomo@2x.png")
    sheet(cast.toad(Print(72, 66, (36, 64)), breath) for breath in (0, 1, 2, 1)).save(ASSETS / "gama@2x.png")
    sheet(cast.umbrella(crouch) for crouch in (0, 0.5, 1, 0.5)).save(ASSETS / "umbrella@2x.png")
    sprites = props.things() | {f"{name}_portrait": picture for name, picture in cast.portraits().items()}
    sprites |= {
        "heron_head": cast.heron_head(Print(144, 56, (56, 28))),
        "heron_thigh": cast.heron_leg(foot=False),
        "heron_shin": cast.heron_leg(foot=True),
        "panel": props.frame(PAPER, RED, 4),
        "button": props.frame(WHITE, STRAW, 2.5),
        "button_lit": props.frame("#ffe2a0", GOLD, 2.5),
        "waves": scenery.waves("#2f5a88", "#b4cfdc"),
    }
    for draw in (cast.heron_body, cast.heron_wing, cast.heron_neck, cast.heron_foot):
        sprites[draw.__name__] = draw()
    for draw in (props.plank, props.bale, props.tassel, props.moon, props.petal, props.feather, props.swoosh):
        sprites[draw.__name__] = draw()
    for name, picture in sprites.items():
        picture.image().save(ASSETS / f"{name}@2x.png")


def write_scenery() -> None:
    sheet(scenery.ground()).save(ASSETS / "ground.png")
    scenery.grain().save(ASSETS / "grain.png")
    pictures = {"pine": props.tree(PINE, "#6f9c6e", 1), "maple": props.tree(RED, GOLD, 2)}
    for draw in (props.teahouse, props.gate, props.stone_lamp, props.reeds, props.nest, props.trestle, props.derrick):
        pictures[draw.__name__] = draw()
    for name, picture in pictures.items():
        picture.image().save(ASSETS / f"{name}.png")
    for name, picture in scenery.backdrops().items():
        picture.image().reduce(2).save(ASSETS / f"{name}.webp", quality=95)


def write_sounds() -> None:
    for name, samples in sounds.effects().items():
        write_ogg(ASSETS / f"{name}.ogg", np.column_stack([samples, samples]))
    for name, samples in sounds.music().items():
        write_ogg(ASSETS / f"{name}.ogg", samples)


if __name__ == "__main__":
    write_sprites()
    write_scenery()
    maps.write_world(ASSETS)
    write_sounds()
