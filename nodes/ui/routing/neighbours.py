"""Which controls lie in a direction from the one that has the focus."""

from nodes.core.affine import Area
from nodes.core.lifecycle import lineage
from nodes.core.state import world_transform
from nodes.ui.flow import Flow
from nodes.ui.routing.key_scrolling import is_in_view, views_around
from nodes.ui.scrolling import ScrollView
from nodes.ui.widget import Widget

ASIDE = 4
"""In the distance to a control, a pixel to the side counts as this many straight ahead."""

Ranked = list[tuple[tuple[float, ...], Widget]]


def neighbours(holder: Widget, stops: list[Widget], right: int, down: int) -> tuple[list[Widget], list[Widget]]:
    """The focusable widgets in a direction, nearest first, and those in the opposite one, furthest first.

    Seen from outside its view, a widget that is scrolled out of sight counts as being on the edge of that view.
    """
    axis, sign = (0, right) if right else (1, down)
    own_area, own_views = _area(holder), views_around(holder)
    around = {widget: views_around(widget) for widget in stops}
    others = (widget for widget in stops if not {*around[widget]} <= {*own_views})
    showing = {view for widget in others if is_in_view(widget) for view in around[widget]}
    ahead: Ranked = []
    behind: Ranked = []
    for widget in stops:
        area, views = _area(widget), around[widget]
        left = [view for view in own_views if view not in views]
        entered = [view for view in views if view not in own_views]
        here, there = _confined(own_area, left), _confined(area, entered)
        if _spans(here, there, axis):
            continue
        gap = there[axis] - here[axis + 2] if sign > 0 else here[axis] - there[axis + 2]
        lead = sign * (_middle(there, axis) - _middle(here, axis))
        aside = max(there[1 - axis] - here[3 - axis], here[1 - axis] - there[3 - axis], 0)
        off_centre = abs(_middle(there, 1 - axis) - _middle(here, 1 - axis))
        if lead > 1e-6 and (gap >= -1e-6 or not aside):
            if entered and entered[0] in showing and not is_in_view(widget):
                continue  # the way into a view is by a control that it shows, if there is one
            # What is scrolled out of sight comes before what lies past the end of its scrolling view.
            ahead.append(((len(left), gap + ASIDE * aside, abs(area[1] - there[1]), off_centre), widget))
        elif lead < -1e-6:
            behind.append(((gap + ASIDE * aside, sign * (area[1] - there[1]), off_centre), widget))
    return _through_flow(holder, _in_order(ahead), stops, right, down), _in_order(behind)


def _through_flow(holder: Widget, ahead: list[Widget], stops: list[Widget], right: int, down: int) -> list[Widget]:
    """Reorder the candidates for a widget that is in a flow.

    Up and down skip no line. Left and right keep to the line, then go to what is beside the flow, and else go on as
    reading does.
    """
    flow = next((node for node in lineage(holder.parent) if isinstance(node, Flow)), None)
    if flow is None:
        return ahead
    numbers = flow._line_numbers_()
    members = {
        stop: node
        for stop in (holder, *stops)
        for node in lineage(stop)
        if isinstance(node, Widget) and node in numbers
    }
    if holder not in members:
        return ahead
    lines = {stop: (right or down) * (numbers[member] - numbers[members[holder]]) for stop, member in members.items()}
    inside, outside = [stop for stop in ahead if stop in lines], [stop for stop in ahead if stop not in lines]
    if down:
        onward = [stop for stop in inside if lines[stop] > 0 or members[stop] is members[holder]]
        return sorted(onward, key=lines.__getitem__) + outside
    _, top, _, bottom = _area(flow)
    beside = [stop for stop in outside if (area := _area(stop))[1] < bottom and area[3] > top]
    reading = [stop for stop in stops[::right] if lines.get(stop, 0) > 0]
    return [stop for stop in inside if not lines[stop]] + beside + reading + outside


def _in_order(ranked: Ranked) -> list[Widget]:
    return [widget for _, widget in sorted(ranked, key=lambda entry: entry[0])]


def _confined(area: Area, views: list[ScrollView]) -> Area:
    left, top, right, bottom = area
    for view in views:
        _, least, _, most = _area(view)
        top, bottom = (min(max(y, least), most) for y in (top, bottom))
    return left, top, right, bottom


def _area(widget: Widget) -> Area:
    return world_transform(widget).bounds(widget.local_bounds())


def _middle(area: Area, axis: int) -> float:
    return (area[axis] + area[axis + 2]) / 2


def _spans(one: Area, other: Area, axis: int) -> bool:
    """Whether either area reaches from end to end of the other, so that neither is further along."""
    return (one[axis] - other[axis]) * (one[axis + 2] - other[axis + 2]) <= 0
