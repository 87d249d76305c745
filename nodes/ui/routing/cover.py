"""What lies over a control, so that keys reach no more than the pointer does."""

from collections.abc import Iterable

from nodes.core.affine import Point, in_area
from nodes.core.drawn import clip_area
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.state import world_transform
from nodes.picking.order import frontmost
from nodes.picking.spaces import space_of
from nodes.ui.routing.views import same_place
from nodes.ui.widget import Widget
from reactor import CameraView, is_frozen


def cover_of(widget: Widget, others: Iterable[Widget], views: tuple[CameraView, ...] | None) -> Widget | None:
    """The solid widget in front of a widget's middle, or in front of the middle of a view that it is scrolled out of.

    `views` are the recorded ones of the scene's cameras. Recordings before version 3 have none, and were made with all
    of the world counting as being in the middle of the picture.
    """
    point, subject = world_transform(widget).point((0, 0)), widget
    for view in lineage(widget.parent):
        if _clips(view, point) and isinstance(view, Widget):
            point, subject = world_transform(view).point((0, 0)), view
    ancestry, space, has_camera = set(lineage(widget)), space_of(widget), widget.scene.active_camera is not None
    middle = widget.game.size[0] / 2, widget.game.size[1] / 2

    def point_for(other: Widget) -> Point | None:
        if not has_camera or (theirs := space_of(other)) == space:
            return point
        if space.on_overlay:
            return None
        if views is None:
            return middle if theirs.on_overlay else None
        return same_place(point, space, theirs, views)

    found = [
        other
        for other in others
        if other._is_solid_ and other not in ancestry and not is_frozen(other)
        if (at := point_for(other)) and (local := _local(other, at)) and other.hit_test(local) and other._is_shown_
        if not any(node is subject or _clips(node, at) for node in lineage(other.parent))
    ]
    top = frontmost([widget, *found])
    return None if top is widget else top


def _clips(node: Node, point: Point) -> bool:
    area = clip_area(node)
    return area is not None and (local := _local(node, point)) is not None and not in_area(area, local)


def _local(node: Node, point: Point) -> Point | None:
    world = world_transform(node)
    return world.inverse_point(point) if world.determinant else None
