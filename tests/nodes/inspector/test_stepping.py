"""The inspector's hold on the loop and its edits, with a script of the test's in the place of the window."""

import pytest
import trio

from demos.flappy import game as flappy
from nodes import Body, Game, Node, Scene, SceneFileError, apply_scene, load_scene
from nodes.inspector.debugger import Debugger
from nodes.inspector.edits import Edits
from nodes.inspector.profiler import SCRIPTS
from nodes.scene_files.schema import schema_of
from physics import Circle, Motion
from reactor import Settings, Signal, run, script
from tests.kit import in_game
from tests.nodes.scene_files.kit import write


def inspected(game, steps, monkeypatch, **settings):
    """Run it headless and paused. Each time that it is held, the generator `steps(debugger)` goes on."""
    monkeypatch.setattr("nodes.inspector.debugger.HELD_FRAME", 0)
    debugger = Debugger()
    maker = steps(debugger)

    def begin(runtime):
        runtime.adapter.start()
        runtime.idle = lambda: next(maker, True) and debugger.pause_or_resume()
        debugger.attach(game)
        if not runtime.restarted:
            debugger.pause_or_resume()

    try:
        return run(game, Settings(headless=True, seed=1, **settings), begin)
    finally:
        debugger.detach()


class Alley(Scene):
    rang = Signal[int]()

    def __init__(self) -> None:
        super().__init__()
        self.ball = self.add(Body(Circle(1), name="Ball", velocity=(100, 0)))
        self.add(Body(Circle(1), name="Pin", position=(52.5, 0), motion=Motion.STATIC))
        self.ticks = 0

    @script
    async def count(self) -> None:
        async for _ in self.game.tick:
            self.ticks += 1

    @script
    async def ring(self) -> None:
        await trio.sleep(0.123)
        self.rang.emit(7)
        await self.ball.collision_entered


def test_a_step_is_one_frame_or_goes_to_the_very_instant_of_the_next_event(monkeypatch):
    game, seen = Game(Alley), []

    def steps(debugger):
        for step in debugger.step_frame, debugger.step_frame, debugger.step_event, debugger.step_event:
            yield  # and nothing happens
            yield step()
            seen.append((game.time, game.scenes[0].ticks, debugger.stopped_by))
        seen.append([(entry.name, entry.value, entry.heard_by) for entry in debugger.log.entries][:2])
        yield debugger.step_frame()
        seen.append(game.time)

    inspected(game, steps, monkeypatch, seconds=1)
    assert seen == [
        (pytest.approx(1 / 60), 1, ""),
        (pytest.approx(2 / 60), 2, ""),
        (pytest.approx(0.123), 7, "A timer woke Alley.ring"),
        (pytest.approx(0.505), 30, "Ball.collision_entered woke Alley.ring"),
        [("Alley.rang", "7", 0), ("Ball.collision_entered", "Pin at (51.5, 0)", 1)],
        pytest.approx(31 / 60),
    ]


def test_stepping_through_flappy_does_not_change_it_and_leaves_nothing_behind(monkeypatch):
    methods, events = (Signal.emit, Signal._announce), []

    def steps(debugger):
        while True:
            yield debugger.step_event()
            events.append(debugger.stopped_by)
            yield debugger.step_frame()

    plain = flappy.simulate(seconds=6, seed=1, autopilot=True)
    assert inspected(flappy, steps, monkeypatch, seconds=6, autopilot=True).digest == plain.digest
    assert "Bird.trigger_entered woke Round.keep_score, Sparkle.open" in events
    assert (Signal.emit, Signal._announce) == methods


def test_a_replay_jumps_both_ways_to_the_states_that_it_had_and_waits_at_its_end(monkeypatch, tmp_path):
    recorded = flappy.simulate(seconds=4, seed=1, autopilot=True, record=tmp_path / "a.jsonl")
    seen = {}

    def steps(debugger):
        for time in 3.21, 1.5:
            yield debugger.jump(time)
            seen[flappy.time] = flappy.digest()
        yield debugger.pause_or_resume()
        yield debugger.step_frame()
        assert (flappy.time, debugger.stopped_by[:23]) == (pytest.approx(4, abs=1e-5), "The recording ends here")

    result = inspected(flappy, steps, monkeypatch, replay=tmp_path / "a.jsonl")
    assert (result.digest, result.drift) == (recorded.digest, None)
    assert seen == {time: flappy.simulate(seconds=time, seed=1, autopilot=True).digest for time in (3.21, 1.5)}


def test_a_frames_time_is_put_down_to_the_script_that_spent_it(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("nodes.inspector.profiler.perf_counter", lambda: clock[0])

    class Slow(Scene):
        @script
        async def think(self) -> None:
            async for _ in self.game.tick:
                clock[0] += 0.25

    def steps(debugger):
        yield debugger.step_frame()
        debugger.profiler.end_frame()
        assert debugger.profiler.frames[-1][SCRIPTS, "Slow.think"] == 0.25
        clock.append("checked")

    inspected(Game(Slow), steps, monkeypatch, seconds=0.1)
    assert "checked" in clock


def edit(edits, node, name, value):
    edits.change(node, schema_of(node).properties[name], value)


def edits_of(scene):
    edits = Edits()
    edits.attach(scene.game.runtime)
    return edits


@in_game
async def test_saving_edits_changes_only_those_values_of_the_nodes_own_file(scene, tmp_path):
    lamp = write(tmp_path, '[root]\ntype = "Node"\n[node.Bulb]\ntype = "Node"', "lamp.toml").read_text()
    text = """
        [root]
        type = "Node"

        # It falls.
        [node.Ball]
        type = "Body"
        shape = {type="Circle", radius=2}
        velocity = [0, 50]
        friction = 1  # rough

        [node.Lamp]
        instance = "lamp.toml"
    """
    file, edits = write(tmp_path, text), edits_of(scene)
    before, level = file.read_text(), scene.add(load_scene(file))
    await trio.sleep(1)
    edit(edits, level.find("Ball"), "friction", 0.25)
    edit(edits, bulb := level.find("Lamp/Bulb"), "name", "Flame")
    edit(edits, bulb, "z", 3)
    assert (edits.save(), edits.count) == ([file], 0)
    assert (
        file.read_text()
        == before.replace("1  # rough", "0.25  # rough") + '\n[node."Lamp/Bulb"]\nname = "Flame"\nz = 3\n'
    )
    assert ((tmp_path / "lamp.toml").read_text(), load_scene(file).find("Lamp/Flame").z) == (lamp, 3)


def test_edits_of_nodes_that_code_made_go_to_a_file_that_can_be_applied(tmp_path):
    async def main(game):
        game.spawn(game.play, alley := Alley())
        await game.tick
        edits = edits_of(alley)
        for node, name, value in (alley, "gravity", (0, 5)), (alley.ball, "motion", Motion.KINEMATIC):
            edit(edits, node, name, value)
            edits.save()
        again = apply_scene(Alley(), "alley.edits.toml")
        return again.gravity, again.ball.motion, again.ball.x

    assert Game(main, folder=tmp_path).simulate().value == ((0, 5), Motion.KINEMATIC, 0)


@in_game
async def test_edits_are_kept_while_their_file_is_broken(scene, tmp_path):
    edits, node = edits_of(scene), scene.add(load_scene(write(tmp_path, '[root]\ntype = "Node"'), Node))
    edit(edits, node, "z", 1)
    write(tmp_path, "[root")
    with pytest.raises(SceneFileError, match="not valid TOML"):
        edits.save()
    write(tmp_path, '[root]\ntype = "Node"')
    assert load_scene(edits.save()[0]).z == 1
