"""Drawing particles from their records, which are sent once: the vertex shader works out each frame from them."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from render.atlas import AtlasPlace
from render.images import Image, white_image
from render.particles_pool import BASE, BIRTH, CENTRE, POSITION, RECORD_FLOATS, ParticlePool
from render.quads import Floats
from render.sheets import Sheet
from render.shot import Shot
from render.tree.draw_run import DrawRun
from render.tree.layout import NEAREST

if TYPE_CHECKING:
    import moderngl

# The table is a texture. Its first three rows hold the looks over life, the frames and the palette; records follow.
WIDTH, STEPS, FIRST_RECORD_ROW = 2048, 1024, 3
MOST_CHOICES = WIDTH // 2
"""The most frames, and the most colours in a palette."""
_IN_A_ROW = 4 * WIDTH // RECORD_FLOATS
_TABLE_UNIT = 1
_FURTHEST, _LONGEST = 16_384.0, 32.0
"""Records are sent relative to a place and a time, which are never further off than this, for single precision."""

Ramp = tuple[tuple[float, ...], ...]
"""Rows of a share of life, which rises, and the values there."""


@dataclass(frozen=True)
class ParticleLooks:
    sheet: Sheet
    filter: int
    colors: Ramp
    opacities: Ramp
    scales: Ramp
    palette: tuple[tuple[float, float, float, float], ...]
    play_frames: bool
    face_velocity: bool

    @functools.cached_property
    def reach(self) -> float:
        """The furthest that a corner gets from its particle, for a size of 1."""
        furthest = max(
            max(x, 1 - x) + max(y, 1 - y) * down / across for _, _, (across, down), (x, y) in self.sheet.frames
        )
        return max(abs(scale) for _, scale in self.scales) * furthest

    def rows(self, place: AtlasPlace) -> Floats:
        """The first rows of the table, which hold the looks."""
        rows = np.zeros((FIRST_RECORD_ROW, WIDTH, 4))
        rows[0, ::2] = _premultiplied(_sampled(self.colors)) * _sampled(self.opacities)
        rows[0, 1::2] = _sampled(self.scales)
        for index, ((left, top, width, height), (x, y), (across, down), pivot) in enumerate(self.sheet.frames):
            rows[1, 2 * index] = np.add((left, top, left + width, top + height), place[1:] * 2)
            rows[1, 2 * index + 1] = np.divide((x - across * pivot[0], y - down * pivot[1], width, height), across)
        rows[2, : len(self.palette)] = _premultiplied(np.array(self.palette))
        return rows


@functools.lru_cache(maxsize=64)
def _sampled(ramp: Ramp) -> Floats:
    shares, *columns = np.transpose(ramp)
    return np.column_stack([np.interp(np.linspace(0, 1, STEPS), shares, column) for column in columns])


def _premultiplied(colors: Floats) -> Floats:
    return np.column_stack([colors[:, :3] * colors[:, 3:], colors[:, 3]])


@functools.cache
def soft_dot() -> Image:
    """The default image, which is white in the middle and fades smoothly to nothing at its rim."""
    across = (np.arange(32) - 15.5) / 16
    depth = np.clip((1 - np.hypot(across[None, :], across[:, None])) / 0.8, 0, 1)
    return white_image(np.round(depth * depth * (3 - 2 * depth) * 255).astype(np.uint8), 1)


class ParticleBatch:
    """The `CustomDraw` that draws a pool, in its item's coordinates if it is `local` and otherwise in the world's."""

    looks: ParticleLooks

    def __init__(self, pool: ParticlePool, local: bool) -> None:
        self.now = 0.0
        self._pool = pool
        self._local = local
        self._table: moderngl.Texture | None = None
        self._head: tuple[ParticleLooks, AtlasPlace] | None = None
        self._origin, self._epoch = 0j, 0.0

    def draw(self, shot: Shot, run: DrawRun) -> None:
        pool, looks = self._pool, self.looks
        place = shot.renderer.atlas.place(looks.sheet.image)
        table = self._send(shot.context, place)
        wanted = {
            "NEAREST_TOO": looks.filter == NEAREST,
            "SWIRL": pool.has_swirl,
            "PLAY_FRAMES": looks.play_frames,
            "FACE_VELOCITY": looks.face_velocity,
        }
        x, y, axes, item = self._origin.real, self._origin.imag, (1.0, 0.0, 0.0, 1.0), run.item
        if self._local:
            left, top = shot.origin_of(item)
            x, y, axes = left + item.a * x + item.c * y, top + item.b * x + item.d * y, (item.a, item.b, item.c, item.d)
        program = shot.program(run, "particles", tuple(name for name in wanted if wanted[name]), ((x, y), axes))
        table.use(_TABLE_UNIT)
        program["r_table"], program["r_now"] = _TABLE_UNIT, self.now - self._epoch
        program["r_forces"] = pool.forces.acceleration.real, pool.forces.acceleration.imag, pool.forces.drag
        _, position, velocity, carry, kept = pool.offset_at(self.now)
        program["r_hold"] = min(self.now, pool.held_at) - self._epoch, carry, kept
        program["r_offset"] = position.real, position.imag, velocity.real, velocity.imag
        program["r_page_and_filter"] = place.page, looks.filter
        program["r_choices"] = len(looks.sheet.frames), len(looks.palette)
        if program.bound is None:  # it reads no attribute, but some drivers draw nothing while the first is disabled
            program.bound = shot.renderer.square
            program.array.bind(0, "f", shot.renderer.square, "2f", divisor=1)
        program.array.render(shot.context.TRIANGLES, vertices=6 * (pool.unborn - pool.start), first=6 * pool.start)
        shot.renderer.draw_calls += 1

    def release(self) -> None:
        if self._table is not None:
            self._table.release()
            self._table = self._head = None

    def _send(self, context: "moderngl.Context", place: AtlasPlace) -> "moderngl.Texture":
        """Bring the table up to date, with only the rows that have changed."""
        pool = self._pool
        height = FIRST_RECORD_ROW - (-len(pool.records) // _IN_A_ROW)
        if self._table is None or self._table.height != height:
            self.release()
            self._table, pool.unchanged = context.texture((WIDTH, height), 4, dtype="f4"), 0
            self._table.filter = context.NEAREST, context.NEAREST
        if self._head != (self.looks, place):
            self._head = self.looks, place
            self._table.write(self.looks.rows(place).astype(np.float32), (0, 0, WIDTH, FIRST_RECORD_ROW))
        newest = complex(pool.records[pool.end - 1].view(complex)[POSITION])
        strayed = abs(newest - self._origin) > _FURTHEST and pool.unchanged < pool.end
        if strayed or abs(self.now - self._epoch) > _LONGEST:
            self._origin, self._epoch, pool.unchanged = newest, self.now, 0
        if pool.unchanged < pool.end:
            top = max(pool.unchanged, pool.start) // _IN_A_ROW
            records, shift = pool.records[top * _IN_A_ROW : pool.end], np.zeros(RECORD_FLOATS)
            shift.view(complex)[[POSITION, CENTRE]], shift[[BASE, BIRTH]] = self._origin, self._epoch
            rows = -(-len(records) // _IN_A_ROW)
            single = np.zeros((rows * _IN_A_ROW, RECORD_FLOATS), np.float32)
            np.subtract(records, shift, out=single[: len(records)], casting="same_kind")
            self._table.write(single, (0, FIRST_RECORD_ROW + top, WIDTH, rows))
            pool.unchanged = pool.end
        return self._table
