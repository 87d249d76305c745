"""The order of drawing, worked out from the tree. It matches `render/tree/order.py`, and needs no renderer."""

from typing import TypeVar

from nodes.core.drawn import draws_tiles, is_overlay, is_render_target, layering_of
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.state import sibling_rank, world_transform

N = TypeVar("N", bound=Node)

Step = tuple[float, tuple[int, ...]]
"""Where a node is among the nodes that it is sorted with: by its feet, and then by its ranks in the tree."""
Place = tuple[float, float, tuple[Step, ...]]
"""The layer's order, the z and the steps, within the scene or within one render target."""


def frontmost(nodes: list[N]) -> N | None:
    """Of some nodes of one scene, the one that is drawn in front."""
    return max(nodes, key=draw_order) if len(nodes) > 1 else next(iter(nodes), None)


def draw_order(node: Node, foot: float | None = None) -> tuple[bool, tuple[Place, ...]]:
    """A key by which a scene's nodes sort from back to front. With a `foot`, it is the key of one tile."""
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
