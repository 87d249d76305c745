"""A dialog's own nodes get the input that its widgets leave, and the game behind it does not."""

import pytest
import trio

from nodes import Body, Game, Node, Scene, Sound, Sprite
from nodes.ui import Button, Canvas, Column, Dialog, Panel, TextField, click
from physics import Circle
from reactor import Press, first, script
from tests.kit import collect, save_sound, settled
from tests.nodes.ui.kit import drag, keys, on_screen, point


class Listener(Node):
    """Notes what it hears of the action "fire", in each way that there is to listen."""

    def start(self):
        self.heard, fire = [], self.input["fire"]
        fire.pressed.connect(lambda: self.heard.append("connected"))
        fire.released.connect(lambda: self.heard.append("released"))
        fire.repeated.connect(lambda: self.heard.append("repeated"))

    @script
    async def wait(self):
        while True:
            await self.input["fire"].pressed
            self.heard.append("awaited")

    @script
    async def race(self):
        while True:
            await first(self.input["fire"].pressed, trio.sleep(99))
            self.heard.append("first")

    @script
    async def loop(self):
        async for _ in self.input["fire"].pressed:
            self.heard.append("looped")

    @script
    async def poll(self):
        async for _ in self.game.tick:
            self.heard += [flag for flag in FLAGS if getattr(self.input["fire"], flag)]


FLAGS = ("held", "strength", "just_pressed", "just_released")
EVERYTHING = {"connected", "released", "repeated", "awaited", "first", "looped", *FLAGS}


async def shown(asker, dialog, *, pause=False):
    asker.spawn(lambda: dialog.show(pause=pause))
    await settled()
    return dialog


async def work(game, control="space"):
    for step in ("press", "repeat", "release"):
        getattr(game.input.key(control), step)()
        await trio.sleep(0.05)


@pytest.mark.parametrize("pause", [True, False])
@pytest.mark.parametrize("control", ["space", "mouse.left"])
@on_screen
async def test_a_node_in_a_dialog_hears_an_action_in_every_way_and_the_game_in_none(scene, control, pause):
    outside, dialog = scene.add(Listener()), await shown(scene, Dialog("Hello"), pause=pause)
    inside, games = dialog.add(Listener()), collect(scene.input.pressed)
    await point(scene.game, (400, 300))
    await work(scene.game, control)
    dialog.close()
    await trio.sleep(0.05)
    assert (set(inside.heard), outside.heard, games) == (EVERYTHING, [], [])
    await work(scene.game, control)
    assert set(outside.heard) == EVERYTHING


@pytest.mark.parametrize("pause", [True, False])
@on_screen
async def test_only_the_dialog_in_front_hears(scene, pause):
    outer = await shown(scene, Dialog("Outer"))
    below, inner = outer.add(Listener()), await shown(outer, Dialog("Inner"), pause=pause)
    above = inner.add(Listener())
    await work(scene.game)
    assert (set(above.heard), below.heard) == (EVERYTHING, [])
    inner.close()
    await work(scene.game)
    assert set(below.heard) == EVERYTHING


@on_screen
async def test_a_scene_that_a_dialog_plays_hears_and_the_game_stays_deaf(scene):
    outside, dialog, page = scene.add(Listener()), await shown(scene, Dialog("Help")), Scene()
    inside = page.add(Listener())
    dialog.spawn(scene.game.play, page)
    await settled()
    await work(scene.game)
    assert (set(inside.heard), outside.heard) == (EVERYTHING, [])


class Say(Dialog):
    @script
    async def advance(self):
        await self.input["fire"].pressed
        self.close()


@pytest.mark.parametrize("pause", [True, False])
@on_screen
async def test_the_press_that_closes_a_dialog_neither_opens_it_again_nor_types_in_the_game(scene, pause):
    async def talk():
        async for _ in scene.input["fire"].pressed:
            await Say("Hello").show(pause=pause)

    scene.spawn(talk)
    await settled()
    await work(scene.game)
    assert len(scene.game.scenes) == 2
    outside, typed, space = scene.add(Listener()), collect(scene.input.keyboard.typed), scene.input.key("space")
    for send in (space.press, space.repeat):
        send()
        scene.input.keyboard.type(" ")
        await trio.sleep(0.05)
    space.release()
    await trio.sleep(0.05)
    assert (scene.game.scenes, outside.heard, typed) == ([scene], [], [])


@on_screen
async def test_an_action_that_two_controls_hold_is_released_for_each_side_by_its_own(scene):
    outside, space, button = scene.add(Listener()), scene.input.key("space"), scene.input.key("mouse.left")
    space.press()
    await scene.game.tick
    inside = (await shown(scene, Dialog("Hello"))).add(Listener())
    button.press()
    space.release()
    await scene.game.tick
    assert ("released" in outside.heard, "released" in inside.heard) == (True, False)
    button.release()
    await scene.game.tick
    assert (outside.heard.count("released"), inside.heard.count("released")) == (1, 1)


@on_screen
async def test_what_a_focused_widget_takes_does_not_reach_the_dialogs_scripts(scene):
    field, heard = TextField(), []
    dialog = await shown(scene, Dialog(Column(field, Button("OK"))))
    scene.input.pressed.connect(heard.append, owner=dialog)
    scene.input.keyboard.typed.connect(heard.append, owner=dialog)
    scene.input.keyboard.type("x")
    await keys(scene.game, "a", "space", "f1", "pad.x", "down", "space", "d")
    await click("OK")
    scene.input.keyboard.type("y")
    await scene.game.tick
    assert (heard, field.text) == (["f1", "pad.x", "d", "y"], "x")


@on_screen
async def test_sticks_and_axes_move_for_the_dialog_and_for_the_right_player(scene):
    one, two = scene.input.player(0), scene.input.player(1)
    scene.input.bind("right", ["d", "pad.right_stick_right"])
    dialog, values = await shown(scene, Dialog("Aim")), {}
    for side, owner in (("game", scene), ("dialog", dialog)):
        for name, player in (("one", one), ("two", two)):
            player.axis_changed("left", "right").connect(values.setdefault((side, name), []).append, owner=owner)
    polled = []
    scene.game.tick.connect(lambda _: polled.append(two.pad.right_stick.value.x), owner=dialog)
    two.pad.right_stick.move((0.8, 0))
    await keys(scene.game, "a")
    assert (polled, two.pad.right_stick.value.x, two["right"].held) == ([pytest.approx(0.75)], 0, False)
    two.pad.unplug()
    await scene.game.tick
    assert [*values.values()] == [[], [], [-1, 0], [pytest.approx(0.75), 0]]


@on_screen
async def test_a_dialogs_own_filter_and_pointer_work(scene):
    dialog, seen = await shown(scene, Dialog("Map")), {scene: []}
    for owner in (scene, dialog):
        notes, pointer = seen.setdefault(owner, []), scene.input.pointer
        scene.input.add_filter(lambda event, notes=notes: isinstance(event, Press) and notes.append("key"), owner=owner)
        pointer.moved.connect(lambda _, notes=notes, pointer=pointer: notes.append(pointer.inside), owner=owner)
        pointer.scrolled.connect(notes.append, owner=owner)
    await point(scene.game, (400, 300))
    scene.input.pointer.scroll((0, 2))
    await keys(scene.game, "q")
    assert (seen[dialog], seen[scene], scene.input.pointer.inside) == ([True, (0, 2), "key"], [], False)


@pytest.mark.parametrize(("in_dialog", "x"), [(True, 0), (True, 300), (False, 0)])
@on_screen
async def test_a_sprite_in_a_dialog_or_on_a_panel_is_picked_and_one_behind_is_not(scene, in_dialog, x):
    behind = scene.add(Sprite("red.png", position=(400 + x, 300)))
    panel = await shown(scene, Dialog(size=(80, 80))) if in_dialog else scene.add(Canvas()).add(Panel(size=(80, 80)))
    sprite = panel.add(Sprite("red.png", position=(x, 0)))
    heard = [collect(signal) for signal in (sprite.pointer_entered, sprite.pointer_clicked, sprite.pointer_exited)]
    others = collect(behind.pointer_pressed), collect(scene.input["fire"].pressed)
    await drag(scene.game, (402 + x, 301), (402 + x, 301))
    await point(scene.game, (420 + x, 300))
    assert (heard, others) == ([[None], [("mouse.left", (2, 1))], [None]], ([], []))


@on_screen
async def test_tweens_timers_sounds_and_bodies_run_in_a_dialog(scene, tmp_path):
    class Lively(Dialog):
        @script
        async def run(self):
            ball = self.add(Body(Circle(1), velocity=(10, 0)))
            await self.tween("rotation", to=0, seconds=0.25)
            await trio.sleep(0.25)
            await Sound(tmp_path / "beep.wav").play()
            self.close(ball.x)

    save_sound(tmp_path / "beep.wav", [0.1] * 24_000)
    answers = []

    async def ask_it():
        answers.append(await Lively().show())

    scene.spawn(ask_it)
    await trio.sleep(1.01)
    assert answers == [pytest.approx(10)]


def test_a_dialogs_input_replays(tmp_path):
    async def main(game):
        for at in (0.2, 0.55):
            game.input.player(1)["fire"].tap(at=at)
        times = []
        for _ in range(2):
            await Say("Hello").show()
            times.append(game.time)
        return times

    game, path = Game(main, actions={"fire": ["pad.x"]}), tmp_path / "run.jsonl"
    assert game.simulate(seconds=1, record=path).value == pytest.approx([0.2, 0.55])
    assert game.simulate(replay=path, fps=23).value == pytest.approx([0.2, 0.55])
