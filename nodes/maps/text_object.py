"""The node of a text object."""

from typing import cast, get_args

from nodes.core.fonts import Anchor
from nodes.drawing.label import Label
from nodes.drawing.sketch import Sketch
from nodes.maps.objects import MapText
from render.text import Align

_LEEWAY = 1.2
"""How much wider than its box a line may be. The editor fits the box to a font that may be narrower than ours."""
_UNDERLINE, _STRIKEOUT, _THICKNESS = 0.11, -0.29, 0.06
"""In ems: how far the two lines are below the baseline, and how thick they are."""


def label_of(text: MapText, width: float, height: float) -> Label:
    """A text's label, in the coordinates of its box's top-left corner."""
    across = {"center": 0.5, "right": 1.0}.get(text.horizontal, 0.0)
    down = {"center": 0.5, "bottom": 1.0}.get(text.vertical, 0.0)
    label = Label(text.text, size=text.size, color=text.color, weight=700 if text.bold else None)
    label.anchor, label.align = get_args(Anchor)[int(6 * down + 2 * across)], cast(Align, text.horizontal)
    label.position = across * width, down * height
    if text.wrap:
        _wrap(label, abs(width), room=max(abs(height) // text.size, 1))
    if rules := [_UNDERLINE] * text.underline + [_STRIKEOUT] * text.strikeout:
        sketch = label.add(Sketch())
        for line in label.layout.lines:
            for rule in rules:
                middle = line.left + line.width / 2, line.baseline + rule * text.size
                sketch.rectangle(middle, (line.width, max(_THICKNESS * text.size, 1)), text.color)
    return label


def _wrap(label: Label, width: float, room: float) -> None:
    """Wrap at `width`, or a little later if that keeps the text to the `room` lines that its box has."""
    for label.width in (width, width * _LEEWAY):
        if len(label.layout.lines) <= room:
            return
    label.width = width
