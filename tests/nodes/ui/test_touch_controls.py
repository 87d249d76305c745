"""The on-screen stick and buttons."""

import pytest
import trio

from nodes import Game, Label, Node, Scene
from nodes.core.markup_tags import Binding
from nodes.drawing.control_icons import ControlIcons
from nodes.ui import Button, Canvas, Dialog, TouchButton, TouchControls, TouchStick
from reactor import script
from render.text import Cap

WAYS = ("left", "right", "up", "down")
ACTIONS = {name: [name] for name in WAYS} | {"jump": ["space"], "fire": ["x", "mouse.left"], "run": ["z"]}
STICK, JUMP, FIRE = (100, 500), (750, 550), (650, 550)
on_a_phone = pytest.mark.game(Game(Scene, size=(800, 600), actions=ACTIONS), touch_screen=True)


class Level(Scene):
    """The stick's middle is at STICK, and 60 pixels from there is full strength."""

    def __init__(self, *, has_controls=True):
        super().__init__()
        self.hero = self.add(Node())
        self.stick = TouchStick(radius=100, dead_zone=0.2, rim_action="run", size=(400, 300), anchor="bottom_left")
        self.jump = TouchButton("jump", size=(100, 100), anchor="bottom_right")
        self.fire = TouchButton("fire", "Zap", size=(100, 100), anchor="bottom_right", margin=(0, 0, 100, 0))
        if has_controls:
            self.controls = self.add(TouchControls(self.stick, self.jump, self.fire, padding=0))

    @script
    async def walk(self):
        async for _ in self.game.tick:
            self.hero.position += self.input.vector(*WAYS)
            self.hero.y += 7 * self.input["jump"].just_pressed


@on_a_phone
async def test_two_thumbs_work_the_stick_and_a_button_and_a_third_finger_is_the_mouse(play):
    await play(Level())
    keys, names = play.input, play.watch(play.input.pressed)
    await play.swipe(STICK, (136, 500), hold=True)
    play.touch("Jump", finger=1, hold=True)
    await play.settle()
    assert tuple(keys.vector(*WAYS)) == pytest.approx((0.5, 0))  # (0.6 - 0.2) / 0.8
    assert (keys["jump"].held, keys["run"].held, keys.key("space").held, names) == (True, False, False, [])
    keys.touch.move((100 - 300, 500 - 400))
    play.touch((400, 100), finger=2)
    await play.settle()
    assert tuple(keys.vector(*WAYS)) == pytest.approx((-0.6, -0.8))
    assert ([name for name in keys if keys[name].held], names) == (["left", "up", "jump", "run"], ["mouse.left"])
    play.lift()
    await play.settle()
    assert (keys.vector(*WAYS), [name for name in keys if keys[name].held]) == ((0, 0), ["jump"])


@on_a_phone
async def test_the_stick_comes_to_a_thumb_in_its_area_and_has_room_for_one(play):
    await play(Level())
    await play.swipe((350, 350), (350, 355), hold=True)
    await play.swipe(STICK, (0, 500), finger=1, hold=True)
    assert play.input.vector(*WAYS) == (0, 0)
    play.input.touch.move((350, 410))
    await play.settle()
    assert play.input.vector(*WAYS) == (0, 1)


@on_a_phone
async def test_a_finger_slides_from_one_button_to_the_next(play):
    await play(Level())
    heard = []
    for name in ("jump", "fire"):
        play.input[name].pressed.connect(lambda name=name: heard.append(f"+{name}"))
        play.input[name].released.connect(lambda name=name: heard.append(f"-{name}"))
    play.touch(JUMP, hold=True)
    for point in (FIRE, (650, 300), STICK, JUMP):
        play.input.touch.move(point)
    play.touch(JUMP, finger=1)  # a second finger that comes and goes
    await play.settle()
    assert heard == ["+jump", "-jump", "+fire", "-fire", "+jump"] and play.input.vector(*WAYS) == (0, 0)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda level: setattr(level.controls, "visible", False),
        lambda level: setattr(level, "visible", False),
        lambda level: setattr(level.controls, "enabled", False),
        lambda level: setattr(level.controls, "disabled", True),
        lambda level: level.controls.pause(),
        lambda level: level.controls.destroy(),
        lambda level: level.finish(),
        lambda level: level.spawn(Dialog("Paused").show),
        lambda level: level.spawn(lambda: Dialog("Hello").show(pause=False)),
    ],
)
@on_a_phone
async def test_controls_release_what_they_hold_when_they_can_no_longer_be_used(play, spoil):
    level = await play(Level())
    play.touch(JUMP, finger=1, hold=True)
    await play.swipe(STICK, (200, 500), hold=True)
    releases = play.watch(play.input["jump"].released)
    spoil(level)
    await play.settle()
    play.input.touch.move((751, 551), finger=1)
    await play.settle()
    assert (releases, play.input["jump"].held_for_anyone, play.input.vector(*WAYS)) == ([None], False, (0, 0))


@on_a_phone
async def test_a_button_that_is_moved_to_another_parent_is_worked_there(play):
    level = await play(Level())
    play.touch(JUMP, hold=True)
    await play.settle()
    level.add(TouchControls(padding=(0, 0, 0, 300))).add(level.jump)
    play.lift()
    await play.settle()
    assert not play.input["jump"].held
    play.touch((750, 250), hold=True)
    await play.settle()
    assert play.input["jump"].held


@on_a_phone
async def test_a_button_presses_its_players_action_whatever_that_is_bound_to(play):
    level = await play(Level())
    level.jump.player = 1
    play.input.bind("jump", [])
    play.touch(JUMP, hold=True)
    await play.settle()
    assert [each["jump"].held for each in (play.input, *map(play.input.player, (0, 1)))] == [True, False, True]


@on_a_phone
async def test_a_widget_in_front_keeps_its_tap(play):
    level = await play(Level())
    button = level.add(Canvas()).add(Button("Menu", size=(100, 100), anchor="bottom_right"))
    clicks, jumps = play.watch(button.clicked), play.watch(play.input["jump"].pressed)
    play.touch(JUMP)
    await play.settle()
    assert (clicks, jumps) == ([None], [])


@on_a_phone
async def test_a_button_skips_a_cutscene(play):
    level = await play(Level())

    async def film():
        with level.game.cutscene(skip="jump"):
            await trio.sleep(5)

    level.spawn(film)
    await trio.sleep(0.1)
    play.touch(JUMP)
    await play.settle()
    assert play.game.skipping


@on_a_phone
async def test_an_unknown_action_is_refused_with_a_near_match(play):
    level = await play(Level())
    with pytest.raises(LookupError, match=r'no action "jumb".*jump'):
        level.controls.add(TouchButton("jumb"))
    with pytest.raises(TypeError, match="left, right, up and down"):
        TouchStick(("left", "right"))


@on_a_phone
async def test_prompts_show_the_screens_controls_and_no_keys(play):
    level = await play(Level())
    label = level.add(Label("[action=fire]", markup=True))

    def icons(*actions, device=None):
        return play.game.services[ControlIcons].icons(Binding(actions, None, device))

    assert icons("jump", "fire", "left") == [Cap("round", "Jump"), Cap("round", "Zap"), Cap("stick", side="left")]
    assert (icons(*WAYS), icons("jump", device="keys")) == ([Cap("round", "Stick")], [Cap("key", "Space")])
    level.controls.destroy()
    await play.settle()
    assert icons("fire", "left", "run") == [Cap("round", "Tap"), Cap("round", side="left"), Cap("round", "Run")]
    wide = label.extent.x
    play.tap("q")
    await play.settle()
    assert icons("fire") == [Cap("key", "X")] and label.extent.x < wide


@pytest.mark.game(Game(Scene, size=(800, 600), actions=ACTIONS))
async def test_controls_show_only_for_touch_and_let_the_mouse_through(play):
    await play(Level())
    empty, jumps, shots = play.game.screenshot(), *(play.watch(play.input[name].pressed) for name in ("jump", "fire"))
    play.click(JUMP)
    await play.settle()
    assert (jumps, shots) == ([], [None]) and (empty == empty[0, 0]).all()
    play.touch((400, 50))
    await play.settle()
    assert (play.game.screenshot()[500:, 700:] != empty[0, 0]).any()
    play.tap("space")
    await play.settle()
    assert (play.game.screenshot() == empty).all()


def test_controls_leave_the_digest_alone():
    def digest(has_controls):
        async def main(game):
            await game.play(Level(has_controls=has_controls))

        return Game(main, actions=ACTIONS).simulate(seconds=0.5, seed=1).digest

    assert digest(True) == digest(False)


def test_play_by_touch_replays_at_any_frame_rate(tmp_path):
    class Timed(Level):
        @script
        async def end(self):
            await trio.sleep(1.5)
            self.finish(self.hero.position)

    async def thumbs(game):
        game.input.touch.press(STICK, at=0.25)
        game.input.touch.move((160, 500), at=0.5)
        game.input.touch.tap(JUMP, finger=1, at=0.71)
        game.input.touch.cancel(at=1)

    game = Game(Timed, size=(800, 600), actions=ACTIONS, autopilot=thumbs)
    recorded = game.simulate(autopilot=True, record=tmp_path / "run")
    assert recorded.value == (30, 7)
    assert [game.simulate(replay=tmp_path / "run", fps=fps) for fps in (7, 144)] == [recorded] * 2
