"""Where `--watch` starts again: after a stall, after the game's end, at the present scene and from a save."""

import pytest

from tests.reactor.reload.kit import edit, watched

GAME = """import time, trio
from dataclasses import dataclass
from nodes import Game, Scene
from reactor import script

@dataclass
class Bag:
    coins: int = 0

class Room(Scene):
    def __init__(self, number, bag, save):
        super().__init__()
        self.number, self.bag, self.save = number, bag, save

    @script
    async def run(self):
        print("old", self.number, self.bag.coins, self.save.data.coins, type(self.bag) is Bag)
        self.bag.coins += 10
        if self.number == 1:
            self.finish()
        self.save.data.coins += 1
        self.save.write()
        print("waiting in", self.number)
        pass

async def main(game):
    bag, save = Bag(), game.saves.open("bag", Bag)
    print("main", save.data.coins)
    for number in (1, 2):
        await game.play(Room(number, bag, save))

game = Game(main, title="Rooms")
"""


@pytest.mark.parametrize("stall", ["while True: self.x += 1", "time.sleep(1000)"])
def test_saving_the_cure_of_a_stall_goes_on(tmp_path, stall):
    (path := tmp_path / "rooms.py").write_text(GAME.replace("pass", f"if self.number == 2:\n            {stall}"))
    with watched(tmp_path, path) as game:
        game.until("waiting in 2")
        edit(path, stall, "print('cured')")
        assert "script Room.run of /Room was holding up the game, at line 25" in game.until("cured")
        game.until("restarted")
        assert game.end() == 130


def test_a_game_that_has_ended_stays_open_and_a_save_starts_it_again(tmp_path):
    (path := tmp_path / "rooms.py").write_text(GAME.replace("pass", "self.finish()"))
    with watched(tmp_path, path, "--digest") as game:
        game.until("the game has ended")
        edit(path, '"old"', '"new"')
        assert "new 1 0 0 True" in game.until("the game has ended")
        assert game.end() == 130


def test_the_present_scene_is_made_again_from_its_arguments_with_the_new_classes(tmp_path):
    (path := tmp_path / "rooms.py").write_text(GAME)
    with watched(tmp_path, path, "--save-folder", tmp_path / "saves", "--watch=scene") as game:
        game.until("waiting in 2")
        for number, (old, new) in enumerate([("old", "new"), ("new", "newer")]):
            edit(path, f'"{old}"', f'"{new}"')
            printed = game.until("back at the start of the scene")
            assert f"{new} 2 10 {2 + number} True" in printed
            assert "main" not in printed


def test_a_scene_that_cannot_be_made_again_says_so_and_the_input_is_repeated(tmp_path):
    (path := tmp_path / "rooms.py").write_text(
        GAME.replace("Room(number, bag", "Room(number, Bag(lambda: 0)").replace("self.bag.coins += 10", "")
    )
    with watched(tmp_path, path, "--watch=scene") as game:
        assert "Room cannot be made anew" in game.until("waiting in 2")
        edit(path, '"old"', '"new"')
        assert "main 0" in game.until("restarted")


def test_a_restart_from_a_save_finds_what_the_game_has_written(tmp_path):
    (path := tmp_path / "rooms.py").write_text(GAME)
    with watched(tmp_path, path, "--save-folder", tmp_path / "saves", "--watch=save") as game:
        game.until("waiting in 2")
        edit(path, '"old"', '"new"')
        assert "main 2" in game.until("back at 0.00 s")
