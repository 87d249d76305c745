"""What acts on a body apart from contacts and joints: gravity, fields, its own force, damping, drag and force laws."""

from math import exp, sqrt
from typing import Any, Final

from physics import arguments
from physics.dynamics.state import State
from physics.faults import Faults
from physics.field import Field
from physics.integrators import Integrator, Vector


class Forces:
    def __init__(self, integrator: Integrator, faults: Faults) -> None:
        self.gravity_x = 0.0
        self.gravity_y = 0.0
        # Added to the simulated time for force laws, which get the time that the world shows.
        self.time_offset = 0.0
        self.integrator: Final = integrator
        self._faults: Final = faults

    def derive(self, state: State) -> None:
        """Bring up to date what follows from a body's settings and from the fields that it is in."""
        trial = state.trial
        if state.frozen or not state.dynamic:
            state.inverse_mass = trial.inverse_mass = trial.inverse_inertia = 0.0
            state.free_ax = state.free_ay = state.resistance = 0.0
            return
        state.inverse_mass = trial.inverse_mass = 1.0 / state.mass
        trial.inverse_inertia = 0.0 if state.fixed_rotation else 1.0 / state.moment_of_inertia()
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
        trial.ax, trial.ay, trial.alpha = state.free_ax, state.free_ay, 0.0
        state.steady = not _is_unsteady(state) and state.angular_damping == 0.0

    def load_trial(self, state: State, tick: float) -> None:
        """Give the trial of a body that has just been taken up its mean free acceleration over a tick."""
        if state.steady:
            return
        trial = state.trial
        trial.ax, trial.ay = state.free_ax, state.free_ay
        if state.law is not None:
            x, y = self._law_at_base(state)
            trial.ax += x
            trial.ay += y
        resistance = _resistance(state, tick)
        gain = _decay(resistance * tick)[0]
        trial.ax = (trial.ax - resistance * state.ux) * gain
        trial.ay = (trial.ay - resistance * state.uy) * gain
        trial.alpha = _net_alpha(state) * _decay(state.angular_damping * tick)[0]

    def drift(self, state: State, seconds: float) -> None:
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

    def _law_at_base(self, state: State) -> Vector:
        try:
            return _by_law(state, (state.x, state.y), (state.ux, state.uy), state.base + self.time_offset)
        except Exception as error:
            self._faults.note(error)
        return 0.0, 0.0

    def _integrate(self, state: State, seconds: float) -> bool:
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
            self._faults.note(error)
            return False
        state.vx, state.vy = (x - state.x) / seconds, (y - state.y) / seconds
        state.wx, state.wy = (vx - state.ux) / seconds, (vy - state.uy) / seconds
        return True


class _Acceleration:
    """All of a body's free acceleration, as the function that an integrator calls."""

    def __init__(self, state: State) -> None:
        self._state: Final = state

    def at(self, position: object, velocity: object, time: object) -> Vector:
        state = self._state
        vx, vy = arguments.pair("velocity", velocity)
        x, y = _by_law(state, arguments.pair("position", position), (vx, vy), arguments.number("time", time))
        resistance = state.resistance + state.drag * sqrt(vx * vx + vy * vy)
        return x + state.free_ax - resistance * vx, y + state.free_ay - resistance * vy


def needs_ticks(state: State) -> bool:
    """Whether a movable body's free path is anything but a parabola with a steady spin."""
    return not state.steady and (state.omega != 0.0 or _is_unsteady(state))


def _is_unsteady(state: State) -> bool:
    return state.resistance > 0.0 or state.drag > 0.0 or state.torque != 0.0 or state.law is not None


def _fields(state: State) -> list[Field]:
    """The fields that a body is in, oldest first. Of several that are alike, as tiles of water are, only the newest."""
    regions: list[State] = []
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


def _serial(state: State) -> int:
    return state.serial


def _by_law(state: State, position: Vector, velocity: Vector, time: float) -> Vector:
    # The caller's function may return any pair, which a compiled call of the protocol would refuse.
    law: Any = state.law
    x, y = arguments.pair("the force from a force_law", law(position, velocity, time))
    return x / state.mass, y / state.mass


def _net_alpha(state: State) -> float:
    return state.torque * state.trial.inverse_inertia - state.angular_damping * state.omega


def _resistance(state: State, seconds: float) -> float:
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
