"""What lies over a control, so that keys reach no more than the pointer does."""

from collections.abc import Iterable

from nodes.core.affine import Point
from nodes.core.drawn import clip_area
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.state import world_transform
from nodes.picking.aim import covers, sight_of
from nodes.picking.order import nearness
from nodes.ui.routing.views import carry
from nodes.ui.widget import Widget
from reactor import CameraView, is_frozen


def cover_of(widget: Widget, others: Iterable[Widget], views: tuple[CameraView, ...] | None) -> Widget | None:
    """The solid widget in front of its middle, or of that of the view which it is scrolled out of.

    `views` are the recorded ones of its scene's cameras. Recordings before version 3 have none, and were made with all
    of the world counting as being in the middle of the picture.
    """
    point, subject = world_transform(widget).point((0, 0)), widget
    for view in lineage(widget.parent):
        if _cuts_off(view, point) and isinstance(view, Widget):
            point, subject = world_transform(view).point((0, 0)), view
    line, sight, has_camera = set(lineage(widget)), sight_of(widget), bool(widget.scene._cameras_)
    middle = widget.game.size[0] / 2, widget.game.size[1] / 2

    def spot(other: Widget) -> Point | None:
        if not has_camera or (theirs := sight_of(other)) == sight:
            return point
        if sight.on_overlay:
            return None
        if views is None:
            return middle if theirs.on_overlay else None
        return carry(point, sight, theirs, views)

    found = [
        other
        for other in others
        if other._is_solid_ and other not in line and other._is_shown_ and not is_frozen(other)
        if (at := spot(other)) and (local := _local(other, at)) and covers(other, local)
        if not any(node is subject or _cuts_off(node, at) for node in lineage(other.parent))
    ]
    top = max([widget, *found], key=nearness) if found else widget
    return None if top is widget else top


def _cuts_off(node: Node, point: Point) -> bool:
    if (window := clip_area(node)) is None or (local := _local(node, point)) is None:
        return False
    return not (window[0] <= local[0] < window[2] and window[1] <= local[1] < window[3])


def _local(node: Node, point: Point) -> Point | None:
    world = world_transform(node)
    return world.inverse_point(point) if world.determinant else None
