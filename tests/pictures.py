"""Reading a game's picture."""

import numpy as np

from nodes.drawing.game_renderer import GameRenderer

RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)


def at(scene, x, y):
    return tuple(scene.game.screenshot()[y, x, :3].tolist())


def painted(scene):
    """Left, top, right and bottom of all that is not black."""
    rows, columns = np.nonzero(scene.game.screenshot()[..., :3].max(axis=2) > 127)
    return (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) if len(rows) else None


def renderer(scene):
    return scene.game.services[GameRenderer]._renderer


def draw_calls(scene):
    scene.game.screenshot()
    return renderer(scene).draw_calls


def paintings(monkeypatch, kind):
    """The list to which nodes of a kind are added whenever they are painted."""
    nodes, paint = [], kind.on_paint
    monkeypatch.setattr(kind, "on_paint", lambda node, canvas: (nodes.append(node), paint(node, canvas)))
    return nodes
