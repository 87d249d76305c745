"""The sprite benchmark's scene in arcade and in pygame-ce. It runs in their environment, and prints JSON."""

import json
import os
import random
import statistics
import sys
import time
from unittest import mock

COUNT, SIZE, FRAMES = 10_000, (1280, 720), 60


def scene():
    """Each sprite's x, y and pixels a frame. None leaves the picture in 200 frames."""
    choose = random.Random(1).uniform
    return [(choose(110, 1170), choose(110, 610), choose(-0.5, 0.5), choose(-0.5, 0.5)) for _ in range(COUNT)]


def move(moving):
    """The same loop serves arcade and Reactor."""
    for sprite, across, down in moving:
        x, y = sprite.position
        sprite.position = (x + across, y + down)


def timed(update, draw):
    """Milliseconds a frame: the CPU time of the update, that of both, and the wall time of both."""
    samples = []
    for _ in range(FRAMES):
        start, wall = time.thread_time(), time.perf_counter()
        update()
        updated = time.thread_time()
        draw()
        samples.append((updated - start, time.thread_time() - start, time.perf_counter() - wall))
    update, own, whole = (statistics.median(column) * 1e3 for column in zip(*samples, strict=True))
    return {"update": update, "own": own, "whole": whole}


def in_arcade(image):
    os.environ["ARCADE_HEADLESS"] = "1"
    import arcade
    from arcade.gl.backends.opengl.vertex_array import OpenGLVertexArray

    window, texture, places = arcade.Window(*SIZE, antialiasing=False), arcade.load_texture(image), scene()
    sprites, start = arcade.SpriteList(), time.thread_time()
    for x, y, *_ in places:
        sprites.append(arcade.Sprite(texture, center_x=x, center_y=y))
    creation = (time.thread_time() - start) / COUNT * 1e6
    moving = [(sprite, *place[2:]) for sprite, place in zip(sprites, places, strict=True)]

    def draw():
        window.clear()
        sprites.draw()
        window.ctx.finish()

    whole = timed(lambda: move(moving), draw)["whole"]
    with mock.patch.object(OpenGLVertexArray, "render", lambda *_, **__: None):
        return timed(lambda: move(moving), sprites.draw) | {"whole": whole, "creation": creation}


def in_pygame(image):
    os.environ |= {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    import pygame

    screen = pygame.display.set_mode(SIZE)
    picture = pygame.image.load(image).convert_alpha()
    moving = [(pygame.FRect(x, y, 16, 16), across, down) for x, y, across, down in scene()]
    blits = [(picture, rectangle) for rectangle, *_ in moving]

    def update():
        for rectangle, across, down in moving:
            rectangle.x += across
            rectangle.y += down

    def draw():
        screen.fill("black")
        screen.fblits(blits)

    return timed(update, draw)


if __name__ == "__main__":
    print(json.dumps({"arcade": in_arcade, "pygame": in_pygame}[sys.argv[1]](sys.argv[2])))
