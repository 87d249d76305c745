"""The game's description, and the place where the engine's parts are put together for a run."""

import inspect
import os
import pkgutil
import sys
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeVar, overload

import reactor
from nodes.agents.session import SceneMaker, Session
from nodes.bodies.rewind import rewind, take_snapshot
from nodes.bodies.system import PhysicsSystem
from nodes.core.affine import Point
from nodes.core.asset import callers_folder, callers_frame
from nodes.core.colors import Color
from nodes.core.context import GameContext, GameLooks
from nodes.core.fonts import FontFile, FontSource, as_sources
from nodes.core.languages import markup_problem
from nodes.core.registry import add_entry, main_entries
from nodes.core.resources import ResourceChanges
from nodes.core.scene import Scene, SceneSnapshot
from nodes.core.scene_stack import SceneStack
from nodes.core.services import Services
from nodes.drawing.game_renderer import GameRenderer
from nodes.picking.sightings import look_at
from reactor import GlCanvas, Option, Runtime, Script, signature_of
from reactor.cli.never_run import note_game_made
from render import Image

if TYPE_CHECKING:
    from concurrent.futures import Executor

    import PIL.Image

    from nodes.notebook import Film

T = TypeVar("T")
GameScript = Callable[["Game"], Awaitable[object]]

UNTITLED = "Reactor"


class Game(GameContext):
    """`main` is a scene class, or an `async def main(game)` that plays scenes. The game ends when that does.

    `actions` names the keys of each action. `autopilot` is an `async def` that plays through `game.input`, and
    brings the option `--autopilot`. Assets are looked for in `folder`: by default, that of the calling file.
    `icon` is an image file for the window, and `gamepad_mappings` a file in the format of SDL's GameControllerDB.
    With `integer_scaling` the window shows the picture at whole multiples of `size` only, for pixel art.
    Saves are kept under `save_name`: by default, the title. `inspector` is the key that opens the inspector, unless an
    action has that key. None turns it off.
    `translations` names `.po` files, tables or folders of them, `source_language` is that of the texts in the code, and
    `language_fonts` gives the fonts of each language that needs its own.
    """

    def __init__(
        self,
        main: type[Scene] | GameScript,
        *,
        size: tuple[int, int] = (800, 600),
        title: str = UNTITLED,
        icon: reactor.AssetPath | None = None,
        background: Color = (0, 0, 0),
        actions: Mapping[str, str | Iterable[str]] = MappingProxyType({}),
        gamepad_mappings: reactor.AssetPath | None = None,
        options: Sequence[Option] = (),
        autopilot: GameScript | None = None,
        tick_rate: int = 60,
        fullscreen: bool = False,
        integer_scaling: bool = False,
        save_name: str | None = None,
        inspector: str | None = "f12",
        folder: reactor.AssetPath | None = None,
        translations: reactor.AssetPath | Iterable[reactor.AssetPath] = (),
        source_language: str = "en",
        language_fonts: Mapping[str, FontSource | Iterable[FontSource]] = MappingProxyType({}),
    ) -> None:
        if not (isinstance(main, type) and issubclass(main, Scene)) and not inspect.iscoroutinefunction(main):
            raise TypeError(f"Game takes a scene class (Level, not Level()) or an `async def main(game)`, not {main!r}")
        try:
            signature_of(main).bind(*(() if isinstance(main, type) else (self,)))
        except TypeError as error:
            advice = "to give a scene arguments, play it from an `async def main(game)`"
            raise TypeError(f"Game cannot call {getattr(main, '__name__', main)} ({error}): {advice}") from None
        if not isinstance(tick_rate, int) or not 1 <= tick_rate <= 10_000:
            raise ValueError(f"tick_rate must be a whole number from 1 to 10,000, not {tick_rate!r}")
        for name, file in (("icon", icon), ("gamepad_mappings", gamepad_mappings)):
            if not isinstance(file, str | os.PathLike | None):
                raise TypeError(f"{name} is the name of a file, not {file!r}")
        fonts = {tag: tuple(map(FontFile, as_sources(each))) for tag, each in language_fonts.items()}
        self.description = reactor.Description(
            title,
            reactor.checked_size(size, "size"),
            callers_folder() if folder is None else Path(folder).resolve(),
            reactor.checked_actions(actions),
            tuple(options),
            tick_rate,
            autopilot is not None,
            partial(_Adapter, self),
            fullscreen=bool(fullscreen),
            integer_scaling=bool(integer_scaling),
            save_name=save_name or (None if title == UNTITLED else title),
            languages=reactor.checked_languages(translations, source_language, fonts, markup_problem),
            icon=icon,
            gamepad_mappings=gamepad_mappings,
        )
        self._inspector_key = None if inspector is None else reactor.control_name(inspector)
        if self._inspector_key not in (None, *reactor.KEYS):
            raise ValueError(f'inspector is a key of the keyboard, such as "f12", or None: not {inspector!r}')
        self._looks = self._declared_looks = GameLooks()
        self.background = background
        note_game_made(caller := callers_frame())
        self._module: str = "__main__" if caller is None else caller.f_globals.get("__name__", "__main__")
        self._main = main
        self._autopilot = autopilot

    def run(self, argv: Sequence[str] | None = None) -> None:
        """Run the game as `python -m reactor` would, with the program's arguments. A failure exits with its status.

        In a notebook there are no such arguments, and a failure is only printed.
        """
        if "ipykernel" in sys.modules:
            reactor.main(argv or [], self)
        elif status := reactor.main(argv, self):
            sys.exit(status)

    def simulate(self, **settings: Any) -> reactor.Result:
        """Run the game headless, for a test: `game.simulate(seconds=10, seed=1)`. It takes the command line's options.

        The game's exceptions are raised here, and so is a replay's drift.
        """
        result = reactor.run(self, reactor.Settings(headless=True, **settings))
        if result.signal is not None:
            raise KeyboardInterrupt
        if result.drift is not None:
            raise reactor.RecordingError(result.drift)
        return result

    def session(self, *, scene: SceneMaker | None = None, looks: bool = True, **settings: Any) -> Session:
        """Start the game for plain code to step: `with game.session(seed=1) as run:`. It takes `simulate`'s options.

        `scene` is a scene's class, or a function that makes a scene, to play in place of `main`. Without `looks`
        there is a frame only before a screenshot.
        """
        return Session(self, reactor.Settings(**{"headless": True, **settings}), scene, looks)

    def picture(self, seconds: float = 0, *, scale: float = 1, **settings: Any) -> "PIL.Image.Image":
        """Play headless for so many seconds, and return the picture, which a notebook shows. See `session`."""
        from nodes.notebook import take_picture

        with self.session(**settings) as run:
            return take_picture(run, seconds, scale)

    def film(self, seconds: float = 5, *, scale: float = 1, **settings: Any) -> "Film":
        """Play headless for so many seconds, and return a film of that, which a notebook shows. See `session`."""
        from nodes.notebook import take_film

        with self.session(**settings) as run:
            return take_film(run, seconds, scale)

    @overload
    def play_seeds(
        self, seeds: Iterable[int], *, executor: "Executor | None" = None, **settings: Any
    ) -> list[reactor.Result]: ...
    @overload
    def play_seeds(
        self, seeds: Iterable[int], bot: Callable[[Session], T], *, executor: "Executor | None" = None, **settings: Any
    ) -> list[T]: ...
    def play_seeds(
        self,
        seeds: Iterable[int],
        bot: Callable[[Session], object] | None = None,
        *,
        executor: "Executor | None" = None,
        **settings: Any,
    ) -> list[Any]:
        """Open a `session` for each seed, on all cores or on `executor`, and list what `bot(run)` returns for each.

        With no bot, each run plays to its end and gives its `Result`.
        """
        from nodes.agents.seeds import play_seeds

        return play_seeds(partial(self.session, **settings), seeds, bot, executor)

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """A game that a module has is pickled by name, since its code may use that very object. No run is pickled."""
        module = sys.modules.get(self._module) if self._module != "__main__" else None
        for name, value in vars(module).items() if module else ():
            if value is self:
                return pkgutil.resolve_name, (f"{self._module}:{name}",)
        return super().__reduce_ex__(protocol)

    def __getstate__(self) -> tuple[dict[str, Any], object]:
        return vars(self) | {"_runtime": None, "_services": None, "_looks": self._declared_looks}, main_entries()

    def __setstate__(self, state: tuple[dict[str, Any], Any]) -> None:
        vars(self).update(state[0])
        for entry in state[1]:
            add_entry(*entry)

    def _picture_behind_overlay(self) -> Image:
        return self.services[GameRenderer].picture_behind_overlay()

    def _save_physics(self, scene: Scene) -> SceneSnapshot:
        return take_snapshot(scene)

    def _restore_physics(self, scene: Scene, saved: SceneSnapshot) -> None:
        rewind(scene, saved)


class _Adapter:
    """The `reactor.GameAdapter` of one run of a `Game`."""

    def __init__(self, game: Game, runtime: Runtime) -> None:
        self._game, self._runtime = game, runtime
        self._services = Services[GameContext](game)
        self._looks = GameLooks(game._declared_looks.background, list(game._declared_looks.effects))

    def activate(self) -> None:
        self._game._runtime, self._game._services, self._game._looks = self._runtime, self._services, self._looks

    def prepare(self) -> None:
        self._resource_changes = ResourceChanges(self._runtime)
        wording = self._runtime.translator.wording  # now, so that a bad translation or font shows at once
        for font in (*wording.fonts, *wording.other_fonts):
            font.load()
        description = self._game.description
        for kind, file in (("icon", description.icon), ("gamepad mappings", description.gamepad_mappings)):
            if file is not None:  # only a window reads these, but a headless test should notice a wrong name
                self._runtime.assets.find(file, kind)
        for service in (PhysicsSystem, GameRenderer):  # they have to hear of every scene; the others wait for a use
            self._services[service]
        if self._runtime.application.keeps_bookmarks:
            from nodes.bookmarks import SceneBookmarks

            self._services[SceneBookmarks]
        if not getattr(sys, "frozen", False):  # a packed game has no inspector
            window = self._runtime.window
            key, actions = self._game._inspector_key, description.actions
            window.set_hotkey(None if any(key in keys for keys in actions.values()) else key, self.toggle_inspector)
            if window.overlay is not None:
                window.overlay.follow(self._runtime)

    def toggle_inspector(self) -> None:
        from nodes.inspector.hotkey import toggle

        toggle(self._game)

    def start(self) -> None:
        Script(self._runtime.owner, self._play_main, name=self._game._main)

    def start_autopilot(self) -> None:
        if (autopilot := self._game._autopilot) is not None:
            self._runtime.autopilot = Script(self._runtime.owner, autopilot, self._game)

    async def _play_main(self) -> None:
        game, main = self._game, self._game._main
        self._runtime.quit(await (game.play(main()) if isinstance(main, type) else main(game)))

    def draw(self, canvas: GlCanvas) -> None:
        for listener in self._services[SceneStack].listeners:
            listener.before_drawing()
        self._services[GameRenderer].draw(canvas)

    def release_graphics(self) -> None:
        self._services[GameRenderer].release_graphics()

    def look_at(self, point: Point, world: Point | None) -> tuple[Point, tuple[reactor.Sighting, ...]]:
        return look_at(self._game, point, world)

    def state(self) -> bytes:
        return self._services[SceneStack].state()

    def swap(self, changes: Sequence[reactor.Change], exact: bool) -> bool:
        from nodes.reloading import swap

        return swap(self._game, changes, exact)

    def end(self) -> None:
        try:
            self._services[SceneStack].destroy_all()
        finally:
            self._services[GameRenderer].release()
            self._game._looks = self._game._declared_looks
            self._resource_changes.undo()
