"""The game's description, and the place where the engine's parts are put together for a run."""

import inspect
import sys
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any

import reactor
from nodes.bodies.rewind import rewind, take_snapshot
from nodes.bodies.system import PhysicsSystem
from nodes.core.affine import Point
from nodes.core.asset import callers_folder
from nodes.core.colors import RGBA, Color
from nodes.core.context import GameContext
from nodes.core.resources import FirstSettings
from nodes.core.scene import Scene, SceneSnapshot
from nodes.core.scene_stack import SceneStack
from nodes.core.services import Services
from nodes.drawing.game_renderer import GameRenderer
from nodes.picking.sightings import look_at
from reactor import GlCanvas, Option, Runtime, Script, signature_of
from render import Effect

GameScript = Callable[["Game"], Awaitable[object]]

LARGEST_SIDE = 8_192
UNTITLED = "Reactor"


class Game(GameContext):
    """`main` is a scene class, or an `async def main(game)` that plays scenes. The game ends when that does.

    `actions` names the keys of each action. `autopilot` is an `async def` that plays through `game.input`, and
    brings the option `--autopilot`. Assets are looked for in `folder`: by default, that of the calling file.
    With `integer_scaling` the window shows the picture at whole multiples of `size` only, for pixel art.
    Saves are kept under `save_name`: by default, the title. `inspector` is the key that opens the inspector, unless an
    action has that key. With None there is none.
    """

    def __init__(
        self,
        main: type[Scene] | GameScript,
        *,
        size: tuple[int, int] = (800, 600),
        title: str = UNTITLED,
        background: Color = (0, 0, 0),
        actions: Mapping[str, str | Iterable[str]] = MappingProxyType({}),
        options: Sequence[Option] = (),
        autopilot: GameScript | None = None,
        tick_rate: int = 60,
        fullscreen: bool = False,
        integer_scaling: bool = False,
        save_name: str | None = None,
        inspector: str | None = "f12",
        folder: reactor.AssetPath | None = None,
    ) -> None:
        if not (isinstance(main, type) and issubclass(main, Scene)) and not inspect.iscoroutinefunction(main):
            raise TypeError(f"Game takes a scene class (Level, not Level()) or an `async def main(game)`, not {main!r}")
        try:
            signature_of(main).bind(*(() if isinstance(main, type) else (self,)))
        except TypeError as error:
            advice = "to give a scene arguments, play it from an `async def main(game)`"
            raise TypeError(f"Game cannot call {getattr(main, '__name__', main)} ({error}): {advice}") from None
        width, height = reactor.pair(size, "size")
        if not all(side.is_integer() and 1 <= side <= LARGEST_SIDE for side in (width, height)):
            raise ValueError(f"size must be two whole numbers from 1 to {LARGEST_SIDE:,}, not {size}")
        if not isinstance(tick_rate, int) or not 1 <= tick_rate <= 10_000:
            raise ValueError(f"tick_rate must be a whole number from 1 to 10,000, not {tick_rate!r}")
        self.description = reactor.Description(
            title,
            (int(width), int(height)),
            callers_folder() if folder is None else Path(folder).resolve(),
            reactor.checked_actions(actions),
            tuple(options),
            tick_rate,
            autopilot is not None,
            fullscreen=bool(fullscreen),
            integer_scaling=bool(integer_scaling),
            save_name=save_name or (None if title == UNTITLED else title),
        )
        self._inspector_key = None if inspector is None else reactor.control_name(inspector)
        if self._inspector_key not in (None, *reactor.KEYS):
            raise ValueError(f'inspector is a key of the keyboard, such as "f12", or None: not {inspector!r}')
        self.background = background
        self._main = main
        self._autopilot = autopilot
        self.effects = ()

    # Running it

    def run(self, argv: Sequence[str] | None = None) -> None:
        """Run it as `python -m reactor` would, with the program's own arguments. A failure exits with its status."""
        if status := reactor.main(argv, self):
            sys.exit(status)

    def simulate(self, **settings: Any) -> reactor.Result:
        """Run it headless, for a test: `game.simulate(seconds=10, seed=1)`. It takes the command line's options.

        The game's exceptions are raised here, and so is a replay's drift.
        """
        result = reactor.run(self, reactor.Settings(headless=True, **settings))
        if result.signal is not None:
            raise KeyboardInterrupt
        if result.drift is not None:
            raise reactor.RecordingError(result.drift)
        return result

    def _save_physics(self, scene: Scene) -> SceneSnapshot:
        return take_snapshot(scene)

    def _restore_physics(self, scene: Scene, saved: SceneSnapshot) -> None:
        rewind(scene, saved)

    # For the runtime: `reactor.Playable`

    def _prepare(self, runtime: Runtime) -> None:
        self._first_looks: tuple[RGBA, tuple[Effect, ...]] = self._background, tuple(self.effects)
        self._first_settings = FirstSettings()
        self._runtime = runtime
        self._services = Services(self)
        for service in (PhysicsSystem, GameRenderer):  # the others wait for their first use
            self.services[service]
        if (window := runtime.window) is not None and not getattr(sys, "frozen", False):  # a packed game has none
            is_taken = any(self._inspector_key in controls for controls in self.description.actions.values())
            window.set_hotkey(None if is_taken else self._inspector_key, self._toggle_inspector)
            if window.companion is not None:
                window.companion.follow(runtime)

    def _toggle_inspector(self) -> None:
        from nodes.inspector.door import toggle

        toggle(self)

    def _begin(self, runtime: Runtime) -> None:
        self._prepare(runtime)
        Script(runtime.owner, self._play_main, name=self._main)
        if runtime.settings.autopilot and self._autopilot is not None:
            Script(runtime.owner, self._autopilot, self)

    async def _play_main(self) -> None:
        main = self._main
        self.runtime.quit(await (self.play(main()) if isinstance(main, type) else main(self)))

    def _draw(self, canvas: GlCanvas) -> None:
        for listener in self.services[SceneStack].listeners:
            listener.before_drawing()
        self.services[GameRenderer].draw(canvas, self.scenes, self._background, self.time)

    def _look_at(self, point: Point, world: Point | None) -> tuple[Point, tuple[reactor.Sighting, ...]]:
        return look_at(self, point, world)

    def _state(self) -> bytes:
        return self.services[SceneStack].state()

    def _swap(self, changes: Sequence[reactor.Change], exact: bool) -> bool:
        from nodes.reloading import swap

        return swap(self, changes, exact)

    def _end(self) -> None:
        try:
            self.services[SceneStack].destroy_all()
        finally:
            self.services[GameRenderer].release()
            self._background, self.effects = self._first_looks  # so that the next run starts as this one did
            self._first_settings.put_back()
