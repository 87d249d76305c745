"""Prints what comes of each part of the engine that rests on a library or a table. The test gives it its files."""

import hashlib
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np

from nodes import Game, Label, Scene, TileMap
from reactor import script, tr
from render import load_image

FONTS = ["Arabic.ttf", "Hebrew.ttf", "Devanagari.ttf", "Thai.ttf", "Tamil.ttf", "Emoji.ttf", "klee.ttf"]
TEXTS = ["A well-known (really) $1,000.50 tale", "مرحبا بالعالم (123) abc", "שלום עולם 42", "नमस्ते दुनिया", "สวัสดี 🎉"]
PICTURES = ["valley.jpg", "crate@2x.webp", "dusk_far.webp", "plain.gif", "plain.bmp", "plain.tga", "progressive.jpg"]


class Everything(Scene):
    @script
    async def run(self):
        self.game.language = "pl"
        words = [tr("One coin", plural="{count} coins", count=count) for count in (1, 3, 5)]
        print(ascii([str(each) for each in words]))
        for text in [*TEXTS, *words]:
            label = self.add(Label(text, width=70, fallbacks=FONTS))
            print("text", tuple(label.local_bounds()))
        for name in PICTURES:
            print(name, hashlib.sha256(load_image(self.game.assets.find(name)).pixels.tobytes()).hexdigest())
        level = self.add(TileMap.load("level.tmx"))
        print(level.layer("Ground").cells.tolist(), [ring.tolist() for ring in level.outlines()])
        print(level.solid_cells().tolist())
        print(np.median([3, 1, 2]), np.unique([2, 2, 1]).tolist(), np.percentile([1, 3], 50))
        print(datetime(2020, 7, 1, tzinfo=ZoneInfo("Europe/Paris")).utcoffset())
        self.finish()


game = Game(Everything, translations="pl.po")
