"""A node's file, and where it is looked for."""

import inspect
import os
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any, Generic, TypeGuard, TypeVar

from reactor import AssetHandle, AssetPath, Assets, current_runtime
from render import Image, load_image

T = TypeVar("T")


class Asset(Generic[T]):
    """A file that is loaded at once if a game is running, so that an error points at the line that named it.

    Under `--watch`, `get` gives the newest version, and every node is painted again: see `nodes.reloading`.
    """

    def __init__(self, path: AssetPath, kind: str, loader: Callable[[Path], T]) -> None:
        self.path = path
        self._kind = kind
        self._loader = loader
        self._handle: AssetHandle[T] | None = None
        self._assets: Assets | None = None
        if current_runtime() is not None:
            self.get()

    def get(self) -> T:
        runtime = current_runtime()
        if runtime is not None and runtime.assets is not self._assets:  # a material may serve one run after another
            self._handle, self._assets = runtime.assets.hold(self.path, self._kind, self._loader), runtime.assets
        if self._handle is None:
            raise RuntimeError(f'"{self.path}" is not loaded until a game runs: do this in start() or in a script')
        return self._handle.value


def is_sheet_file(image: object) -> TypeGuard[AssetPath]:
    return isinstance(image, str | os.PathLike) and os.fspath(image).lower().endswith(".json")


def image_source(image: AssetPath | Image) -> Asset[Image] | Image:
    if not isinstance(image, (str, Image, os.PathLike)):
        raise TypeError(f"an image is the path of a file or a render.Image, not {image!r}")
    if is_sheet_file(image):
        raise TypeError(
            f'"{image}" is a sheet of frames, and this takes one whole image. '
            "Give an image's file, or a part of the sheet from `sprite.slice_image`."
        )
    return image if isinstance(image, Image) else Asset(image, "image", load_image)


def loaded(source: Asset[T] | T) -> T:
    return source.get() if isinstance(source, Asset) else source


def as_given(source: Asset[Any] | T) -> AssetPath | T:
    """An asset's path, or else the object that was given in place of a path."""
    return source.path if isinstance(source, Asset) else source


def callers_frame() -> FrameType | None:
    """The nearest calling frame outside `nodes`."""
    frame = inspect.currentframe()
    while frame is not None and frame.f_globals.get("__name__", "").startswith("nodes."):
        frame = frame.f_back
    return frame


def callers_folder() -> Path:
    """The folder of the nearest calling file outside `nodes`, or else the working folder."""
    file = None if (frame := callers_frame()) is None else frame.f_globals.get("__file__")
    return Path(file).resolve().parent if file else Path.cwd()
