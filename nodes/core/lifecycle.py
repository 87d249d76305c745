"""How nodes join, move within and leave a running scene.

The tree and the engine's own books are always brought fully up to date before any of the user's code runs, so a hook
or a listener may add, move and destroy nodes freely.
"""

import functools
import itertools
from collections.abc import Callable, Container, Iterator
from typing import TYPE_CHECKING

from trio.lowlevel import in_trio_run

from nodes.core.cycles import CycleBreaker
from nodes.core.time_scale import choose_clock, drop_clock
from reactor import Script, current_runtime, destroy_all

if TYPE_CHECKING:
    from nodes.core.node import Node
    from nodes.core.scene import Scene

DEEPEST = 200
"""Levels of nesting, which transforms follow by recursion."""
_RANKS = itertools.count()


def walk(root: "Node") -> "list[Node]":
    """`root` and all below it, in tree order."""
    nodes, pending = [], [root]
    while pending:
        nodes.append(node := pending.pop())
        if node._children_:
            pending += reversed(node._children_)
    return nodes


def lineage(node: "Node | None") -> Iterator["Node"]:
    """`node`, its parent, and so on up to the root."""
    while node is not None:
        yield node
        node = node._parent_


def is_shown(node: "Node") -> bool:
    """Whether it and all above it are visible and enabled."""
    return all(each.visible and each.enabled for each in lineage(node))


def move(node: "Node", parent: "Node | None", *, keep_world: bool) -> None:
    """Put `node` last under `parent`, or under nothing."""
    if node._is_scene_:
        raise TypeError("a scene cannot be a child: play it, with `await game.play(scene)`")
    if node._ending_:
        if node._loop_ is not None and (runtime := current_runtime()) and node._loop_.loop is not runtime.loop:
            advice = "make it in its scene, and not at the top of a module, in a class or as a default argument"
            raise RuntimeError(f"{node._describe_()} ended with an earlier run of a game: {advice}")
        return
    if parent is not None and parent._ending_:
        destroy(node)
        return
    scene = None if parent is None else parent._scene_
    if (running := node._scene_ if scene is None else scene) is not None and not in_trio_run():
        running._runtime_.loop.enter(functools.partial(move, node, parent, keep_world=keep_world))
        return
    depth, above = 0, parent
    while above is not None:
        if above is node:
            raise ValueError(f"cannot put {node._describe_()} inside itself")
        depth, above = depth + 1, above._parent_
    subtree = walk(node) if node._children_ else [node]
    if depth + len(subtree) > DEEPEST:
        deepest = max(sum(1 for _ in lineage(member)) for member in subtree) - sum(1 for _ in lineage(node._parent_))
        if depth + deepest > DEEPEST:
            raise ValueError(f"nodes cannot be nested more than {DEEPEST} deep")
    if scene is not None and scene is not node._scene_:
        world = scene.world
        for member in subtree:
            member._check_entry_(world)
    place = node._world_at_(None) if keep_world else None
    for member in subtree:
        member._detach_()
    if node._parent_ is not None:
        _unlink(node._parent_, node)
    node._parent_ = parent
    if parent is not None:
        parent._children_[node] = None
        node._rank_ = next(_RANKS)
        if parent._child_index_ is not None:
            parent._child_index_.setdefault(node.name, {})[node] = None
    if place is not None:
        node._keep_world_(place)
    enter(subtree, scene)


def _unlink(parent: "Node", child: "Node") -> None:
    del parent._children_[child]
    if (index := parent._child_index_) is None:
        return
    if child not in (namesakes := index.get(child.name, {})):  # it is listed under an earlier name
        parent._child_index_ = None
    elif len(namesakes) == 1:
        del index[child.name]
    else:
        del namesakes[child]


def enter(subtree: "list[Node]", scene: "Scene | None") -> None:
    """Make a subtree, given in tree order, part of a running scene or of none."""
    for node in subtree:
        if node._scene_ is not scene:
            if node._own_clock_ is not None:
                drop_clock(node)
            node._change_scene_(scene)
        is_new = node._clock_ is None
        if scene is not None and is_new and not node._is_retimed_ and node._parent_ is not None:
            node._clock_ = node._parent_._clock_  # as `choose_clock` would, in a fraction of the time
        elif scene is not None:
            choose_clock(node)
        _update(node)
        node._attach_()
        if scene is not None and not is_new:
            node._pace_changed_()
    if scene is not None and (len(subtree) > 1 or subtree[0]._has_behaviour_):
        _introduce(subtree, scene)


def refresh(root: "Node", *, enabling: bool = False) -> None:
    """Carry a change of `enabled` or of the pauses down the tree."""
    subtree = walk(root)
    for node in subtree:
        _update(node)
        node._activity_changed_()
    if enabling and root._scene_ is not None:
        _introduce(subtree, root._scene_)


def retime(root: "Node") -> None:
    """Carry a change of a node's rate of time down the tree."""
    if root._scene_ is None or root._gone_:
        return
    old = root._clock_
    choose_clock(root)
    if root._clock_ is not old:
        for node in walk(root)[1:]:
            choose_clock(node)
    if root is root._scene_:
        repace_exempt(root._scene_)
    else:
        for node in walk(root):
            node._pace_changed_()


def repace_exempt(scene: "Scene") -> None:
    """The scene's rate has changed against real time. Only the nodes that keep that see any difference."""
    for root in tuple(scene._exempt_):
        for node in walk(root):
            node._pace_changed_()


def _update(node: "Node") -> None:
    if node._gone_:
        return
    parent = node._parent_
    active = node._active_ = node._scene_ is not None and node.enabled and (parent is None or parent._active_)
    frozen = not active or node._pauses_ > 0 or (parent is not None and parent._frozen_)
    if frozen != node._frozen_:
        # From the time that has run to the time of its zero on its clock, or back.
        node._time_zero_ = node._running_clock_.now - node._time_zero_
        node._set_frozen_(frozen)


def _hook(node: "Node", name: str) -> Callable[[], object]:
    found = getattr(node, name)  # `self.start` may well be a place
    return found if callable(found) else functools.partial(getattr(type(node), name), node)


def _introduce(subtree: "list[Node]", scene: "Scene") -> None:
    """Call every `awake`, then every `start`, and then start the scripts: once in each node's life."""
    newcomers = [node for node in subtree if node._has_behaviour_ and not node._started_]
    if not newcomers or scene._is_preview_:
        return
    if not in_trio_run():
        scene._runtime_.loop.enter(functools.partial(_introduce, newcomers, scene))
        return
    scene._unstarted_.extend(newcomers)
    scene._waking_ += 1
    try:
        for node in newcomers:
            if not node._awoken_ and node._scene_ is not None and not node._ending_:
                node._awoken_ = True
                node._act_(_hook(node, "awake"))
    finally:
        scene._waking_ -= 1
    if scene._waking_:  # added by an `awake`, and others have yet to have theirs
        return
    starting, scene._unstarted_ = scene._unstarted_, []
    started = []
    for node in starting:
        if node._active_ and node._awoken_ and not node._started_ and not node._ending_:
            node._started_ = True
            started.append(node)
            node._act_(_hook(node, "start"))
    for node in started:
        for name in node._script_names_:
            if not callable(method := getattr(node, name)):
                kind = type(node).__name__
                raise TypeError(f"{kind}.{name} is a script, and has also been set to {method!r}: rename the script")
            Script(node, method)


def stop(root: "Node", spared: "Container[Node]" = ()) -> None:
    """Cancel a subtree's scripts and cut its listeners. All else stays as it is until `destroy`."""
    for node in walk(root):
        if node not in spared:
            node._stop_()


def destroy(root: "Node") -> None:
    if root._gone_:
        return
    if (scene := root._scene_) is not None and not in_trio_run():
        scene._runtime_.loop.enter(functools.partial(destroy, root))
        return
    subtree = walk(root) if root._children_ else [root]
    destroy_all(subtree, _take_down, subtree)
    if scene is not None and scene is not root:
        scene._game_.services[CycleBreaker].add(root)


def _take_down(subtree: "list[Node]") -> None:
    for node in subtree:
        node._detach_()
        if not node._frozen_:
            node._time_zero_, node._frozen_ = node._running_clock_.now - node._time_zero_, True
        if node._own_clock_ is not None:
            drop_clock(node)
        node._active_ = False
        node._leave_()
    if (parent := subtree[0]._parent_) is not None:
        _unlink(parent, subtree[0])
    for node in subtree:
        node._say_goodbye_()
