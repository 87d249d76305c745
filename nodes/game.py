"""The game: its description, its scenes, and what the runtime asks of it."""

import inspect
import itertools
import sys
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import trio

import reactor
from nodes.afresh import FirstSettings
from nodes.asset import callers_folder
from nodes.backstage import SilentAudio, acting_scene, working_for
from nodes.bodies.system import Physics
from nodes.character.pacing import Pacer
from nodes.colors import RGBA, Color, rgba
from nodes.drawing.choices import checked_effects
from nodes.drawing.studio import Studio
from nodes.facilities import Facilities
from nodes.particles.rounds import Rounds
from nodes.picking.picker import Picker
from nodes.picking.sightings import look_at
from nodes.tree import lifecycle
from nodes.tree.affine import Point
from nodes.tree.digest import state_of
from nodes.tree.node import Node
from nodes.tree.scene import Scene
from reactor import GlCanvas, Option, Runtime, Script, signature_of
from render import Effect

if TYPE_CHECKING:
    from nodes.ui.routing.interface import Interface

GameScript = Callable[["Game"], Awaitable[object]]

LARGEST_SIDE = 8_192
UNTITLED = "Reactor"


class Game(Facilities):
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
        self._studio = Studio(self.size)
        self._scenes: list[Scene] = []
        self._backstage: dict[Scene, None] = {}
        self._silent_audio: SilentAudio | None = None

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

    async def play(self, scene: Scene, *, backstage: bool = False) -> Any:
        """Run `scene` until it finishes, and return its result. Called from another scene, it pauses that one.

        `backstage`, it is neither drawn nor heard, is not among `scenes`, and pauses no other.
        """
        if not isinstance(scene, Scene):
            raise TypeError(f"play takes a scene, as in `await game.play(Level())`, not {scene!r}")
        if scene._scene_ is not None:
            raise RuntimeError(f"{scene!r} has been played already: make a new one")
        await trio.lowlevel.checkpoint_if_cancelled()
        caller = reactor.current_owner()
        try:
            if not scene._ending_:
                if backstage:
                    self._backstage[scene] = None
                with working_for(scene):
                    scene._begin_(self, caller._scene_ if isinstance(caller, Node) and not backstage else None)
            return await scene._over_
        finally:
            scene.destroy()
            if scene._scene_ is None:
                self._backstage.pop(scene, None)

    # What it has

    @property
    def size(self) -> tuple[int, int]:
        return self.description.size

    @property
    def background(self) -> Color:
        return self._background

    @background.setter
    def background(self, color: Color) -> None:
        self._background = rgba(color, "background")

    @property
    def effects(self) -> list[Effect]:
        """Post-processing of the whole picture, overlays included."""
        return self._studio.effects

    @effects.setter
    def effects(self, effects: Iterable[Effect]) -> None:
        self._studio.effects = checked_effects(effects)

    @property
    def scenes(self) -> list[Scene]:
        """Those that are being played, from the back of the picture to the front."""
        return [scene for scene in self._scenes if scene not in self._backstage]

    @property
    def audio(self) -> reactor.Audio:
        """The buses and the music."""
        if reactor.is_muted() or (self._backstage and acting_scene() in self._backstage):
            self._silent_audio = self._silent_audio or SilentAudio(self._running)
            return self._silent_audio
        return self._running.audio

    # For its scenes

    def _scene_began(self, scene: Scene) -> None:
        assert scene._world_ is not None
        scene._serial_ = next(self._serials)
        self._scenes.append(scene)
        if self._interface is not None:
            self._interface.disturb()
        self._physics.worlds.append(scene._world_)

    def _scene_ending(self, scene: Scene) -> None:
        """Take a scene off the list, unless the whole game is ending and any script's `finally` may look for it."""
        if not self._running.loop.stopped:
            self._history = self._running.digest()  # so that a game whose scenes are over still has a telling one
            if self.scenes == [scene]:
                self._running.keep_parting_picture()
            self._unlist(scene)

    def _unlist(self, scene: Scene) -> None:
        if scene in self._scenes:
            self._scenes.remove(scene)
            if self._interface is not None:
                self._interface.disturb()

    def _scene_ended(self, scene: Scene) -> None:
        assert scene._world_ is not None
        self._unlist(scene)
        self._backstage.pop(scene, None)
        self._physics.retire(scene._world_)
        self._studio.forget(scene)

    # For the runtime: `reactor.Playable`

    def _prepare(self, runtime: Runtime) -> None:
        self._first_looks: tuple[RGBA, tuple[Effect, ...]] = self._background, tuple(self.effects)
        self._first_settings = FirstSettings()
        self._runtime = runtime
        self._history = ""
        self._silent_audio = None
        self._physics = Physics(runtime.loop)
        self._pacer = Pacer(runtime.loop)
        self._picker = Picker(self)
        self._interface: Interface | None = None  # made by the first widget
        self._serials = itertools.count()
        self._rounds: Rounds = Rounds(runtime.loop)
        runtime.loop.lead_with(self._physics)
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
        self._running.quit(await (self.play(main()) if isinstance(main, type) else main(self)))

    def _draw(self, canvas: GlCanvas) -> None:
        if self._interface is not None:
            self._interface.lay_out()
        self._studio.draw(canvas, self.scenes, self._background, self.time)

    def _look_at(self, point: Point, world: Point | None) -> tuple[Point, tuple[reactor.Sighting, ...]]:
        return look_at(self, point, world)

    def _state(self) -> bytes:
        return self._history.encode() + b"".join(map(state_of, self._scenes))

    def _swap(self, changes: Sequence[reactor.Change], exact: bool) -> bool:
        from nodes.reloading import swap

        return swap(self, changes, exact)

    def _end(self) -> None:
        try:
            while self._scenes:
                lifecycle.destroy(scene := self._scenes[-1])
                self._unlist(scene)  # in case an error cut its destruction short
        finally:
            self._scenes.clear()
            self._studio.release()
            self._background, self.effects = self._first_looks  # so that the next run starts as this one did
            self._first_settings.put_back()
