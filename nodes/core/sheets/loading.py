"""Reading a sheet's JSON, and choosing among the things that may be cut into frames."""

import json
from pathlib import Path
from typing import Any

from nodes.core.asset import Asset, image_source, is_sheet_file
from nodes.core.sheets.aseprite import aseprite_sheet
from nodes.core.sheets.exported import ExportedSheet
from nodes.core.sheets.texture_packer import texture_packer_sheet
from reactor import AssetPath
from render import Image, Sheet

LARGEST_FILE = 32_000_000
FrameSource = Asset[Image] | Asset[ExportedSheet] | Image | Sheet


def frame_source(image: AssetPath | Image | Sheet) -> FrameSource:
    if isinstance(image, Sheet):
        return image
    return Asset(image, "sheet", load_sheet) if is_sheet_file(image) else image_source(image)


def content_of(source: FrameSource) -> Image | Sheet:
    return source.get() if isinstance(source, Asset) else source


def load_sheet(path: Path) -> ExportedSheet:
    """Read the JSON and its image. Raises `ValueError` for a bad file. Only Aseprite's frames have durations."""
    data = _read(path)
    frames = data.get("frames") if isinstance(data, dict) else None
    is_timed = isinstance(frames, list) and any(isinstance(frame, dict) and "duration" in frame for frame in frames)
    return (aseprite_sheet if is_timed else texture_packer_sheet)(data, path)


def _read(path: Path) -> object:
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"it is larger than the limit of {LARGEST_FILE // 1_000_000} MB")
    try:
        return json.loads(path.read_bytes(), object_pairs_hook=_object, strict=False)  # user data has raw line breaks
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except ValueError as error:
        raise ValueError(f"it is not JSON ({error})") from None


def _object(members: list[tuple[str, Any]]) -> object:
    """The hash form's frames become the array form's. Their names may repeat, so a dict would lose some."""
    if any(isinstance(value, dict) and isinstance(value.get("frame"), dict) for _, value in members):
        return [(value if isinstance(value, dict) else {}) | {"filename": name} for name, value in members]
    return dict(members)
