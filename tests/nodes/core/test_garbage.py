"""A destroyed node is freed by reference counting, and stays whole for as long as anything holds it."""

import gc
import weakref

import pytest
import trio

from nodes import (
    Body,
    Bone,
    Character,
    Clip,
    Game,
    Label,
    Node,
    ParticleCollider,
    Particles,
    PointLight,
    RopeJoint,
    Scene,
    Skeleton,
    Sketch,
    SkinnedMesh,
    Sound,
    Sprite,
    TwoBoneIK,
)
from nodes.ui import Button, Canvas, Column, Slider, TextField
from physics import Box, Circle, Motion
from reactor import Signal, script
from tests.kit import in_game, play


class Bullet(Body):
    spent = Signal[None]()

    def __init__(self):
        super().__init__(Circle(4), velocity=(90, 0))
        self.sprite = self.add(Sprite("sheet.png", frames=4))
        self.glow = self.sprite.add(PointLight())
        self.shot = self.add(Sound("half_second.wav"))
        self.sparks = [self.add(Node()) for _ in range(2)]
        self.wobble = Clip(self.sprite, {"rotation": {0: 0, 1: 1}}, at_end="loop")
        self.heat = 0.0
        self.spent.connect(self.destroy)

    def start(self):
        self.fade = self.sprite.tween("opacity", to=0, seconds=9)
        self.tween("heat", to=1, seconds=9)
        self.sprite.animate()
        self.wobble.play()
        self.shot.play()

    @script
    async def hit(self):
        async for _ in self.collision_entered:
            pass

    @script
    async def expire(self):
        with trio.move_on_after(9):
            await self.spent


def pendulum():
    holder = Node()
    holder.add(RopeJoint(holder.add(Body(Circle(2), position=(9, 0))), None))
    return holder


class Puppet(Skeleton):
    def start(self):
        hand = self.add(Bone(name="Arm")).add(Bone(position=(16, 0)))
        hand.add(TwoBoneIK(self.add(Node(position=(9, 9)))))
        hand.add(Body(Circle(2), motion=Motion.KINEMATIC))
        self.add(SkinnedMesh.grid((32, 8), (4, 1)))
        for layer in (0, 0, 1):
            Clip(self, {"Arm.rotation": {0: 0, 1: 1}}, at_end="loop", layer=layer, fade=1).play()


KINDS = {
    "skeleton": Puppet,
    "bullet": Bullet,
    "kinematic": lambda: Body(Circle(4), motion=Motion.KINEMATIC, velocity=(9, 0), trigger=True),
    "character": lambda: Character(Box(8, 8), velocity=(9, 0)),
    "joint": pendulum,
    "label": lambda: Label("12"),
    "sketch": Sketch,
    "particles": lambda: Particles(rate=90),
    "colliding particles": lambda: Particles(rate=90, collider=ParticleCollider()),
    "widgets": lambda: Column(Button("Go"), Slider(), TextField()),
}


@pytest.mark.parametrize("drawn", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_a_destroyed_node_leaves_nothing_for_the_collector(assets, kind, drawn):
    async def live_and_die(scene):
        node = scene.add(KINDS[kind]())
        await trio.sleep(0.1)
        if drawn:
            scene.game.screenshot()
        watched = [weakref.ref(each) for each in node.walk()]
        node.destroy()
        del node
        await trio.sleep(0.5)
        return watched

    async def body(scene):
        await live_and_die(scene)  # which also fills caches and imports modules
        gc.collect()
        gc.disable()
        try:
            watched = await live_and_die(scene)
            return [type(each()).__name__ for each in watched if each() is not None], gc.collect()
        finally:
            gc.enable()

    assert play(body, folder=assets) == ([], 0)


@pytest.mark.parametrize(
    ("hold", "reach"),
    [
        (lambda bullet: bullet, lambda bullet: bullet),
        (lambda bullet: bullet.glow, lambda glow: glow.parent.parent),
        (lambda bullet: bullet.sparks, lambda sparks: sparks[0].parent),
        (lambda bullet: bullet.destroy, lambda method: method.__self__),
        (vars, lambda attributes: attributes["sprite"].parent),
        (lambda bullet: lambda: bullet, lambda closure: closure()),
    ],
)
@in_game
async def test_it_stays_whole_while_anything_holds_a_part_of_it(scene, hold, reach):
    held = hold(scene.add(Bullet()))
    await trio.sleep(0.5)
    scene.children[0].destroy()
    await trio.sleep(5)
    bullet = reach(held)
    assert (bullet.x, bullet.sprite.parent, len(bullet.children), bullet.parent) == (45, bullet, 4, scene)


@in_game
async def test_a_finalizer_finds_its_attributes(scene):
    found = []

    class Noted(Node):
        def __del__(self):
            found.append(self.name)

    scene.add(Noted(name="Note")).add(Node())
    scene.children[0].destroy()
    await trio.sleep(1)
    gc.collect()
    assert found == ["Note"]


@in_game
async def test_a_generator_that_it_holds_finds_it_whole_when_it_is_closed(scene):
    found = []

    class Guard(Node):
        def start(self):
            self.plan = self.patrol()
            next(self.plan)

        def patrol(self):
            try:
                yield
            finally:
                found.append((self.x, self.alive))

    scene.add(Guard(position=(3, 0))).destroy()
    await trio.sleep(1)
    gc.collect()
    assert found == [(3, False)]


@in_game
async def test_a_weak_references_callback_finds_no_emptied_node(scene):
    scene.add(Node()).add(Node()).add(Node())
    watched, found = weakref.WeakSet(scene.children[0].walk()), []
    _ = [weakref.finalize(node, lambda: found.append([each.alive for each in watched])) for node in watched]
    scene.children[0].destroy()
    await trio.sleep(1)
    gc.collect()
    assert found == [[], [], []]


@in_game
async def test_freeing_it_asks_its_getattr_nothing(scene):
    class Stats(Node):
        def __getattr__(self, name):
            return {"health": 3}[name]

    scene.add(Stats()).add(Node()).parent.destroy()
    await trio.sleep(1)


@pytest.mark.parametrize("listens", ["for the overlay", "by a method of the hero", "through the services of widgets"])
def test_listeners_and_scripts_that_outlive_a_room_do_not_keep_it(listens):
    heard, rooms = [], []

    class Hero(Node):
        def hear(self, _):
            heard.append(len(rooms))

        @script
        async def live(self):
            await trio.sleep_forever()

    class Room(Scene):
        def start(self):
            rooms.append(weakref.ref(self))
            if listens == "for the overlay":
                self.game.tick.connect(hero.hear, owner=self.game.overlay)
            elif listens == "by a method of the hero":
                self.game.tick.connect(hero.hear)
            else:
                self.game.overlay.add(Canvas(Button("Map")))
                self.game.tick.connect(hero.hear)

        @script
        async def leave(self):
            await trio.sleep(0.1)
            self.finish()

    async def main(game):
        for _ in range(3):
            await game.play(Room(), carry=hero)
        await trio.sleep(0.1)
        gc.collect()
        return [room() for room in rooms]

    hero = Hero()
    assert Game(main).simulate(seconds=1).value == [None] * 3
    assert set(heard) == {1, 2, 3}
