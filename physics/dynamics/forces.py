"""What acts on a body apart from contacts and joints: gravity, fields, its own force, damping, drag and force laws."""

from math import sqrt
from typing import Any, Final

from exactmath.exponential import exp
from physics import arguments
from physics.deferred_errors import DeferredErrors
from physics.dynamics.body_state import BodyState
from physics.field import Field
from physics.integrators import Integrator, Vector


class Forces:
    def __init__(self, integrator: Integrator, errors: DeferredErrors) -> None:
        self.gravity_x = 0.0
        self.gravity_y = 0.0
        # Added to the simulated time for force laws, which get the time that the world shows.
        self.time_offset = 0.0
        self.integrator: Final = integrator
        self._errors: Final = errors

    def derive(self, state: BodyState) -> None:
        """Bring up to date what follows from a body's settings and from the fields that it is in."""
        body = state.solver_body
        if state.frozen or not state.dynamic:
            state.inverse_mass = body.inverse_mass = body.inverse_inertia = 0.0
            state.free_ax = state.free_ay = state.resistance = 0.0
            return
        state.inverse_mass = body.inverse_mass = 1.0 / state.mass
        body.inverse_inertia = 0.0 if state.fixed_rotation else 1.0 / state.moment_of_inertia()
        gravity_x, gravity_y = self.gravity_x, self.gravity_y
        # viscosity (wind - v) is a steady pull of viscosity wind, and a resistance of viscosity.
        pull_x, pull_y, state.resistance = 0.0, 0.0, state.damping
        for field in _fields(state):
            if field.gravity is not None:
                gravity_x, gravity_y = field.gravity
            pull_x += field.viscosity * field.wind[0]
            pull_y += field.viscosity * field.wind[1]
            state.resistance += field.viscosity
        state.free_ax = gravity_x * state.gravity_scale + state.force_x / state.mass + pull_x
        state.free_ay = gravity_y * state.gravity_scale + state.force_y / state.mass + pull_y
        body.ax, body.ay, body.alpha = state.free_ax, state.free_ay, 0.0
        state.steady = not _is_unsteady(state) and state.angular_damping == 0.0

    def load_acceleration(self, state: BodyState, tick: float) -> None:
        """Give a body that has just been loaded into the solver its mean free acceleration over a tick."""
        if state.steady:
            return
        body = state.solver_body
        body.ax, body.ay = state.free_ax, state.free_ay
        if state.law is not None:
            x, y = self._law_at_base(state)
            body.ax += x
            body.ay += y
        resistance = _resistance(state, tick)
        gain = _decay(resistance * tick)[0]
        body.ax = (body.ax - resistance * state.ux) * gain
        body.ay = (body.ay - resistance * state.uy) * gain
        body.alpha = _net_alpha(state) * _decay(state.angular_damping * tick)[0]

    def drift(self, state: BodyState, seconds: float) -> None:
        """Give a lone body, based at the present, a path that ends where its forces take it in so long."""
        # Under v' = a - k v, with b = a - k v0 and z = k t:  v = v0 + b t gain(z)  and  x = v0 t + b t^2 reach(z).
        gain, reach = _decay(state.angular_damping * seconds)
        alpha = _net_alpha(state)
        state.alpha = alpha * gain
        state.glide(state.ux, state.uy, state.omega + alpha * seconds * reach)
        if state.law is not None and seconds > 1e-9 and self._integrate(state, seconds):
            return
        resistance = _resistance(state, seconds)
        gain, reach = _decay(resistance * seconds)
        ax, ay = state.free_ax - resistance * state.ux, state.free_ay - resistance * state.uy
        state.wx, state.wy = ax * gain, ay * gain
        if resistance * seconds < 1.0:
            state.ax, state.ay = 2.0 * ax * reach, 2.0 * ay * reach
        else:
            # A parabola would overshoot and come back.
            state.vx += ax * seconds * reach
            state.vy += ay * seconds * reach

    def _law_at_base(self, state: BodyState) -> Vector:
        try:
            return _by_law(state, (state.x, state.y), (state.ux, state.uy), state.base + self.time_offset)
        except Exception as error:
            self._errors.note(error)
        return 0.0, 0.0

    def _integrate(self, state: BodyState, seconds: float) -> bool:
        integrator: Any = self.integrator
        try:
            position, velocity = integrator(
                _Acceleration(state).at,
                (state.x, state.y),
                (state.ux, state.uy),
                state.base + self.time_offset,
                seconds,
            )
            x, y = arguments.pair("the position from the integrator", position)
            vx, vy = arguments.pair("the velocity from the integrator", velocity)
        except Exception as error:
            self._errors.note(error)
            return False
        state.vx, state.vy = (x - state.x) / seconds, (y - state.y) / seconds
        state.wx, state.wy = (vx - state.ux) / seconds, (vy - state.uy) / seconds
        return True


class _Acceleration:
    """All of a body's free acceleration, as the function that an integrator calls."""

    def __init__(self, state: BodyState) -> None:
        self._state: Final = state

    def at(self, position: object, velocity: object, time: object) -> Vector:
        state = self._state
        vx, vy = arguments.pair("velocity", velocity)
        x, y = _by_law(state, arguments.pair("position", position), (vx, vy), arguments.number("time", time))
        resistance = state.resistance + state.drag * sqrt(vx * vx + vy * vy)
        return x + state.free_ax - resistance * vx, y + state.free_ay - resistance * vy


def needs_ticks(state: BodyState) -> bool:
    """Whether a movable body's free path is anything but a parabola with a steady spin."""
    return not state.steady and (state.omega != 0.0 or _is_unsteady(state))


def _is_unsteady(state: BodyState) -> bool:
    return state.resistance > 0.0 or state.drag > 0.0 or state.torque != 0.0 or state.law is not None


def _fields(state: BodyState) -> list[Field]:
    """The fields that a body is in, oldest first. Of several that are alike, as tiles of water are, only the newest."""
    regions: list[BodyState] = []
    for contact in state.contacts:
        other = contact.other(state)
        if other.trigger and other.field is not None and other not in regions:
            regions.append(other)
    fields: list[Field] = []
    for region in sorted(regions, key=_serial) if len(regions) > 1 else regions:
        field = region.field
        assert field is not None
        fields = [older for older in fields if not older._is_like(field)]
        fields.append(field)
    return fields


def _serial(state: BodyState) -> int:
    return state.serial


def _by_law(state: BodyState, position: Vector, velocity: Vector, time: float) -> Vector:
    # The caller's function may return any pair, which a compiled call of the protocol would refuse.
    law: Any = state.law
    x, y = arguments.pair("the force from a force_law", law(position, velocity, time))
    return x / state.mass, y / state.mass


def _net_alpha(state: BodyState) -> float:
    return state.torque * state.solver_body.inverse_inertia - state.angular_damping * state.omega


def _resistance(state: BodyState, seconds: float) -> float:
    """The share of its velocity that a body loses each second, with drag taken at the speed of half way."""
    if state.drag == 0.0:
        return state.resistance
    half = seconds / 2.0
    now = state.resistance + state.drag * sqrt(state.ux * state.ux + state.uy * state.uy)
    vx, vy = state.ux + state.free_ax * half, state.uy + state.free_ay * half
    return state.resistance + state.drag * sqrt(vx * vx + vy * vy) / (1.0 + now * half)


def _decay(z: float) -> tuple[float, float]:
    """gain = (1 - e^-z) / z and reach = (1 - gain) / z, by their series where those would cancel."""
    if z < 1e-2:
        reach = 0.5 - z * (1.0 / 6.0 - z * (1.0 / 24.0 - z * (1.0 / 120.0 - z / 720.0)))
        return 1.0 - z * reach, reach
    gain = (1.0 - exp(-z)) / z
    return gain, (1.0 - gain) / z
