"""The part of a sprite that knows which frame it is on."""

import operator
from collections.abc import Iterable
from typing import Any, cast

from nodes.animation.frames import Animation, FrameEvents, sequence_for
from nodes.core.construction import CheckArguments, FileKey, Table
from nodes.core.draw_options import frame_named
from nodes.core.node import Node
from nodes.core.properties import Property
from nodes.core.sheets.exported import ExportedSheet
from reactor import Signal, current_runtime, number
from render import Sheet


def _watch_frames(sprite: "Animated") -> None:
    if sprite._animation_ is not None:
        sprite._animation_.watch_frames()


def _number_or_name(frame: int | str, name: str) -> int | str:
    """Whether there is such a frame depends on the sprite."""
    return frame


class _Frame(Property[int | str, int]):
    steps = True
    limited_by = "image"

    def admit(self, node: "Animated", value: Any, what: str) -> None:
        if current_runtime() is not None:  # until then its sheet may be unread
            node._checked_(value if isinstance(value, str) else round(number(value, what)))


class Animated(Node):
    frame_event = Signal[str]()
    """The name of each of an animation's events."""
    frame_shown = Signal[int](on_listen=_watch_frames)
    """Each frame, as an animation shows it."""
    animation_finished = Signal[Animation]()
    """Each animation that comes to its end, and none that is stopped."""

    _frame_ = 0
    _animation_: Animation | None = None
    _last_animation_: Animation | None = None

    def _get_frame_(self) -> int:
        return self._frame_ if self._animation_ is None else self._animation_.frame

    def _set_frame_(self, frame: int | str) -> None:
        frame = self._checked_(frame)
        if self._animation_ is not None:
            self._animation_.stop()
        if frame != self._frame_:
            self._frame_ = frame
            self.queue_repaint()

    def _frame_for_file_(self) -> int | str:
        """By its name if it has one, since its number changes as an atlas grows."""
        frame = self.frame if self._animation_ is None else 0
        names = () if current_runtime() is None else self.frame_names
        return names[frame] if names else frame

    frame = _Frame(
        0,
        check=_number_or_name,
        get=_get_frame_,
        set=_set_frame_,
        saved=_frame_for_file_,
        doc="Counted along the rows, from 0. It also takes a name in an atlas. Setting it stops an animation.",
    )

    @property
    def current_animation(self) -> Animation | None:
        """The one that plays, or else the last that did."""
        return self._last_animation_

    @property
    def animation_names(self) -> tuple[str, ...]:
        """Its sheet's tags."""
        export = self._export_()
        return () if export is None else tuple(export.tags)

    @property
    def frame_names(self) -> tuple[str, ...]:
        """The names of its atlas's frames, in the order of their numbers."""
        sheet = self._sheet_()
        return () if sheet is None else sheet.names

    def animate(
        self,
        frames: str | Iterable[int | str] | None = None,
        *,
        fps: float | None = None,
        loop: bool | None = None,
        speed: float | None = None,
        events: FrameEvents | None = None,
        restart: bool | None = None,
    ) -> Animation:
        """Show a tag, or `frames`, or all, in place of any other animation. Without `loop` the last frame stays.

        `fps`: the default is the sheet's own durations, or else 12.
        `loop`: the default is true, unless the tag has a repeat count.
        `events`: for each name, its frame or frames in the sheet.
        `restart`: if false, which is the default for a tag, asking for what already plays changes only its speed.
        """
        name = frames if isinstance(frames, str) else None
        wanted = frames if frames is None or isinstance(frames, str) else tuple(frames)
        export, present = self._export_(), self._animation_
        request = wanted, fps, loop, events, export
        if restart is None:
            restart = name is None
        if not restart and present is not None and present.request == request:
            return present.play(speed=speed)
        sequence = sequence_for(self, export, wanted, fps, loop, events or {})
        return Animation(self, sequence, request, name, 1 if speed is None else speed).play()

    def _animation_for_file_(self) -> Table | None:
        if (playing := self._animation_) is None:
            return None
        given = dict(
            zip(("frames", "fps", "loop", "events"), cast("tuple[object, ...]", playing.request), strict=False)
        )
        given["speed"] = None if playing.speed == 1 else playing.speed
        return {name: value for name, value in given.items() if value is not None} or {"loop": True}

    def _animate_from_file_(self, wanted: Table | str | None, check: CheckArguments) -> None:
        if wanted is None:
            self.frame = self.frame
        else:
            given = {"frames": wanted} if isinstance(wanted, str) else wanted
            self.animate(**check(Animated.animate, given, "an animation"))

    _file_keys_ = (
        FileKey(
            "animate", Table | str | None, _animation_for_file_, _animate_from_file_, "A tag, or `animate`'s arguments."
        ),
    )

    def _count_(self) -> int:
        raise NotImplementedError

    def _sheet_(self) -> Sheet | None:
        raise NotImplementedError

    def _export_(self) -> ExportedSheet | None:
        sheet = self._sheet_()
        return sheet if isinstance(sheet, ExportedSheet) else None

    def _checked_(self, frame: int | str) -> int:
        if isinstance(frame, str):
            return frame_named(self._sheet_(), frame)
        if not 0 <= operator.index(frame) < self._count_():
            raise IndexError(f"no frame {frame}: this sprite has frames 0 to {self._count_() - 1}")
        return int(frame)

    def _own_state_(self) -> object:
        return self.frame
