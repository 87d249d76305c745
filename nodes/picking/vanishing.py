"""Whether a node has faded out or shrunk to nothing."""

from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from render import OPACITY, SCALE_X, SCALE_Y


def is_transparent(node: Node) -> bool:
    """Whether its own opacity is 0 or less. A node that is starting to fade in does not count."""
    return max(_now_and_next(node, OPACITY)) <= 0 if node._tweens_ else node._values_[OPACITY] <= 0


def has_vanished(node: Node) -> bool:
    """Whether it, or a node above it, is transparent or has a scale of 0 that is not about to grow."""
    return any(is_transparent(each) or _is_flat(each, SCALE_X) or _is_flat(each, SCALE_Y) for each in lineage(node))


def _is_flat(node: Node, channel: int) -> bool:
    return not (any(_now_and_next(node, channel)) if node._tweens_ else node._values_[channel])


def _now_and_next(node: Node, channel: int) -> tuple[float, ...]:
    """A channel's value, and the one that a tween is taking it to."""
    if (tween := node._tweens_.get(channel)) is None:
        return (node._values_[channel],)
    return tween.channel_at(channel, None), tween.end[channel - tween.first]
