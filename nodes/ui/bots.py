"""Working widgets as a person would, through input that a recording holds."""

import math

from nodes.core.lifecycle import lineage, walk
from nodes.core.node import Node
from nodes.drawing.label import Label
from nodes.picking.hit_tester import HitTester
from nodes.picking.sightings import input_scenes
from nodes.picking.spaces import on_screen
from nodes.ui.caption import Caption
from nodes.ui.field import TextField
from nodes.ui.routing.drags import THRESHOLD
from nodes.ui.scrolling import NOTCH, ScrollView
from nodes.ui.widget import Widget, ui_system
from reactor import Pair, Translatable, current_runtime, did_you_mean, pair


def find(text: str | Translatable) -> Widget:
    """The first widget that shows in front with that name, text or placeholder. Controls come first."""
    if current_runtime() is None:
        raise RuntimeError("no game is running: look for a widget in a script")
    game = Node().game
    game.services[ui_system].lay_out()  # which makes a list's rows
    known: dict[str, Widget] = {}
    for node in (node for scene in input_scenes(game) for node in walk(scene)):
        widget, name = (node._widget_, node.plain_text) if isinstance(node, Caption) else (node, node.name)
        if isinstance(widget, Widget) and widget._is_shown_:
            known[name] = max(known.get(name, widget), widget, key=lambda each: each._is_control_)
    if isinstance(text, Translatable):
        text = Label(text).plain_text
    if text not in known:
        raise LookupError(f'no widget "{text}" shows in the scene in front{did_you_mean(text, known)}')
    return known[text]


async def click(target: Node | str | Translatable, *, offset: Pair | None = None, button: str = "mouse.left") -> None:
    """Scroll to a widget, a sprite or a body, move the pointer to its middle or to `offset` from its origin, and click.

    It returns on the next tick. A widget that is covered, hidden or paused is an error.
    """
    node = find(target) if isinstance(target, str | Translatable) else target
    game, keys = node.game, node.input
    await _point_at(node, offset, "click")
    keys.key(button).tap()
    await game.tick


async def hover(target: Node | str | Translatable, *, offset: Pair | None = None) -> None:
    """Scroll to a node and move the pointer to it, as `click` does. It returns on the next tick."""
    node = find(target) if isinstance(target, str | Translatable) else target
    game = node.game
    await _point_at(node, offset, "hover over")
    await game.tick


async def drag(
    source: Node | str | Translatable, target: Node | str | Translatable, *, offset: Pair | None = None
) -> None:
    """Press the left button on `source`, carry it to the middle of `target` or to `offset` from there, and let go.

    It scrolls to each, and returns on the tick after the release. The errors are those of `click`.
    """
    start, end = (find(each) if isinstance(each, str | Translatable) else each for each in (source, target))
    game, keys = start.game, start.input
    x, y = await _point_at(start, None, "drag")
    keys.key("mouse.left").press()
    try:
        keys.pointer.move((x + (THRESHOLD if x < game.size[0] / 2 else -THRESHOLD), y))
        await game.tick
        await _point_at(end, offset, "drop on")
    except RuntimeError:
        if game.services[ui_system].drags.drag is not None:
            keys.key("escape").tap()
        raise
    finally:
        keys.key("mouse.left").release()
    await game.tick


async def _point_at(node: Node, offset: Pair | None, verb: str) -> tuple[float, float]:
    """Scroll to a node and move the pointer to it, and return where in the picture that is."""
    left, top, right, bottom = node.local_bounds() or (0, 0, 0, 0)
    local = ((left + right) / 2, (top + bottom) / 2) if offset is None else pair(offset, "offset")
    game, keys = node.game, node.input
    for view in reversed(list(lineage(node.parent))):
        if isinstance(view, ScrollView) and HitTester(view.scene, on_screen(node, local)).local(node) is None:
            keys.pointer.move(on_screen(view, (view.size.x / 2 - 1, 0)))
            down = view.to_local(node.to_world(local)).y
            keys.pointer.scroll((0, -math.ceil(down) / (NOTCH * view.theme.text_size)))
            await game.tick
    point = on_screen(node, local)
    if isinstance(node, Widget):
        _check_reach(node, point, verb)
    keys.pointer.move(point)
    return point


async def type_in(target: TextField | str | Translatable, text: str, *, submit: bool = False) -> None:
    """Click a text field, and type `text` in place of its own. With `submit`, press Enter."""
    field = find(target) if isinstance(target, str | Translatable) else target
    if not isinstance(field, TextField):
        raise TypeError(f"{field!r} is not a text field")
    game, keys = field.game, field.input
    await click(field)
    for key in ("end", "left_super", "backspace"):
        keys.key(key).press()
    for key in ("backspace", "left_super", "end"):
        keys.key(key).release()
    keys.keyboard.type(text)
    if submit:
        keys.key("enter").tap()
    await game.tick


def _check_reach(widget: Widget, point: tuple[float, float], verb: str) -> None:
    problem = f"cannot {verb} {widget!r}"
    ui, (width, height) = widget.game.services[ui_system], widget.game.size
    if not ui.is_live(widget) or HitTester(widget.scene, point).local(widget) is None:
        raise RuntimeError(f"{problem}: it is hidden, paused, or under another scene")
    if not (0 <= point[0] < width and 0 <= point[1] < height):
        raise RuntimeError(f"{problem}: it is outside the picture, at {point}")
    top = ui.pointer.solid_at(point)
    if top is not None and widget not in lineage(top) and top not in lineage(widget):
        raise RuntimeError(f"{problem}: {top!r} is in front of it")
