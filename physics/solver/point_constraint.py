"""The two equations that keep a point of one body on a point of another, as in a hinge or a weld."""

from math import inf, sqrt
from typing import Final

from physics.solver.row import LOAD_MARGIN, Row, rigid_softness
from physics.solver.solver_body import SolverBody


class PointConstraint:
    """Its error changes at the rate (v_a + spin_a x r_a) - (v_b + spin_b x r_b). Both axes are solved at once."""

    def __init__(self, a: SolverBody, b: SolverBody) -> None:
        self.a: Final = a
        self.b: Final = b
        # The levers r_a and r_b.
        self.ax = 0.0
        self.ay = 0.0
        self.bx = 0.0
        self.by = 0.0
        # The effective mass: the symmetric matrix that turns a change of rate into an impulse.
        self.mass_xx = 0.0
        self.mass_xy = 0.0
        self.mass_yy = 0.0
        self.impulse_x = 0.0
        self.impulse_y = 0.0
        self.error_x = 0.0
        self.error_y = 0.0
        # From each body's centre to its anchor, in the body's frame.
        self.offset_ax = 0.0
        self.offset_ay = 0.0
        self.offset_bx = 0.0
        self.offset_by = 0.0
        # While it is open by less than `give`, both bodies are pushed at one point, `share` of the way from a's anchor
        # to b's. At their own anchors the impulses would be a brake.
        self.give = 0.0
        self.share = 0.0
        # These mean what they do in a `Row`.
        self.most = inf
        self.keep = 1.0
        self.pull = 0.0
        # The most impulse that its error may add in a substep, beyond what bears its load.
        self.most_bias = 0.0
        self.slack_x = 0.0
        self.slack_y = 0.0
        self.total_x = 0.0
        self.total_y = 0.0
        self.load_x = 0.0
        self.load_y = 0.0

    def stiffen(self, most: float, step: float) -> None:
        self.keep, self.pull = rigid_softness(step)
        self.most = most

    def aim(self) -> None:
        """Set the levers, the error and the effective mass from the solver's poses, once both bodies `face` them."""
        a, b = self.a, self.b
        ax, ay = a.cos * self.offset_ax - a.sin * self.offset_ay, a.sin * self.offset_ax + a.cos * self.offset_ay
        bx, by = b.cos * self.offset_bx - b.sin * self.offset_by, b.sin * self.offset_bx + b.cos * self.offset_by
        self.error_x = dx = (a.x - b.x) + (a.dx - b.dx) + (ax - bx)
        self.error_y = dy = (a.y - b.y) + (a.dy - b.dy) + (ay - by)
        if abs(dx) + abs(dy) < self.give:
            x, y = self.share * dx, self.share * dy
            ax, ay, bx, by = ax - x, ay - y, bx + (dx - x), by + (dy - y)
        self.ax, self.ay, self.bx, self.by = ax, ay, bx, by
        linear = self.a.inverse_mass + self.b.inverse_mass
        turn_a, turn_b = self.a.inverse_inertia, self.b.inverse_inertia
        ya, yb = turn_a * ay, turn_b * by
        xx, xy, yy = linear + ya * ay + yb * by, ya * ax + yb * bx, linear + turn_a * ax * ax + turn_b * bx * bx
        determinant = xx * yy - xy * xy
        inverse = 1.0 / determinant if determinant > 0.0 else 0.0
        self.mass_xx, self.mass_xy, self.mass_yy = yy * inverse, xy * inverse, xx * inverse

    def follow(self) -> None:
        """Aim anew, and move the impulse that the bodies are to `carry_on` with to the new levers."""
        ax, ay, bx, by, x, y = self.ax, self.ay, self.bx, self.by, self.impulse_x, self.impulse_y
        self.aim()
        self.a.repeat_spin(((self.ax - ax) * y - (self.ay - ay) * x) * self.a.inverse_inertia)
        self.b.repeat_spin(((self.by - by) * x - (self.bx - bx) * y) * self.b.inverse_inertia)

    def aim_turning(self, row: Row, error: float) -> None:
        """Aim a row at the bodies' relative angle, with as much of this constraint as makes the two independent."""
        turn_a, turn_b = self.a.inverse_inertia, self.b.inverse_inertia
        rate_x, rate_y = -turn_a * self.ay - turn_b * self.by, turn_a * self.ax + turn_b * self.bx
        x, y = self.mass_xx * rate_x + self.mass_xy * rate_y, self.mass_xy * rate_x + self.mass_yy * rate_y
        arm_a, arm_b = 1.0 + x * self.ay - y * self.ax, 1.0 + x * self.by - y * self.bx
        row.aim(-x, -y, arm_a, arm_b, error - x * self.error_x - y * self.error_y)

    def excuse(self, spare: float) -> None:
        """As `Row.excuse`, but `spare` is an impulse."""
        x = self.mass_xx * self.error_x + self.mass_xy * self.error_y
        y = self.mass_xy * self.error_x + self.mass_yy * self.error_y
        wanted = self.pull * (abs(x) + abs(y))
        allowed = LOAD_MARGIN * (1.0 - self.keep) * (abs(self.impulse_x) + abs(self.impulse_y)) + spare
        share = 1.0 - allowed / wanted if wanted > allowed else 0.0
        self.slack_x, self.slack_y = share * self.error_x, share * self.error_y

    def rate_x(self) -> float:
        return (self.a.vx - self.a.spin * self.ay) - (self.b.vx - self.b.spin * self.by)

    def rate_y(self) -> float:
        return (self.a.vy + self.a.spin * self.ax) - (self.b.vy + self.b.spin * self.bx)

    def apply(self, x: float, y: float) -> None:
        # All is read before anything is written, since the compiler has to assume that the two bodies are one.
        a_vx, a_vy = self.a.vx + x * self.a.inverse_mass, self.a.vy + y * self.a.inverse_mass
        b_vx, b_vy = self.b.vx - x * self.b.inverse_mass, self.b.vy - y * self.b.inverse_mass
        a_spin = self.a.spin + (self.ax * y - self.ay * x) * self.a.inverse_inertia
        b_spin = self.b.spin - (self.bx * y - self.by * x) * self.b.inverse_inertia
        self.a.vx, self.a.vy, self.a.spin = a_vx, a_vy, a_spin
        self.b.vx, self.b.vy, self.b.spin = b_vx, b_vy, b_spin

    def correct(self, springy: bool) -> None:
        """Move the impulse to what the constraint asks for. Unless `springy`, it minds the rate and not the error."""
        rate_x = (self.a.vx - self.a.spin * self.ay) - (self.b.vx - self.b.spin * self.by)
        rate_y = (self.a.vy + self.a.spin * self.ax) - (self.b.vy + self.b.spin * self.bx)
        x, y = self.impulse_x, self.impulse_y
        if springy:
            leak, most = 1.0 - self.keep, self.most_bias
            pull_x, pull_y = self.pull * (self.error_x - self.slack_x), self.pull * (self.error_y - self.slack_y)
            bias_x = leak * x + (self.mass_xx * pull_x + self.mass_xy * pull_y)
            bias_y = leak * y + (self.mass_xy * pull_x + self.mass_yy * pull_y)
            size = abs(bias_x) + abs(bias_y)
            if size > most:
                bias_x *= most / size
                bias_y *= most / size
            x -= bias_x
            y -= bias_y
            rate_x *= self.keep
            rate_y *= self.keep
        x -= self.mass_xx * rate_x + self.mass_xy * rate_y
        y -= self.mass_xy * rate_x + self.mass_yy * rate_y
        if self.most != inf and x * x + y * y > self.most * self.most:
            share = self.most / sqrt(x * x + y * y)
            x *= share
            y *= share
        self.apply(x - self.impulse_x, y - self.impulse_y)
        self.impulse_x, self.impulse_y = x, y

    def relax(self) -> None:
        """The last correction of a substep."""
        self.correct(False)
        self.total_x += self.impulse_x
        self.total_y += self.impulse_y
