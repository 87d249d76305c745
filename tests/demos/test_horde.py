"""Brinebell's rules, each through the game."""

import numpy as np
import pytest
import trio
from pytest import approx

import demos.horde
from demos.horde.glass import BUBBLE
from demos.horde.lagoon import distances
from demos.horde.progress import START, Logbook, Progress
from demos.horde.rules import Dive, Fight
from demos.horde.screens import Choice, Ending
from demos.horde.waves import WAVES
from nodes.ui import click, find

pytestmark = pytest.mark.game(demos.horde.game, fps=10)

X, Y = START
COLUMN = (X + 5.5 * 32, Y + 1.5 * 32)  # one of the eight round the compass rose, which fills its cell


def dummies(fight, *offsets):
    """Nippers that stand still, with 1,000 of health."""
    before = fight.foes.count
    fight.foes.hatch(np.add(offsets, START, dtype=float), {"nipper": 1}, toughness=100)
    fight.foes.speeds = 0
    return fight.foes[before:]


async def test_the_diver_walks_by_keys_and_by_stick(play):
    fight = await play(Fight(Progress(ranks={"Fins": 2})))
    await play.hold("a", 1)
    await trio.sleep(0.1)
    assert tuple(fight.diver.position) == approx((X - 90, Y), abs=0.01) and fight.diver.sprite.flip_x
    play.input.player(0).pad.left_stick.move((0, -1))
    await trio.sleep(0.5)
    assert fight.diver.y == approx(Y - 45, abs=1.6)


async def test_foes_get_round_a_column_and_keep_apart(play):
    fight = await play(Fight(Progress(ranks={})))
    fight.diver.teleport((COLUMN[0] - 50, COLUMN[1]))
    fight.foes.hatch(np.mgrid[24:60:12, -12:13:12].reshape(2, -1).T + np.array(COLUMN), {"darter": 1}, toughness=1)
    for _ in range(300):
        await play.game.tick
        assert np.abs(fight.foes.positions - COLUMN).max(axis=1).min() > 16
    places = fight.foes.positions
    assert distances(places, fight.diver.position).max() < 36
    assert min(np.sort(distances(places, place))[1] for place in places) > 8  # they are 9 wide


@pytest.mark.parametrize(
    ("weapon", "seconds", "struck", "spared"),
    [
        ("Harpoon", 1.3, [(40, 0), (60, 0), (80, 0)], [(-50, 0), (0, 50)]),
        ("Anchor", 1, [(42, 0), (0, 42), (-42, 0), (0, -42)], [(16, 0), (70, 0)]),
        ("Bell", 2.7, [(20, 0), (-65, 0), (0, 65)], [(0, -85)]),
        ("Eel", 1.5, [(0, 60)], [(300, 0)]),
        ("Puffer", 3.1, [(0, 8), (0, 20)], [(300, 0)]),
    ],
)
async def test_each_weapon_wounds_what_is_in_its_own_reach(play, weapon, seconds, struck, spared):
    fight = await play(Fight(Progress(ranks={weapon: 1})))
    near, far = dummies(fight, *struck), dummies(fight, *spared)
    await trio.sleep(seconds)
    assert (near.health < 1000).all() and (far.health == 1000).all()


async def test_a_blow_flashes_knocks_back_and_shows_its_damage(play):
    fight = await play(Fight(Progress(ranks={})))
    foe = dummies(fight, (60, 0))
    fight.foes.wound(foe, 307, (1, 1, 1), START, knock=100)
    assert (foe.health[0], foe.flashes[0], fight.numbers.frame_numbers.tolist()) == (693, 1, [3, 0, 7])
    await trio.sleep(1)
    assert foe.positions[0] == approx((X + 60 + 100 / 8, Y), abs=1) and fight.numbers.count == 0


async def test_the_slain_drop_glass_and_only_near_glass_comes_to_the_diver(play):
    fight = await play(Fight(Progress(ranks={"Lodestone": 1})))
    fight.foes.wound(dummies(fight, (55, 0), (0, 90)), 1000, (1, 1, 1), START, knock=0)
    await trio.sleep(1)
    assert (fight.foes.count, fight.progress.felled, fight.progress.glass) == (0, 2, 1)
    assert fight.glass.positions.tolist() == [[X, Y + 90]]


async def test_each_level_waits_for_a_choice_among_three(play):
    progress = Progress(ranks={"Harpoon": 5})
    dive = await play(Dive(progress))
    dive.glass.insert(START, worth=7 + 12 + 2)
    chosen = []
    for level in 1, 2:
        choice = await play.reach(Choice, within=1)
        names, seconds = [offer.name for offer in choice.offers], progress.seconds
        await trio.sleep(1)
        assert (progress.level, progress.seconds, len(set(names) - {"Harpoon"})) == (level, seconds, 3)
        chosen.append(names[1])
        await click(names[1])
    assert play.scene is dive and (progress.level, progress.glass) == (3, 2)
    assert progress.ranks == {"Harpoon": 5} | {name: chosen.count(name) for name in chosen}


async def test_a_wave_comes_from_out_of_sight_in_open_water(play):
    dive = await play(Dive(Progress(seconds=WAVES[3].until, ranks={})))
    await trio.sleep(1.1)
    assert dive.foes.count == 5 * WAVES[4].per_second // 4 and len(set(dive.foes.kind)) > 1
    assert (np.abs(dive.foes.positions - START) > (320, 180)).any(axis=1).all()
    assert not any(dive.grid.is_wall(dive.grid.cell_at(place)) for place in dive.foes.positions)


async def test_bites_stop_time_and_cost_air_until_the_dive_is_lost(play):
    dive = await play(Dive(Progress(air=12, ranks={})))
    dive.foes.hatch(np.array([(X + 14.0, Y)]), {"nipper": 1}, toughness=1)
    await dive.diver.hurt
    bitten = dive.time
    await trio.sleep(0.05)
    assert (dive.progress.air, dive.time) == (7, bitten)
    await trio.sleep(0.4)
    assert len(dive.foes.within(START, 20)) == 0  # it has been thrown back
    dive.stings.insert(START)
    await dive.diver.hurt
    assert dive.progress.air == 0 and dive.time - bitten == approx(0.5, abs=0.04)
    await trio.sleep(0.1)
    dive.glass.insert(START, frame_numbers=BUBBLE)  # which comes too late
    await play.reach(Ending, within=5)
    assert find("Out of air") and play.game.saves.open("logbook", Logbook).data.unfinished is None


async def test_the_dowager_looses_3000_stings_and_her_fall_wins(play):
    dive = await play(Dive(Progress(seconds=WAVES[-1].until, air=600, ranks={"Spare tank": 20})))
    await play.until(lambda: dive.stings.count >= 3000, within=14)
    assert dive.dowager.count == 1
    dive.dowager.wound(dive.dowager[:], 10**6, (1, 1, 1), START, knock=0)
    await play.reach(Ending, within=6)
    assert find("Calm waters") and dive.stings.count == dive.foes.count == 0
    await click("Dive again")
    assert await play.ended == "Dive again"
