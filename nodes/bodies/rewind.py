"""Taking a scene's bodies and joints back to a snapshot, while game time goes on."""

from typing import TYPE_CHECKING

from nodes.bodies.body import Body
from nodes.bodies.joints import Joint
from nodes.tree.lifecycle import walk
from physics import Snapshot

if TYPE_CHECKING:
    from nodes.tree.scene import Scene


def rewind(scene: "Scene", saved: Snapshot) -> None:
    """Restore the world, and then settle every difference between it and the tree, which has gone on."""
    world = scene.world
    world.restore(saved, time=world.time)
    nodes = list(walk(scene))
    for body in world.bodies:
        node = body.user
        if isinstance(node, Body) and node._body_ is not body:
            if node._body_ is not None and node._scene_ is scene:  # it has left the world and come back since
                node._body_ = body
                node._repaint_()
            else:
                world.remove(body)
    for joint in world.joints:
        link = joint.user
        if isinstance(link, Joint) and link._active_ and link._scene_ is scene:
            link._joint_ = joint
        elif isinstance(link, Joint):
            world.remove_joint(joint)
    newcomers = []
    for member in nodes:
        if isinstance(member, Body) and member._body_ is not None:
            if member._body_.removed:
                newcomers.append(member)
            else:
                member._take_charge_()
    for member in newcomers:
        member.destroy()
    for member in nodes:
        if isinstance(member, Joint) and member.alive:
            member._activity_changed_()
