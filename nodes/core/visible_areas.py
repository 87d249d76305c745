"""What the cameras see, as boxes of one render item's own coordinates."""

from nodes.core.affine import Area
from render import RenderItem, View


def local_areas(item: RenderItem, views: list[View], padding: float) -> list[Area]:
    """An upright box round each view, which is `padding` times as large as it has to be."""
    determinant, style = item.a * item.d - item.b * item.c, item.present_style()
    if not abs(determinant) > 1e-18:
        return []
    a, b, c, d = (part / determinant for part in (item.d, -item.b, -item.c, item.a))
    areas = []
    for view in views:
        x, y = style.seen_from(*view.centre) if view.parallax else view.centre
        x, y, (across, down) = x - item.left, y - item.top, view.reach
        x, y = a * x + c * y, b * x + d * y
        across, down = (abs(a) * across + abs(c) * down) * padding, (abs(b) * across + abs(d) * down) * padding
        areas.append((x - across, y - down, x + across, y + down))
    return areas


def outermost(areas: list[Area]) -> list[Area]:
    """The areas that lie in no other."""
    return [area for area in dict.fromkeys(areas) if not any(_holds(other, area) for other in areas if other != area)]


def still_serve(painted: list[Area], seen: list[Area]) -> bool:
    """Whether each seen area lies in a painted one, and no painted one is wastefully large.

    So a camera that moves about inside what a minimap shows causes no repaint.
    """
    return all(any(_holds(outer, area) for outer in painted) for area in seen) and all(
        any(_holds(outer, area) and outer[2] - outer[0] <= 4 * (area[2] - area[0]) for area in seen)
        for outer in painted
    )


def _holds(outer: Area, inner: Area) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and inner[2] <= outer[2] and inner[3] <= outer[3]
