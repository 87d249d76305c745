import numpy as np
import pytest
import trio

from nodes import Body, Camera, Character, Fade, Game, Material, Node, Scene, Sketch, Sound, Transition, Wipe
from nodes.ui import Button, Column, TextField, ask, click, find
from physics import Box, Circle, Motion
from reactor import script
from render import ShaderError
from tests.kit import collect, in_game, play, save_sound, settled, ticks

RED, GREEN, BLUE = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def run(main, **settings):
    return Game(main, size=(64, 64)).simulate(**{"seed": 1, "seconds": 60} | settings).value


def patch(color, size=64):
    sketch = Sketch()
    sketch.polygon([(0, 0), (size, 0), (size, size), (0, size)], color)
    return sketch


class Room(Scene):
    gravity = (0, 100)

    def __init__(self, seconds, color=None):
        super().__init__()
        self.seconds = seconds
        if color:
            self.add(patch(color))

    @script
    async def stay(self):
        await trio.sleep(self.seconds)
        self.finish()


class Counter(Node):
    count = starts = 0

    def start(self):
        self.starts += 1

    @script
    async def counting(self):
        while True:
            await trio.sleep(0.4)
            self.count += 1


# The overlay


def test_the_overlay_outlasts_scenes_and_is_drawn_in_front_of_later_ones():
    async def main(game):
        counter = game.overlay.add(Counter())
        game.overlay.add(patch(GREEN, 8))
        await game.play(Room(1))
        game.spawn(game.play, room := Room(9, RED))
        await trio.sleep(1.1)
        picture = game.screenshot()
        return counter.count, game.scenes == [room], picture[4, 4].tolist(), picture[30, 30].tolist()

    assert run(main) == (5, True, [0, 255, 0, 255], [255, 0, 0, 255])


def test_widgets_of_the_overlay_and_of_the_scene_both_get_the_pointer():
    async def body(scene):
        heard = []
        for parent, name, x in (scene.game.overlay, "Bag", 60), (scene, "Under", 60), (scene, "Door", 240):
            parent.add(Button(name, position=(x, 60))).clicked.connect(lambda name=name: heard.append(name))
        await click("Bag")
        await click("Door")
        with pytest.raises(RuntimeError, match="in front of it"):
            await click("Under")
        return heard

    assert play(body, size=(320, 200)) == ["Bag", "Door"]


def test_keys_go_to_the_overlay_only_while_it_has_the_focus():
    async def body(scene):
        keys = scene.input
        field = scene.game.overlay.add(TextField(position=(160, 30)))
        scene.add(Column(start := Button("Start"), autofocus=True, position=(160, 150)))
        starts = collect(start.clicked)
        await ticks(scene, 1)
        keys.key("enter").tap()
        await click(field)
        keys.keyboard.type("hi")
        keys.key("enter").tap()
        await ticks(scene, 1)
        while_typing = len(starts)
        keys.key("escape").tap()
        keys.key("enter").tap()
        await ticks(scene, 1)
        return field.text, while_typing, len(starts)

    assert play(body, size=(320, 200)) == ("hi", 1, 2)


def test_a_dialog_from_the_overlay_pauses_the_scene_and_covers_the_overlay():
    async def body(scene):
        overlay = scene.game.overlay
        bag = overlay.add(Button("Bag", position=(40, 20)))
        overlay.spawn(ask, "Sure?")
        await ticks(scene, 20)
        assert scene.paused and not overlay.paused
        with pytest.raises(RuntimeError, match="under another scene"):
            await click(bag)
        await click("OK")
        assert not scene.paused and find("Bag") is bag

    play(body, size=(320, 200))


def test_a_sound_that_the_game_owns_outlasts_its_scene(tmp_path):
    save_sound(tmp_path / "tone.wav", np.zeros(96_000))

    async def main(game):
        room = Room(1)
        playback = room.add(Sound("tone.wav")).play(owner=game)
        await game.play(room)
        return await playback, game.time

    assert Game(main, folder=tmp_path).simulate().value == (True, 2)


# Carrying


@pytest.mark.parametrize("kind", [Body, Character])
def test_a_carried_hero_goes_on_as_if_there_were_one_room(kind):
    def state_after(*stays):
        async def main(game):
            hero = kind(Circle(4), velocity=(30, -50))
            counter = hero.add(Counter())
            counter.tween("x", to=30, seconds=3)
            for seconds in stays:
                await game.play(Room(seconds), carry=hero, transition=Fade(0.25))
            return *hero.position, *hero.velocity, counter.x, counter.count, counter.starts

        return run(main)

    assert state_after(0.5, 1) == pytest.approx(state_after(1.5))
    assert state_after(1.5)[4:] == pytest.approx((15, 3, 1))


def test_a_heros_own_script_can_end_the_room_and_go_on_in_the_next():
    class Hero(Body):
        @script
        async def travel(self):
            self.rooms = []
            while True:
                await self.collision_entered
                self.rooms.append(self.scene.name)
                self.scene.finish()

    async def main(game):
        hero = Hero(Circle(4))
        for name in "ab":
            room = Scene(name=name)
            room.add(Body(Box(8, 80), motion=Motion.STATIC, position=(40, 0)))
            hero.position, hero.velocity = (0, 0), (64, 0)
            await game.play(room, carry=hero)
        return hero.rooms, game.time

    assert run(main) == (["a", "b"], pytest.approx(1, abs=0.02))


def test_a_hero_that_the_room_has_placed_is_there_for_its_clean_up_and_keeps_his_place_in_the_world():
    class Hall(Scene):
        def __init__(self, hero):
            super().__init__()
            self.hero = self.add(Node(position=(100, 0))).add(hero)

        @script
        async def stay(self):
            try:
                self.finish()
                await trio.sleep(1)
            finally:
                self.found = self.hero.scene is self

    async def main(game):
        hero = Node(position=(1, 2))
        await game.play(hall := Hall(hero), carry=[hero])
        return hall.found, hero.alive, hero.parent, tuple(hero.position)

    assert run(main) == (True, True, None, (101, 2))


@in_game
async def test_a_hero_who_is_borrowed_from_a_running_scene_returns_to_his_place(scene):
    hero = scene.add(layer := Node()).add(Counter(position=(5, 6)))
    scene.spawn(lambda: scene.game.play(Room(1), carry=hero))
    await trio.sleep(0.5)
    hero.position = (70, 70)
    assert hero.scene is not scene and scene.paused
    await trio.sleep(0.6)
    assert (hero.parent, tuple(hero.position), hero.count) == (layer, (5, 6), 2)


def test_a_carried_camera_cuts_to_the_hero():
    async def main(game):
        hero = Node()
        camera = hero.add(Camera())
        camera.follow(hero, smoothing=1)
        await game.play(Room(1), carry=hero)
        hero.position = (900, 0)
        game.spawn(lambda: game.play(Room(1), carry=hero))
        await settled()
        return tuple(camera.world_position)

    assert run(main) == (900, 0)


@in_game
async def test_what_cannot_be_carried_is_refused(scene):
    (dead := Node()).destroy()
    with pytest.raises(RuntimeError, match="has been destroyed"):
        await scene.game.play(Room(1), carry=dead)
    with pytest.raises(TypeError, match="carry takes a node"):
        await scene.game.play(Room(1), carry=Node)


# Transitions

HALVES = """
uniform sampler2D before;
uniform float progress;
vec4 shade(vec4 color, vec2 uv) { return uv.y < progress ? image(before, uv) : color; }
"""


@pytest.mark.parametrize(
    ("transition", "after", "top_left", "bottom_right"),
    [
        (lambda: Fade(1), 0.25, (128, 0, 0), (128, 0, 0)),
        (lambda: Fade(1, (1, 1, 1)), 0.75, (128, 128, 255), (128, 128, 255)),
        (lambda: Fade(1, None), 0.25, (191, 0, 64), (191, 0, 64)),
        (lambda: Wipe(1), 0.5, (0, 0, 255), (255, 0, 0)),
        (lambda: Wipe(1, (0, -3), softness=0), 0.5, (255, 0, 0), (0, 0, 255)),
        (lambda: Transition(Material(HALVES), 1), 0.5, (255, 0, 0), (0, 0, 255)),
        (lambda: Fade(1), 1.1, (0, 0, 255), (0, 0, 255)),
    ],
)
def test_a_transition_mixes_two_scenes_behind_the_overlay(transition, after, top_left, bottom_right):
    async def main(game):
        game.overlay.add(patch(GREEN, 4))
        game.screenshot()
        await game.play(Room(1, RED), transition=transition())
        game.spawn(game.play, Room(9, BLUE))
        await trio.sleep(after)
        return game.screenshot()[..., :3].astype(int)

    picture = run(main)
    assert picture[1, 1].tolist() == [0, 255, 0]
    assert np.abs(picture[[10, 54], [10, 54]] - (top_left, bottom_right)).max() <= 1


def test_the_old_picture_is_the_right_way_up_and_has_the_carried_hero():
    async def main(game):
        before = game.screenshot()
        hero = patch(RED, 20)
        await game.play(Room(1), carry=hero, transition=Fade(1, None))
        return before, game.screenshot()

    before, after = run(main)
    before[:20, :20, 0] = 255
    assert (after == before).all()


@pytest.mark.parametrize(("hold", "end"), [(True, 2.5), (False, 2)])
def test_a_transition_takes_the_same_time_whether_or_not_it_is_drawn(hold, end):
    def result(draws, fps):
        async def main(game):
            if draws:
                game.screenshot()
            await game.play(Room(1), transition=Wipe(0.5, hold=hold))
            await game.play(Room(1))

        return Game(main, size=(64, 64)).simulate(seed=1, fps=fps)

    assert result(False, 60).time == pytest.approx(end)
    assert result(False, 60).digest == result(True, 23).digest


@in_game
async def test_a_transition_that_takes_over_holds_the_scene_until_its_own_end(scene):
    earlier = scene.game.transition(Fade(5))
    await trio.sleep(1)
    assert await scene.game.transition(Fade(1)) and not await earlier
    await trio.sleep(1)
    assert (scene.time, scene.game.time) == pytest.approx((1, 3))


@in_game
async def test_a_bad_transition_is_refused_where_it_is_given(scene):
    plain = Material("vec4 shade(vec4 color, vec2 uv) { return color; }")
    with pytest.raises(ShaderError, match='no uniform "before"'):
        await scene.game.play(Room(1), transition=Transition(plain))
    with pytest.raises(TypeError, match="with its brackets"):
        scene.game.transition(Fade)
    with pytest.raises(ValueError, match="needs a direction"):
        Wipe(1, (0, 0))
