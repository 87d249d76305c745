"""The order of drawing, worked out from the tree. It is the twin of `render/tree/order.py`, for runs with no stage."""

from nodes.core.drawn import draws_tiles, is_overlay, is_render_target, layering_of
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.state import sibling_rank, world_transform

Step = tuple[float, tuple[int, ...]]
"""Where a node is among those that it is sorted with: by its feet, and then by its ranks in the tree."""
Place = tuple[float, float, tuple[Step, ...]]
"""Layer, z and steps, within one space."""


def nearness(node: Node, foot: float | None = None) -> tuple[bool, tuple[Place, ...]]:
    """Of two nodes in a scene, the one with the greater is drawn in front. With a `foot`, it is of a layer's tile."""
    on_overlay, order, z = False, 0.0, 0.0
    targets: list[Place] = []
    steps: list[Step] = []
    sorts = is_joined = False  # whether the node above sorts by y, and whether it does so as part of its own parent

    def step(member: Node, offset: float, rank: int) -> None:
        if sorts:
            world = world_transform(member)
            steps.append((world.y + offset * world.d, (*(steps.pop()[1] if is_joined else ()), rank)))
        else:
            steps.append((0.0, (rank,)))

    for member in reversed(list(lineage(node))):
        if member.parent is not None and is_render_target(member.parent):
            targets.append((order, z, tuple(steps)))
            order = 0.0
        if is_overlay(member) and (targets or not on_overlay):
            on_overlay, order, targets = True, 0.0, []
        z += member.z
        if (layer := layering_of(member)) is not None:
            order += layer.order
        step(member, member.sort_offset, sibling_rank(member))
        sorts, is_joined = member.y_sort or (sorts and draws_tiles(member)), sorts
    if foot is not None:
        step(node, foot, -1)
    return on_overlay, (*targets, (order, z, tuple(steps)))
