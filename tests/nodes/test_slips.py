"""What a beginner is told of the commonest slips, and that a correct program is told nothing."""

import asyncio
import base64
import io
import re
import sys
import time

import pytest
import trio
from PIL import Image

import physics
from nodes import Game, Scene, Sketch
from reactor import script
from reactor.cli.target import load_game
from reactor.platforms.headless import open_headless
from reactor.running import watchdog
from tests.kit import python

PROGRAM = """import trio
from nodes import Body, Game, Node, Scene, Sprite, connectable
from physics import Circle
from reactor import script

class Bird(Body):
    def __init__(self):
        super().__init__(Circle(5))
{bird}

class Round(Scene):
    def start(self):
        self.bird = self.add(Bird())
        {round}

game = Game(Round)
{end}
"""


@pytest.fixture
def warnings_for(tmp_path, caplog, monkeypatch):
    def run(bird="", round="pass", end=""):
        monkeypatch.setattr(sys, "path", [*sys.path])
        (path := tmp_path / "slipping.py").write_text(PROGRAM.format(bird=bird, round=round, end=end))
        try:
            load_game(str(path)).simulate(seconds=0.1)
        finally:
            del sys.modules["slipping"]
        return [message.replace(str(path), "FILE") for message in caplog.messages]

    return run


@pytest.mark.parametrize(
    ("parts", "words", "line"),
    [
        ({"bird": "    async def soar(self): ..."}, "Bird.soar never runs, since nothing calls it. Put @script", 9),
        (
            {"bird": "    def on_update(self, dt): ..."},
            "Bird.on_update never runs.*async for seconds in self.game.tick",
            9,
        ),
        ({"bird": "    def _physics_process(self, delta): ..."}, "never runs.*game.tick", 9),
        ({"bird": "    def Ready(self): ..."}, "Name it `start`", 9),
        ({"bird": "    def Start(self): ..."}, "Name it `start`", 9),
        ({"bird": "    def _init_(self): ..."}, "Name it `__init__`", 9),
        ({"round": "egg = self.add(Node())\n        egg.postion = 1, 2"}, 'Node has no property "postion"', 15),
        ({"bird": "        self.velocty = (0, 1)"}, 'Bird has no property "velocty".*did you mean "velocity"', 9),
        ({"round": "self.bird.rotaton = 1"}, 'Bird has no property "rotaton".*did you mean "rotation"', 14),
    ],
)
def test_a_name_that_nothing_uses_is_pointed_out_with_its_line(warnings_for, parts, words, line):
    (warning,) = warnings_for(**parts)
    assert re.search(words, warning)
    assert warning.endswith(f'File "FILE", line {line}')


@pytest.mark.parametrize(
    "parts",
    [
        {"bird": "    @script\n    async def soar(self): ..."},
        {"bird": "    async def soar(self): ...", "round": "self.spawn(self.bird.soar)"},
        {"bird": "    async def soar(self): ...", "round": "self.spawn(getattr(self.bird, 'so' + 'ar'))"},
        {"bird": "    async def soar(self): ...\n    async def dive(self): ...\n    MOVES = [soar, dive]"},
        {"bird": "    async def soar(self): ...\n    MOVES = {1: soar}"},
        {"bird": "    MOVES = []\n    @lambda f, fs=MOVES: fs.append(f) or f\n    async def soar(self): ..."},
        {"bird": "    @connectable\n    def ready(self): ..."},
        {"bird": "    async def soar_to(self, height): ..."},
        {"bird": "    def on_update(self): ...", "round": "self.bird.on_update()"},
        {"bird": "        self.velocty = 1", "end": "speed_of = lambda bird: bird.velocty"},
        {"bird": "        self.velocty = 1", "round": "self.bird.tween('velocty', to=2, seconds=1)"},
        {"bird": "        self.wingspan = 1\n        # self.velocty = 1\n        self.velocity = (0, 1)"},
    ],
)
def test_a_correct_program_is_told_nothing(warnings_for, parts):
    assert warnings_for(**parts) == []


def test_a_program_of_one_file_is_told_of_update_and_of_an_unmarked_run_whatever_the_engine_calls_so(tmp_path):
    bird = "    def update(self): ...\n    async def run(self): ..."
    (tmp_path / "bird.py").write_text(PROGRAM.format(bird=bird, round="pass", end="game.run()"))
    said = python(tmp_path / "bird.py", "--headless", "--seconds", 0).stderr
    assert re.findall(r"reactor: (\S+) never runs", said) == ["Bird.update", "Bird.run"]
    assert "never run." not in said


@pytest.mark.parametrize(("end", "is_told"), [("game.run", True), ("raise SystemExit\ngame.run()", False)])
def test_a_game_that_is_made_and_never_run_says_how_to_run_it(tmp_path, end, is_told):
    (tmp_path / "bird.py").write_text(PROGRAM.format(bird="", round="pass", end=end))
    run = python(tmp_path / "bird.py")
    assert run.returncode == 0
    assert ('if __name__ == "__main__":\n        game.run()' in run.stderr) == is_told == bool(run.stderr)


def play(behaviour, **settings):
    class Room(Scene):
        @script
        async def act(self):
            await behaviour(self)

    return Game(Room).simulate(seconds=1, **settings)


async def plain_for(room):
    for _ in room.game.tick:
        pass


async def asyncio_sleep(room):
    await asyncio.sleep(1)


async def asyncio_yield(room):
    await asyncio.sleep(0)


async def bare_body(room):
    room.add(physics.Body(physics.Circle(3), position=(1, 2)))


class Brick(physics.Body):
    def __init__(self):
        super().__init__(physics.Circle(3))


async def bare_subclass(room):
    room.add(Brick())


@pytest.mark.parametrize(
    ("behaviour", "words"),
    [
        (plain_for, "write `async for`"),
        (asyncio_sleep, r"`await trio\.sleep\(seconds\)`"),
        (asyncio_yield, r"`await trio\.sleep\(seconds\)`"),
        (bare_body, "from nodes import Body"),
        (bare_subclass, "from nodes import Body"),
    ],
)
def test_an_error_names_the_cure(behaviour, words):
    with pytest.raises((TypeError, RuntimeError), match=words):
        play(behaviour)


@pytest.fixture
def impatient(monkeypatch):
    if sys.platform == "emscripten":
        pytest.skip("not in a browser, which has no thread to keep watch")
    monkeypatch.setattr(watchdog, "INTERVAL", 0.005)
    monkeypatch.setattr(watchdog, "PATIENCE", 0.02)


def test_a_loop_that_never_waits_is_named_with_its_line(impatient, caplog):
    async def spin(room):
        while not caplog.records: room.x += 1  # fmt: skip  # noqa: E701

    play(spin)
    assert caplog.messages[0].startswith("script Room.act of /Room has held up the game for 0.02 s.")
    assert f"line {spin.__code__.co_firstlineno + 1}\n    while not caplog.records" in caplog.messages[0]


def test_time_sleep_is_named_even_between_waits(impatient, caplog):
    async def doze(room):
        while not caplog.records:
            time.sleep(0.01)
            await trio.sleep(1e-4)

    play(doze)
    (message,) = caplog.messages
    assert "script Room.act of /Room calls time.sleep" in message
    assert message.endswith(f"line {doze.__code__.co_firstlineno + 2}\n    time.sleep(0.01)")


def test_time_sleep_is_named_in_the_middle_of_a_line(impatient, caplog):
    async def doze(room):
        while not caplog.records: time.sleep(0.05)  # fmt: skip  # noqa: E701

    play(doze)
    assert "calls time.sleep" in caplog.messages[0]


def test_a_slow_computation_is_not_reported(impatient, caplog):
    async def think(room):
        await room.game.compute(time.sleep, 0.2, seconds=0.1)

    play(think)
    assert caplog.messages == []


class Sliding(Scene):
    def start(self):
        square = self.add(Sketch())
        square.polygon([(0, 0), (20, 0), (20, 20), (0, 20)], (1, 1, 1))
        square.tween("x", to=40, seconds=1)


def test_a_notebook_gets_a_picture_and_a_film():
    game = Game(Sliding, size=(60, 20))
    picture = game.picture(seconds=0.5)
    assert [picture.getpixel((x, 10))[0] for x in (10, 30, 50)] == [0, 255, 0]
    address = re.fullmatch(r'<img [^<>]*src="data:image/webp;base64,([^"]+)">', game.film(1, scale=2)._repr_html_())
    with Image.open(io.BytesIO(base64.b64decode(address[1]))) as film:
        assert (film.size, film.n_frames) == ((120, 40), 20)
        film.seek(10)
        assert [film.getpixel((x, 20))[0] > 128 for x in (20, 60, 100)] == [False, True, False]
    with pytest.raises(ValueError, match="lower `scale`"):
        game.film(1e6)


def test_run_in_a_notebook_ignores_the_kernels_arguments_and_does_not_exit(monkeypatch, capsys):
    async def main(game):
        print("played")
        raise KeyError("lost")

    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    monkeypatch.setattr(sys, "argv", ["ipykernel_launcher.py", "-f", "kernel.json"])
    monkeypatch.setattr("reactor.running.application.open_desktop", open_headless)

    async def cell():
        Game(main).run()

    asyncio.run(cell())
    printed = capsys.readouterr()
    assert (printed.out, "KeyError: 'lost'" in printed.err) == ("played\n", True)
