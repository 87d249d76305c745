"""Worlds that between them use each kind of shape, joint and force. Lengths are metres, and y points down."""

from physics import Box, Capsule, Circle, Cloth, Field, Polygon, Weave, World, rk4
from reactor import ExactRandom
from tests.physics.stage import KINEMATIC, STATIC, add_floor, add_room, busy_room


def pyramid():
    world = World((0, 10))
    add_floor(world)
    for row in range(8):
        for column in range(8 - row):
            world.add(Box(1, 1), position=(1.05 * column + 0.525 * row, -0.5 - row))
    world.add(Circle(0.6), position=(-8, -3), velocity=(14, 0), angular_velocity=5, mass=20, report=True)
    return world


def gas():
    world, luck = World(), ExactRandom(1)
    add_room(world, 4, restitution=1)
    for number in range(25):
        shape = (Circle(0.25), Box(0.6, 0.3), Capsule(0.7, 0.2))[number % 3]
        place, velocity = (1.4 * (number % 5 - 2), 1.4 * (number // 5 - 2)), (luck.gauss(0, 4), luck.gauss(0, 4))
        spin = luck.gauss(0, 6)
        world.add(shape, position=place, velocity=velocity, angular_velocity=spin, restitution=1, report=True)
    return world


def clutter():
    return busy_room(5, 20, report=True)[0]


def joints():
    world = World((0, 10))
    add_floor(world)
    links = [world.add(Capsule(1, 0.2), position=(number + 0.5, -8)) for number in range(6)]
    for number, (link, before) in enumerate(zip(links, [None, *links], strict=False)):
        world.revolute_joint(link, before, anchor=(number, -8), limits=(-1.2, 1.2))
    world.weld_joint(links[-1], world.add(Circle(0.4), position=(6.4, -8), mass=10))
    car = world.add(Box(2, 0.4), position=(-12, -1))
    for x in -12.8, -11.2:
        wheel = world.add(Circle(0.4), position=(x, -0.45))
        world.wheel_joint(car, wheel, axis=(0, 1), anchor=(x, -0.45), motor_speed=8, motor_strength=4)
    slider, bob, weight, toy = (world.add(Box(0.5, 0.3), position=(12 + 2 * number, -6)) for number in range(4))
    world.prismatic_joint(slider, None, axis=(2, 1), limits=(-1, 1))
    world.distance_joint(slider, bob, anchor_b=(0.2, 0.1))
    world.spring_joint(bob, weight, frequency=2, break_force=40)
    world.rope_joint(weight, None, anchor_b=(15, -8))
    world.mouse_joint(toy, anchor=(18.2, -6)).target = (20, -3)
    return world


def forces():
    world = World((0, 10), integrator=rk4)
    add_floor(world, surface_speed=2)
    world.add(Box(4, 4), motion=STATIC, position=(0, -2), trigger=True, field=Field(gravity=(0, -4), viscosity=3))
    world.add(Box(3, 0.2), motion=KINEMATIC, position=(6, -2), angular_velocity=2)
    world.add(Polygon([(0.4, 0.3), (-0.4, 0.3), (0, -0.5)]), position=(0, -6), angular_velocity=9, angular_damping=1)
    world.add(Box(0.5, 0.5), position=(6.5, -5), damping=0.7, report=True)
    world.add(Circle(0.2), position=(-5, -1), velocity=(-3, -12), drag=0.1, restitution=0.6, report=True)
    world.add(Circle(0.2), position=(-20, -9), mass=1, force_law=lambda at, _, time: (-20 - at[0] + time, -18 - at[1]))
    return world


def cloth():
    world = World((0, 10))
    sheet = Cloth(world, Weave(8, 6, 0.3, tears_at=1.5))
    sheet.pin(0, 0)
    sheet.pin(7, 0)
    world.add(Circle(0.3), position=(-3, 0), velocity=(9, 0), mass=3)
    return world


ALL = (pyramid, gas, clutter, joints, forces, cloth)
