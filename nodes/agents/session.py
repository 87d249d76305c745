"""A run of a game that plain code steps."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from numbers import Integral
from typing import Any, Literal, Self, TypeVar, TypeVarTuple

from nodes.agents.abandoned import close_abandoned, close_with
from nodes.agents.controls import BotControls
from nodes.core.context import GameContext
from nodes.core.node import Node
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneListener
from nodes.core.starting import start_at_scene
from reactor import Input, Pair, Picture, RecordingError, Result, Runtime, Settings
from reactor.running.application import Application
from reactor.running.run import Run

T = TypeVar("T")
Args = TypeVarTuple("Args")
SceneMaker = Callable[[], Scene]


class Session(BotControls):
    """What `game.session` gives: a game that stands still until `step` is called. Close it, or use it in a `with`."""

    def __init__(self, game: GameContext, settings: Settings, scene: SceneMaker | None, looks: bool) -> None:
        if isinstance(scene, Scene) or not (scene is None or callable(scene)):
            raise TypeError(f"scene is a scene's class, or a function such as `lambda: Level(2)`, not {scene!r}")
        self._game, self._begin, self._looks = game, partial(_begin, game, scene), looks
        self._held: tuple[str, ...] = ()
        self._is_closed = False
        with ExitStack() as closing:
            # Nobody sees a pause without a window, and the program has garbage of its own, such as an old model.
            self._application = Application(game, settings, closing, collects_garbage=not settings.headless)
            close_abandoned()
            self._run_closing = closing.enter_context(ExitStack())
            self._start()
            self._closing = closing.pop_all()
        close_with(self, self._closing)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the game where it is, as if its time were up, and free all that it has."""
        self._is_closed = True
        self._closing.close()

    def reset(self, seed: int | None = None) -> None:
        """Start again as a new session would, with this seed or a random one. Images and sounds stay loaded."""
        self._require_open()
        self._run_closing.close()
        self._application.start_over(seed, self._run.runtime.assets)
        self._start()

    def step(self, ticks: int = 1) -> bool:
        """Let the game hear the input so far, play so many ticks, and return whether it goes on.

        An exception in the game is raised here, and so is a replay's drift.
        """
        if not isinstance(ticks, int | Integral):
            raise TypeError(f"ticks is a whole number, not {ticks!r}")
        if ticks < 0:
            raise ValueError(f"ticks is 0 or more, not {ticks}")
        self._require_open()
        if self._run.has_ended:
            return False
        if self._run.step_ticks(int(ticks), frames=self._looks):
            return True
        if (result := self._run.result) is not None and result.drift is not None:
            raise RecordingError(result.drift)
        return False

    def hold(self, *names: str) -> None:
        """Keep these actions or keys down, and release those of the last `hold` that are not among them."""
        presses = [self._switch(name) for name in names if name not in self._held]
        for name in self._held:
            if name not in names:
                self.release(name)
        for switch in presses:
            switch.press()
        self._held = names

    def call(self, function: Callable[[*Args], T], *args: *Args) -> T:
        """Call `function(*args)` as the game's own code, which can load files and play sounds."""
        return self._run.call(lambda: function(*args))

    def screenshot(self, scale: float | Literal["full"] = 1, *, size: Pair | None = None) -> Picture:
        """Draw the present instant, as height by width by RGBA bytes: at `scale`, or stretched to `size`."""
        if self.ended:
            raise RuntimeError(f"the game ended at {self.time:g} s: take pictures while `step` returns True")
        if not self._looks:
            self._run.catch_up_frame()
        return self._run.call(lambda: self._run.runtime.screenshot(scale, size))

    def digest(self) -> str:
        """A hash of the present state, or of the last if the game has ended."""
        result = self._run.result
        return self._run.call(self._run.runtime.digest) if result is None else result.digest

    @property
    def game(self) -> GameContext:
        """The game, which from now on shows this session's state, until another session of it is used."""
        self._run.runtime.adapter.activate()
        return self._game

    @property
    def scene(self) -> Any:
        """The scene in front, or the last that was, if there is none."""
        if (scene := self.game.services[_FrontScene].scene) is None:
            raise LookupError("the game has yet to play a scene")
        return scene

    @property
    def input(self) -> Input:
        """The game's input, with which a bot can also type, scroll and move sticks."""
        return self._run.runtime.input

    @property
    def seed(self) -> int:
        return self._run.runtime.seed

    @property
    def time(self) -> float:
        """Game time, in seconds."""
        return self._run.runtime.loop.now

    @property
    def ticks(self) -> int:
        """How many ticks have been played."""
        return self._run.runtime.loop.ticks.count

    @property
    def ended(self) -> bool:
        """Whether the game has finished, run out of `seconds`, failed or been closed."""
        return self._run.has_ended

    @property
    def result(self) -> Result | None:
        """How the game ended, as `simulate` gives it. It is None until then."""
        return self._run.result

    def _point_of(self, where: Node | str | Pair) -> Pair:
        return self.call(super()._point_of, where)

    def _require_open(self) -> None:
        if self._is_closed:
            raise RuntimeError("this session has been closed: use it inside its `with` block")

    def _start(self) -> None:
        self._held = ()
        self._run = Run(self._game, self._application, begin=self._begin)
        self._run_closing.callback(self._run.close)
        self._run.step()


def _begin(game: GameContext, make_scene: SceneMaker | None, runtime: Runtime) -> None:
    game.services[_FrontScene]
    if make_scene is None:
        runtime.adapter.start()
    else:
        start_at_scene(runtime, make_scene)


class _FrontScene(SceneListener):
    """Remembers the scene in front, so that it can still be read between scenes and after the game's end."""

    def __init__(self, game: GameContext) -> None:
        self.scene: Scene | None = None
        self._game = game

    def scenes_changed(self) -> None:
        if not self._game.runtime.loop.stopped and (scenes := self._game.scenes):
            self.scene = scenes[-1]
