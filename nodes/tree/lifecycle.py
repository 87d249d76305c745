"""How nodes join, move within and leave a running scene.

The tree and the engine's own books are always brought fully up to date before any of the user's code runs, so a hook
or a listener may add, move and destroy nodes freely.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from reactor import Script, destroy_all

if TYPE_CHECKING:
    from nodes.tree.node import Node
    from nodes.tree.scene import Scene

DEEPEST = 200
"""Levels of nesting, which transforms follow by recursion."""


def walk(root: "Node") -> Iterator["Node"]:
    """`root` and all below it, in tree order."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node._children))


def lineage(node: "Node | None") -> Iterator["Node"]:
    """`node`, its parent, and so on up to the root."""
    while node is not None:
        yield node
        node = node._parent


def move(node: "Node", parent: "Node | None", *, keep_world: bool) -> None:
    """Put `node` last under `parent`, or under nothing."""
    if node._gone:
        return
    if parent is not None and parent._gone:
        destroy(node)
        return
    if node in lineage(parent):
        raise ValueError(f"cannot put {node._describe()} inside itself")
    subtree = list(walk(node))
    depth = sum(1 for _ in lineage(parent))
    if depth + len(subtree) > DEEPEST:
        deepest = max(sum(1 for _ in lineage(member)) for member in subtree) - sum(1 for _ in lineage(node._parent))
        if depth + deepest > DEEPEST:
            raise ValueError(f"nodes cannot be nested more than {DEEPEST} deep")
    if parent is not None and parent._scene not in (None, node._scene):
        for member in subtree:
            member._check_entry(parent.scene.world)
    world = node._world_at(None) if keep_world else None
    for member in subtree:
        member._detach()
    if node._parent is not None:
        del node._parent._children[node]
    node._parent = parent
    if parent is not None:
        parent._children[node] = None
        node._rank, parent._ranks_given = parent._ranks_given, parent._ranks_given + 1
    if world is not None:
        node._keep_world(world)
    enter(subtree, None if parent is None else parent._scene)


def enter(subtree: "list[Node]", scene: "Scene | None") -> None:
    """Make a subtree, given in tree order, part of a running scene or of none."""
    for node in subtree:
        if node._scene is not scene:
            node._change_scene(scene)
        _update(node)
        node._attach()
    if scene is not None:
        _introduce(subtree, scene)


def refresh(root: "Node") -> None:
    """Carry a change of `enabled` or of the pauses down the tree."""
    subtree = list(walk(root))
    for node in subtree:
        _update(node)
        node._activity_changed()
    if root._scene is not None:
        _introduce(subtree, root._scene)


def _update(node: "Node") -> None:
    if node._gone:
        return
    parent = node._parent
    node._active = node._scene is not None and node._enabled and (parent is None or parent._active)
    frozen = not node._active or node._pauses > 0 or (parent is not None and parent._frozen)
    if frozen != node._frozen:
        now = node._running_loop.now
        node._clock = now - node._clock  # from the time that has run to the game time of its zero, or back
        node._set_frozen(frozen)


def _introduce(subtree: "list[Node]", scene: "Scene") -> None:
    """Call every `awake`, then every `start`, and then start the scripts: once in each node's life."""
    newcomers = [node for node in subtree if not node._started]
    scene._unstarted.extend(newcomers)
    scene._waking += 1
    try:
        for node in newcomers:
            if not node._awoken and node._scene is not None and not node._gone:
                node._awoken = True
                node._act(node.awake)
    finally:
        scene._waking -= 1
    if scene._waking:  # added by an `awake`, and others have yet to have theirs
        return
    starting, scene._unstarted = scene._unstarted, []
    started = []
    for node in starting:
        if node._active and node._awoken and not node._started and not node._gone:
            node._started = True
            started.append(node)
            node._act(node.start)
    for node in started:
        for name in node._script_names:
            Script(node, getattr(node, name))


def destroy(root: "Node") -> None:
    if root._gone:
        return
    subtree = list(walk(root))

    def last_words() -> None:
        for node in subtree:
            node._detach()
            if not node._frozen:
                node._clock, node._frozen = node._running_loop.now - node._clock, True
            node._active = False
            node._leave()
        if root._parent is not None:
            del root._parent._children[root]
        for node in subtree:
            node._say_goodbye()

    destroy_all(subtree, last_words)
