"""Each rule of Tallow, played with its own buttons."""

import pytest
import trio
from pytest import approx

import demos.platformer
from demos.platformer.blocks import Casket, Crate, Secret
from demos.platformer.fixtures import Lamp, Raft
from demos.platformer.foes import Burr, Drip, Foe, Moth, Shell, Snail
from demos.platformer.level import Level, Outcome
from demos.platformer.pickups import Coin, Power
from demos.platformer.tally import Form, Tally

pytestmark = pytest.mark.game(demos.platformer.game)

GROUND = 240
"""The y of the level ground at the start of the first level, which goes on to x = 192."""


async def begin(play, form=Form.STUB, at=(72, GROUND), **tally):
    level = await play(Level("downs.tmx", Tally(form=form, checkpoint=at, **tally)))
    await trio.sleep(0.05)
    return level, level.hero


def put(level, node, x, y=GROUND - 6):
    node.position = x, y
    return level.add(node)


def found(level, kind):
    return [node for node in level.walk() if isinstance(node, kind)]


async def height_of_a_jump(play, hero, held):
    start, top = hero.y, hero.y
    play.press("jump")
    play.input["jump"].release(at=play.game.time + held)
    await hero.jumped
    while await play.game.tick and not hero.on_floor:
        top = min(top, hero.y)
    return start - top


async def drop_on(hero, foe):
    hero.position, hero.velocity = foe.position - (0, 14), (0, 200)
    await trio.sleep(0.1)


async def test_a_held_jump_clears_four_tiles_and_a_tap_less_than_two(play):
    _, hero = await begin(play)
    assert await height_of_a_jump(play, hero, 0.5) == approx(400**2 / (2 * 1150), abs=0.5)
    assert 16 < await height_of_a_jump(play, hero, 0.04) < 32


async def test_it_walks_runs_and_skids_when_it_turns(play):
    _, hero = await begin(play, at=(20, GROUND))
    play.press("right")
    await trio.sleep(0.4)
    assert hero.velocity.x == 100
    await play.hold("run", 0.3)
    assert hero.velocity.x == 160
    play.release("right")
    await play.hold("left", 0.1)
    assert hero.velocity.x > 0
    assert hero.figure.sprite.current_animation.name == "skid"


async def test_it_keeps_to_the_ground_over_a_hill_and_takes_no_longer(play):
    _, hero = await begin(play, at=(150, GROUND))
    play.press("right")
    await trio.sleep(0.3)
    start, heights = hero.x, set()
    for _ in range(120):
        await play.game.tick
        assert hero.on_floor
        heights.add(round(hero.y))
    assert (hero.x - start, min(heights), round(hero.y)) == (approx(200, abs=1), GROUND - 16, GROUND)


async def test_a_jump_counts_just_after_an_edge_and_just_before_landing(play):
    _, hero = await begin(play, at=(790, 224))
    jumps = play.watch(hero.jumped)
    play.press("right")
    await play.until(lambda: not hero.on_floor, within=1)
    await trio.sleep(0.05)
    await play.hold("jump", 0.4)
    await play.until(lambda: hero.y > 205, within=1)
    assert (len(jumps), hero.on_floor) == (1, False)
    await play.hold("jump", 0.15)
    assert len(jumps) == 2


async def test_a_ledge_lets_it_up_holds_it_and_lets_it_drop(play):
    _, hero = await begin(play, at=(95 * 16, 224))
    await play.hold("jump", 1)
    assert hero.y == approx(192, abs=0.01)
    play.press("down")
    await play.hold("jump", 0.5)
    assert hero.y == approx(224, abs=0.01)


@pytest.mark.parametrize(("index", "near", "trip"), [(0, 128 * 16, (144, 0)), (1, 213 * 16, (0, -80))])
async def test_a_raft_carries_it_all_the_way(play, index, near, trip):
    level, hero = await begin(play, at=(near, 224))
    raft = found(level, Raft)[index]
    hero.position = start = raft.position - (0, 6)
    await play.until(lambda: abs(complex(*(hero.position - start - trip))) < 1, within=3.2)
    assert hero.floor.other is raft


async def test_coins_score_and_the_fiftieth_is_a_life(play):
    level, _ = await begin(play, coins=48)
    coins = [put(level, Coin(), x) for x in (90, 105, 120)]
    await play.hold("right", 0.7)
    assert not any(coin.alive for coin in coins)
    assert (level.tally.coins, level.tally.lives, level.tally.score) == (1, 4, 30)
    assert [counter.text[1:] for counter in (level.hud.coins, level.hud.lives)] == ["01", "4"]


@pytest.mark.parametrize(("form", "breaks"), [(Form.STUB, False), (Form.TAPER, True)])
async def test_only_a_tall_candle_breaks_a_crate_but_any_knocks_a_foe_off_it(play, form, breaks):
    level, _ = await begin(play, form)
    crate, burr = put(level, Crate(), 72, GROUND - 56), put(level, Burr(), 72, GROUND - 70)
    await play.hold("jump", 0.5)
    assert (crate.alive, burr.alive) == (not breaks, False)


@pytest.mark.parametrize(("holds", "coins"), [("coin", {1}), ("coins", {3, 4, 5})])
async def test_a_casket_gives_its_coins_and_then_no_more(play, holds, coins):
    level, _ = await begin(play)
    casket = put(level, Casket(holds), 72, GROUND - 30)
    for _ in range(7):
        await play.hold("jump", 0.2)
        await trio.sleep(0.05)
    assert level.tally.coins in coins
    assert casket.sprite.frame == 4


async def test_a_secret_is_met_only_from_below_and_is_solid_from_then_on(play):
    level, hero = await begin(play, at=(72, GROUND - 90))
    secret = put(level, Secret("life"), 72, GROUND - 56)
    await trio.sleep(0.6)
    assert (secret.visible, hero.y) == (False, approx(GROUND, abs=0.01))
    await play.hold("jump", 1.8)
    await play.hold("right", 0.7)
    assert (secret.visible, level.tally.lives) == (True, 4)
    await drop_on(hero, secret)
    assert hero.floor.other is secret


@pytest.mark.parametrize(("before", "after"), [(Form.STUB, Form.TAPER), (Form.TAPER, Form.BLAZE)])
async def test_a_power_comes_out_of_a_casket_and_makes_it_more(play, before, after):
    level, hero = await begin(play, before)
    put(level, Casket("power"), 72, GROUND - 56)
    await play.hold("jump", 1.8)
    assert len(found(level, Power)) == 1
    await play.hold("right", 0.7)
    assert (level.tally.form, level.tally.score) == (after, 500)
    assert level.point_query(hero.position - (0, 23)) == [hero]


@pytest.mark.parametrize(("kind", "points"), [(Drip, 100), (Moth, 200)])
async def test_a_stomp_ends_a_foe_and_bounces(play, kind, points):
    level, hero = await begin(play)
    foe = put(level, kind(), 130)
    await drop_on(hero, foe)
    assert (foe.alive, level.tally.score) == (False, points)
    assert hero.velocity.y < -100


async def test_a_burr_takes_a_form_away_every_two_seconds_and_then_the_life(play):
    level, hero = await begin(play, Form.BLAZE)
    await drop_on(hero, burr := put(level, Burr(), 130))
    for form in (Form.TAPER, Form.STUB):
        await trio.sleep(1.8)
        assert level.tally.form is form
        await trio.sleep(0.2)
    assert burr.alive
    assert await play.ended is Outcome.SNUFFED


async def test_a_drip_that_walks_into_a_stub_puts_it_out(play):
    level, hero = await begin(play)
    put(level, Drip(), 100)
    await play.wait(hero.snuffed, within=1)
    assert await play.ended is Outcome.SNUFFED


async def test_a_foe_turns_at_the_waters_edge(play):
    level, _ = await begin(play, at=(760, 224))
    drip = put(level, Drip(), 862, 218)
    await trio.sleep(2)
    assert (drip.heading, drip.y) == (1, approx(218, abs=0.01))


async def test_a_snail_leaves_a_shell_that_bowls_breaks_a_crate_and_comes_back(play):
    level, hero = await begin(play, Form.TAPER)
    await drop_on(hero, put(level, Snail(), 60))
    hero.position = 20, GROUND
    await trio.sleep(0.6)
    (shell,) = found(level, Shell)
    assert shell.velocity.x == 0
    others = put(level, Burr(), 120), put(level, Burr(), 145), put(level, Crate(), 180, GROUND - 8)
    await play.hold("right", 0.45)
    await trio.sleep(0.6)
    assert [node.alive for node in others] == [False] * 3
    assert (level.tally.score, shell.velocity.x) == (100 + 200 + 400 + 50, -230)
    await play.until(lambda: level.tally.form is Form.STUB, within=1)


async def test_a_stomp_stops_a_sliding_shell(play):
    level, hero = await begin(play, at=(20, GROUND))
    shell = level.add(Shell((40, GROUND - 6)))
    await play.hold("right", 0.4)
    assert shell.velocity.x == 230
    hero.position, hero.velocity = (shell.x + 8, shell.y - 9), (0, 200)
    await trio.sleep(0.1)
    assert (shell.alive, shell.velocity.x, hero.controls.alive) == (True, 0, True)


@pytest.mark.parametrize(
    ("form", "wall", "burns"), [(Form.BLAZE, False, True), (Form.BLAZE, True, False), (Form.TAPER, False, False)]
)
async def test_only_a_blaze_breathes_fire_and_not_through_walls(play, form, wall, burns):
    level, hero = await begin(play, form)
    burr = put(level, Burr(), 130)
    for y in (GROUND - 8, GROUND - 24) * wall:
        put(level, Crate(), 105, y)
    await play.hold("fire", 1.7)
    assert (burr.alive, hero.fire.count) == (not burns, 0)


async def test_foes_sleep_until_they_are_nearly_in_the_picture(play):
    level, _ = await begin(play)
    places = {foe: foe.x for foe in found(level, Foe) if foe.x > 500}
    await trio.sleep(1)
    assert places
    assert places == {foe: foe.x for foe in places}


async def test_water_puts_out_even_a_blaze(play):
    await begin(play, Form.BLAZE, at=(824, 200))
    assert await play.wait(play.ended, within=4) is Outcome.SNUFFED


async def test_a_sign_names_the_players_own_button(play):
    level, _ = await begin(play, at=(20, GROUND))
    await play.hold("right", 1)
    label = level.hud.advice
    assert (label.text, label.opacity) == ("[action=jump] jumps. Hold it to go higher", 1)
    wide = label.size.x
    play.input.bind("jump", ["j", "pad.y"])
    assert label.size.x < wide  # than with the cap of the space bar


async def test_the_lamp_is_lit_in_passing(play):
    level, _ = await begin(play, at=(119 * 16, 208))
    await play.hold("right", 0.7)
    assert (found(level, Lamp)[0].sprite.frame, level.tally.checkpoint) == (1, (121.5 * 16, 208))


async def test_the_beacon_takes_over_and_turns_the_seconds_left_into_points(play):
    level, hero = await begin(play, at=(250 * 16, 224))
    play.press("right")
    await play.until(lambda: not hero.controls.alive, within=1)
    seconds = level.seconds_left
    assert await play.ended is Outcome.WON
    assert (level.tally.score, level.seconds_left) == (10 * seconds, 0)
