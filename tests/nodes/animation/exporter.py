"""A model of Aseprite's "Export Sprite Sheet", which also says where each frame of the sheet came from."""

import itertools
import json
from dataclasses import dataclass, field

SIDE = 4


@dataclass
class File:
    title: str
    frames: int
    tags: list = field(default_factory=list)
    """Each is a name, a first and a last frame, and perhaps a dict of further fields."""
    layers: tuple = ("Layer 1",)
    empty: tuple = ()
    user_data: dict = field(default_factory=dict)
    """By layer and frame."""
    slices: dict = field(default_factory=dict)
    """For each name, the x of its box by frame."""

    def __post_init__(self):
        self.tags = sorted(self.tags, key=lambda tag: (tag[1], -tag[2]))

    def tags_on(self, frame):
        return [tag for tag in self.tags if tag[1] <= frame <= tag[2]]


def box(x, y, w=SIDE, h=SIDE):
    return {"x": x, "y": y, "w": w, "h": h}


def inner_tag(file, frame):
    return min(file.tags_on(frame), key=lambda tag: tag[2] - tag[1], default=None)


def items(file, split_tags, split_layers, only_tag, frame_range):
    """The exporter's items: a tag or None, a layer or None, and frames."""
    in_turn = file.tags
    if split_tags == "dialog":  # which walks along the frames, and adds the innermost tag whenever that changes
        in_turn = [tag for tag, _ in itertools.groupby(inner_tag(file, n) for n in range(file.frames)) if tag]
    tags = [tag for tag in file.tags if tag[0] == only_tag][:1] or (split_tags and in_turn) or [None]
    for tag in tags:
        frames = range(file.frames) if tag is None else range(tag[1], tag[2] + 1)
        for layer in file.layers if split_layers else [None]:
            yield tag, layer, [frame for frame in frames if frame_range is None or frame in frame_range]


def frame_name(pattern, file, tag, layer, frames, frame):
    if pattern is None:
        pattern = "{title}" + " ({layer})" * bool(layer) + " #{tag}" * bool(tag) + " {frame}" * (len(frames) > 1)
        pattern += ".aseprite"
    around, count = file.tags_on(frame), frames.index(frame)
    inner = tag or inner_tag(file, frame)
    outer = max(around, key=lambda each: each[2] - each[1], default=None)
    return pattern.format(
        title=file.title,
        layer=layer or "",
        tag=inner[0] if inner else "",
        outertag=outer[0] if outer else "",
        frame=count,
        frame001=f"{count + 1:03}",
        tagframe=frame - inner[1] if inner else count,
        duration=100 + frame,
    )


def export(
    files,
    *,
    split_tags=False,
    split_layers=False,
    cells=1,
    tag=None,
    frame_range=None,
    ignore_empty=False,
    filename_format=None,
    tagname_format="{tag}",
    array=False,
    list_layers=True,
    version="1.3.16-x64",
):
    """The JSON's text, and each frame's title, layer, cell and number. The image is one row of frames."""
    entries, origins = [], []
    for file in files:
        for item_tag, layer, frames in items(file, split_tags, split_layers, tag, frame_range):
            for frame in (frame for frame in frames if not (ignore_empty and frame in file.empty)):
                for cell in range(cells):
                    entry = {
                        "frame": box(SIDE * len(entries), 0),
                        "spriteSourceSize": box(SIDE * cell, 0),
                        "sourceSize": {"w": SIDE, "h": SIDE},
                        "duration": 100 + frame,
                    }
                    entries.append((frame_name(filename_format, file, item_tag, layer, frames, frame), entry))
                    origins.append((file.title, layer, cell, frame))
    meta = {"version": version, "image": "sheet.png", "frameTags": [], "layers": [], "slices": []}
    for file in files:
        for name, first, last, *more in file.tags:
            name = tagname_format.format(title=file.title, tag=name)
            meta["frameTags"].append({"name": name, "from": first, "to": last, **(more[0] if more else {})})
        for layer in file.layers if list_layers else ():
            cels = [{"frame": frame, "data": text} for (on, frame), text in file.user_data.items() if on == layer]
            meta["layers"].append({"name": layer, "cels": cels})
        for name, keys in file.slices.items():
            meta["slices"].append({"name": name, "keys": [{"frame": n, "bounds": box(x, 0)} for n, x in keys.items()]})
    if array:
        frames = json.dumps([{"filename": name, **entry} for name, entry in entries])
    else:  # whose keys may repeat
        frames = "{" + ", ".join(f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries) + "}"
    text = f'{{"frames": {frames}, "meta": {json.dumps(meta)}}}'
    return text.replace("\\n", "\n"), origins  # it escapes only quotes and backslashes
