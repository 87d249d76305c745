"""What bodies know of joints."""

import physics
from nodes.bodies.physics_node import PhysicsNode
from nodes.core.node import Node
from reactor import Signal


class Attachment(Node):
    """The base of joint nodes. Its bodies tell it when they jump, turn round, join the world or leave it."""

    broke = Signal[None]()

    def _attach_to_(self, body: PhysicsNode) -> None:
        if self not in body._joints_:
            body._joints_ += (self,)

    def _detach_from_(self, body: PhysicsNode) -> None:
        body._joints_ = tuple(joint for joint in body._joints_ if joint is not self)

    def _body_joined_(self) -> None:
        self._activity_changed_()

    def _follow_jump_(self) -> None:
        """One of its bodies has jumped."""

    def _body_mirrored_(self) -> None:
        """One of its bodies has been turned round by the sign of a scale."""

    def _let_go_(self) -> None:
        """One of its bodies is leaving the world."""

    def _save_motion_(self) -> object:
        """The state of its joint that the world's own snapshot lacks."""
        return None

    def _adopt_(self, joint: physics.Joint, saved: object) -> None:
        """A rewind has brought back a joint that it once had, and `saved` is what `_save_motion_` gave then."""

    def _take_charge_(self) -> None:
        """The world has been restored: make the joint agree again with all that the node decides."""
