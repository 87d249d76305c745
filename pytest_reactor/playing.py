"""The `play` fixture."""

import math
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar, cast, overload

import trio

from nodes import Game, Node, Scene
from nodes.agents.controls import BotControls
from nodes.core import lifecycle
from nodes.core.checks import positive
from nodes.core.scene_stack import SceneStack
from nodes.ui import Dialog
from nodes.ui.dialogs import DialogScene
from pytest_reactor.clock_hold import ClockHold
from pytest_reactor.failures import StillWaiting
from pytest_reactor.screenshots import TOLERANCE, Screenshots
from pytest_reactor.selection import require_named
from reactor import (
    Completion,
    Input,
    Pair,
    ReactorError,
    Runtime,
    Script,
    Vector,
    introspection,
    waiting_for,
)

T = TypeVar("T")
S = TypeVar("S", bound=Scene)
Shown = TypeVar("Shown", bound=Scene | Dialog)


class _Ending(Completion[Any]):
    def _label(self) -> str:
        return "the end of what is being played"


class Play(BotControls):
    """Plays a scene or a whole game. The test runs beside it in game time, and no pause reaches the test."""

    def __init__(self, game: Game, screenshots: Screenshots) -> None:
        self.game = game
        self.ended: Completion[Any] = _Ending()
        """Await it for what the scene passed to `finish`, or what the game's `main` returned."""
        self._screenshots = screenshots
        self._ended_at: float | None = None

    @overload
    async def __call__(self, scene: S, /, *, autopilot: bool = False) -> S: ...
    @overload
    async def __call__(self, /, *, autopilot: bool = False) -> Game: ...
    async def __call__(self, scene: Scene | None = None, /, *, autopilot: bool = False) -> Scene | Game:
        """Start a scene, or else the whole game, and return it once its scripts are all waiting."""
        game = self.game
        if scene is not None and not isinstance(scene, Scene):
            advice = "To choose the game, use @pytest.mark.game(game)" if isinstance(scene, Game) else "Call the class"
            raise TypeError(f"play takes a scene, as in `await play(Level())`, or nothing, not {scene!r}. {advice}.")
        if scene is None:
            require_named(game)
        if autopilot and not game.description.has_autopilot:
            raise ReactorError(f'"{game.title}" has no autopilot: give it one with Game(autopilot=...)')
        if self._clock_hold.begun:
            self.ended, self._ended_at = _Ending(), None
        self._clock_hold.begun = True
        if scene is None:
            self._runtime.adapter.start()
        else:
            Script(self._runtime.owner, self._play_scene, scene, self.ended, name=type(scene))
        if autopilot:
            self._runtime.adapter.start_autopilot()
        await self.settle()
        return game if scene is None else scene

    @property
    def input(self) -> Input:
        return self.game.input

    @property
    def scene(self) -> Any:
        """The scene in front."""
        if not self.game.scenes:
            raise LookupError(f"there is no scene. {self._situation()}")
        return self.game.scenes[-1]

    # Acting

    async def swipe(
        self,
        start: Node | str | Pair,
        end: Node | str | Pair,
        *,
        seconds: float = 0.25,
        finger: int = 0,
        hold: bool = False,
    ) -> None:
        """Put a finger down, move it evenly on each tick, lift it unless `hold` is set, and let the game hear that."""
        here, there, began = Vector(*self._point_of(start)), Vector(*self._point_of(end)), self.game.time
        length, share = positive(seconds, "seconds"), 0.0
        self.input.touch.press(here, finger=finger)
        while share < 1:
            await self.game.tick
            share = min(1, round((self.game.time - began) / length, 9))
            self.input.touch.move(here.lerp(there, share), finger=finger)
        if not hold:
            self.lift(finger=finger)
        await self.settle()

    async def hold(self, name: str, seconds: float) -> None:
        """Press, wait, release, and let the game hear that."""
        self.press(name)
        try:
            await trio.sleep(seconds)
        finally:
            self.release(name)
        await self.settle()

    # Waiting

    async def settle(self) -> None:
        """Let all that is due at this instant happen, input included. No game time passes."""
        await self._clock_hold.settled

    async def wait(self, source: Awaitable[T], *, within: float) -> T:
        """Await a signal, a tween or a coroutine, and fail unless it comes within so many seconds."""
        wanted = introspection.describe(source)
        with self._deadline(within), waiting_for(wanted):
            return await source
        raise self._late(wanted, within)

    async def until(self, condition: Callable[[], T], *, within: float = math.inf) -> T:
        """Return the first true value of `condition()`, which is asked at this instant and then after each tick."""
        if not callable(condition):
            raise TypeError(f"until takes a function, as in `until(lambda: ball.y > 100)`, not {condition!r}")
        wanted = "the condition to come true"
        with self._deadline(within), waiting_for(wanted):
            await self.settle()
            while not (value := condition()):
                await self.game.tick
                await self.settle()
            return value
        raise self._late(wanted, within)

    async def reach(self, kind: type[Shown], *, within: float = math.inf) -> Shown:
        """Wait until the scene or the dialog in front is a `kind`, and return it."""
        if not (isinstance(cast(object, kind), type) and issubclass(kind, Scene | Dialog)):
            raise TypeError(f"reach takes a scene's class or a dialog's, as in `reach(Level)`, not {kind!r}")

        def in_front() -> list[Shown]:
            scene = self.scene if self.game.scenes else None
            shown = (scene, scene.dialog) if isinstance(scene, DialogScene) else (scene,)
            return [each for each in shown if isinstance(each, kind)]

        wanted = f"the scene {kind.__name__}"
        with self._deadline(within), waiting_for(wanted):
            return (await self.until(in_front))[0]
        raise self._late(wanted, within)

    # Checking

    def looks_like(
        self,
        name: str,
        *,
        tolerance: int = TOLERANCE,
        stray: int = 0,
        region: tuple[int, int, int, int] | None = None,
    ) -> None:
        """Fail unless the picture, or its `region` (x, y, width, height), is like screenshots/NAME.png.

        Each channel may be off by `tolerance` out of 255, and `stray` pixels by more.
        """
        picture = self.game.screenshot()
        if region is not None:
            (x, y, width, height), size = region, self.game.size
            if not (0 <= x < x + width <= size[0] and 0 <= y < y + height <= size[1]):
                raise ValueError(f"the region {region} (x, y, width, height) is not within the picture's {size}")
            picture = picture[y : y + height, x : x + width]
        self._screenshots.check(name, picture, tolerance, stray)

    def _begin(self, runtime: Runtime, test: Script) -> None:
        self._runtime = runtime
        self._clock_hold = ClockHold(runtime.loop)
        self._own_scripts = (test, Script(runtime.owner, self._clock_hold.keep_trio_turning))
        runtime.instead_of_quitting = self._quit

    async def _play_scene(self, scene: Scene, ended: Completion[Any]) -> None:
        ended.complete(await self.game.play(scene))
        if ended is self.ended:
            self._ended_at = self.game.time

    def _quit(self, value: object) -> None:
        """End the game's scripts, and with them its scenes, but not the test."""
        self._ended_at, loop = self.game.time, self._runtime.loop
        # As at the end of a real run, the scenes stay listed until the clean-up is over.
        for scene in self.game.services[SceneStack].scenes:
            lifecycle.stop(scene)
            loop.after_clean_up(partial(lifecycle.destroy, scene))
        for script in tuple(loop.scripts):
            if script.owner is self._runtime.owner and script not in self._own_scripts:
                script.cancel()
        loop.after_clean_up(partial(self.ended.complete, value))

    def _deadline(self, within: float) -> trio.CancelScope:
        if not within >= 0:
            raise ValueError(f"within is 0 or more seconds, not {within}")
        return trio.move_on_after(within + 1e-6)  # what comes exactly then is in time

    def _late(self, wanted: str, within: float) -> StillWaiting:
        error = StillWaiting(f"after {within:g} s of game time, still waiting for {wanted}")
        error.add_note(self._situation())
        return error

    def _situation(self) -> str:
        if not self._clock_hold.begun:
            return "Nothing has been started: begin with `await play()` or `await play(Level())`."
        if self._ended_at is not None:
            return f"What was being played ended at {self._ended_at:.3f} s."
        scenes = [scene.name + " (paused)" * scene.paused for scene in self.game.scenes]
        return f"Playing: {', '.join(scenes) or 'no scene'}."
