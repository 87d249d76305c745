"""Steps one body while the rest of its world stands still."""

from math import ceil, sqrt

from physics.archive import Archive
from physics.broad_phase.index import BruteForce
from physics.dynamics.body_state import BodyState
from physics.dynamics.simulation import Simulation


def step_alone(simulation: Simulation, state: BodyState, seconds: float) -> None:
    """Run a copy of the body among static copies of its neighbours, and then move the body to match.

    The copies start at time zero with no contacts, so the result depends on nothing but the poses and the settings.
    """
    tolerances, forces, now = simulation.tolerances, simulation.forces, simulation.now
    gap = simulation.found.gap
    stage = Simulation(
        simulation.layers, tolerances, BruteForce(), gap, forces.integrator, simulation.errors, False, 0.0, 0.0
    )
    stage.set_gravity(forces.gravity_x, forces.gravity_y)
    double = _copy(state, now)
    double.ux, double.uy = state.ux + state.wx * (now - state.base), state.uy + state.wy * (now - state.base)
    double.omega = state.omega + state.alpha * (now - state.base)
    stage.add(double)

    copied: set[int] = set()
    ticks = ceil(seconds * tolerances.tick_rate)
    for tick in range(1, ticks + 1):
        # A conveyor or a field may speed it up, so look again for as long as that turns up more.
        boost = 0.0
        while _copy_neighbours(simulation, state, stage, double, boost, copied):
            boost = max([_boost(other, tolerances.tick) for other in stage.states()])
            if boost == 0.0:
                break
        stage.advance(min(tick / tolerances.tick_rate, seconds))

    x, y = double.to_world(0.0, 0.0, stage.now)
    double.rebase(stage.now)
    simulation.relocate(state, x, y, double.angle)
    simulation.kick(state, double.ux, double.uy, double.omega)


def _copy(state: BodyState, now: float) -> BodyState:
    """A body with the same shape, settings and pose, which is not frozen and has no velocity."""
    archive, double = Archive(16), BodyState(state.shape)
    state.serialize_settings(archive)
    archive.rewind()
    double.serialize_settings(archive)
    double.frozen = False
    double.restitution = state.bounciness()
    double.x, double.y, double.angle = state.x_at(now), state.y_at(now), state.angle_at(now)
    double.measure_pieces()
    return double


def _copy_neighbours(
    simulation: Simulation, state: BodyState, stage: Simulation, double: BodyState, boost: float, copied: set[int]
) -> bool:
    """Put on the stage what the double could reach within a tick, and say whether there is anything on it."""
    time, tolerances, proxies = stage.now, stage.tolerances, simulation.proxies
    vx, vy = double.ux_at(time), double.uy_at(time)
    pull = abs(double.free_ax) + abs(double.free_ay) + abs(double.wx) + abs(double.wy)
    speed = sqrt(vx * vx + vy * vy) + abs(double.omega) * double.radius + pull * tolerances.tick + boost
    reach = double.radius + tolerances.skin + (2.0 * speed + tolerances.push_speed) * tolerances.tick
    x, y = double.x_at(time), double.y_at(time)
    near = [proxies.piece(key) for key in proxies.index.query(x - reach, y - reach, x + reach, y + reach)]
    before = len(copied)
    for piece in sorted(near, key=lambda piece: piece.order):
        other = piece.state
        if other.serial not in copied and simulation.toi.can_meet(state, other):
            copied.add(other.serial)
            standing = _copy(other, simulation.now)
            standing.static, standing.dynamic = True, False
            stage.add(standing)
    return len(copied) > before or (boost == 0.0 and before > 0)


def _boost(state: BodyState, tick: float) -> float:
    """The most speed that a body's surface or field can give another within a tick."""
    speed, field = abs(state.surface_speed), state.field
    if field is not None:
        speed += abs(field.wind[0]) + abs(field.wind[1])
        if field.gravity is not None:
            speed += (abs(field.gravity[0]) + abs(field.gravity[1])) * tick
    return speed
