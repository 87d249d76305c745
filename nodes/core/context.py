"""The game as its nodes and the engine's parts see it."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Literal, Never, TypeVar, TypeVarTuple

import reactor
from nodes.core.backstage import SilentAudio, acting_scene
from nodes.core.checks import refuse_keywords
from nodes.core.colors import RGBA, Color, rgba
from nodes.core.cutscenes import Cutscenes
from nodes.core.draw_options import checked_effects
from nodes.core.lifecycle import repace_exempt
from nodes.core.node import Node
from nodes.core.scene import Scene, SceneSnapshot
from nodes.core.scene_stack import SceneStack
from nodes.core.services import Services
from nodes.core.state import retranslate
from nodes.core.transition_player import TransitionPlayer
from nodes.core.transitions import Transition
from reactor import ExactRandom, Phase, Runtime, Script, Signal
from render import Effect, Image

T = TypeVar("T")
Args = TypeVarTuple("Args")

_NOT_RUNNING = "the game is not running: do this in a script, or in main(game)"


@dataclass
class GameLooks:
    """What a run may change of its game. Each run works on a copy, so that the next starts as the first did."""

    background: RGBA = (0, 0, 0, 1)
    effects: list[Effect] = field(default_factory=list)


class GameContext(ABC):
    """What `node.game` is typed as: a `Game`, without the means to make or run one."""

    description: reactor.Description
    _looks: GameLooks
    _runtime: Runtime | None = None
    _services: "Services[GameContext] | None" = None

    async def play(
        self,
        scene: Scene,
        *,
        carry: Node | Iterable[Node] = (),
        transition: Transition | None = None,
        backstage: bool = False,
    ) -> Any:
        """Run `scene` until it finishes, and return its result. Called from another scene, it pauses that one.

        The nodes of `carry` join the scene, and outlast it. By `transition`, it gives way to whatever follows it.
        With `backstage`, the scene is neither drawn nor heard, is not among `scenes`, and pauses no other.
        """
        return await self.services[SceneStack].play(scene, backstage, carry, transition)

    def transition(self, transition: Transition) -> reactor.RealTimer:
        """Keep the present picture of the scenes, and have it give way to what they show from now on. Await its end."""
        return self.services[TransitionPlayer].start(transition)

    def cutscene(self, *, skip: str | None, longest: float = 120) -> AbstractContextManager[None]:
        """A `with` block that the action `skip` fast-forwards to its end, or by `longest` game seconds at most."""
        return self.services[Cutscenes].block(skip, longest)

    async def unless_skipping(self, source: Awaitable[T]) -> T | None:
        """Wait for something, such as the key that ends a line of dialogue. During a skip, give None after a tick."""
        return await self.services[Cutscenes].unless_skipping(source)

    def quit(self) -> None:
        """End the game, once the scripts that are awake at this instant have had their turn."""
        self.runtime.quit()

    def request_close(self, *, at: float | None = None) -> None:
        """Act as if the player clicked the window's close button, now or `at` a game time."""
        self.runtime.window_input.request_close(at)

    def set_focus(self, focused: bool, *, at: float | None = None) -> None:
        """For bots: act as if the window lost the focus or got it back. The real window stays as it is."""
        self.runtime.window_input.set_focus(focused, at)

    def spawn(self, function: Callable[[*Args], Awaitable[object]], *args: *Args, **keywords: Never) -> Script:
        """Start a script that belongs to no scene, and is never paused. For keywords, use `functools.partial`."""
        refuse_keywords("spawn", function, keywords)
        return Script(self.runtime.owner, function, *args)

    async def compute(self, function: Callable[[*Args], T], *args: *Args, seconds: float, **keywords: Never) -> T:
        """Run `function(*args)` in a thread, and return its result after exactly `seconds` of the caller's time.

        If it takes longer the game waits for it. It must not touch nodes, or anything else that the game changes.
        """
        refuse_keywords("compute", function, keywords)
        return await self.runtime.compute(functools.partial(function, *args), seconds)

    def real_sleep(self, seconds: float) -> reactor.RealTimer:
        """Await it to wait for real seconds, whatever `speed` and the time scales are. It pauses with the caller."""
        return reactor.RealTimer(reactor.current_owner() or self.runtime.owner, seconds)

    def add_system(self, system: reactor.System) -> None:
        """Add a source of timed events to the loop."""
        self.runtime.loop.add_system(system, Phase.GAME)

    def remove_system(self, system: reactor.System) -> None:
        self.runtime.loop.remove_system(system)

    def screenshot(self, scale: float | Literal["full"] = 1, *, size: reactor.Pair | None = None) -> reactor.Picture:
        """Draw the present instant, as height by width by RGBA bytes.

        It is `scale` times the game's size. "full" is as many pixels as the window shows it with. With `size`,
        the whole picture is stretched to that width and height.
        """
        return self.runtime.screenshot(scale, size)

    def digest(self) -> str:
        """A hash of the present state: the time, the nodes, the bodies and the random generator."""
        return self.runtime.digest()

    @property
    def size(self) -> tuple[int, int]:
        return self.description.size

    @property
    def background(self) -> Color:
        return self._looks.background

    @background.setter
    def background(self, color: Color) -> None:
        self._looks.background = rgba(color, "background")

    @property
    def effects(self) -> list[Effect]:
        """Post-processing of the whole picture, overlays included."""
        return self._looks.effects

    @effects.setter
    def effects(self, effects: Iterable[Effect]) -> None:
        self._looks.effects = checked_effects(effects)

    @property
    def scenes(self) -> list[Scene]:
        """The scenes that are being played, from the back of the picture to the front."""
        stack = None if self._services is None else self._services[SceneStack]
        return [] if stack is None else stack.played

    @property
    def overlay(self) -> Scene:
        """A scene that outlasts all others, is in front of all but dialogs, and is not among `scenes`."""
        return self.services[SceneStack].overlay

    @property
    def skipping(self) -> bool:
        """Whether a cutscene is being skipped. Set it to skip those that are under way, or to stop skipping."""
        return self.runtime.skipping

    @skipping.setter
    def skipping(self, skipping: bool) -> None:
        self.services[Cutscenes].set_skipping(skipping)

    @property
    def audio(self) -> reactor.Audio:
        """The buses and the music."""
        backstage = self.services[SceneStack].backstage
        if reactor.is_muted() or (backstage and acting_scene() in backstage):
            return self.services[SilentAudio]
        return self.runtime.audio

    @property
    def title(self) -> str:
        """The window's title."""
        return self.runtime.window_settings.title

    @title.setter
    def title(self, title: str) -> None:
        self.runtime.window_settings.title = str(title)

    @property
    def fullscreen(self) -> bool:
        """Whether the window fills its screen. A headless run only remembers it."""
        return self.runtime.window_settings.fullscreen

    @fullscreen.setter
    def fullscreen(self, fullscreen: bool) -> None:
        self.runtime.window_settings.fullscreen = bool(fullscreen)

    @property
    def window_size(self) -> tuple[int, int] | None:
        """The size last asked for, in the screen's pixels, or None for the size with which the window opened."""
        return self.runtime.window_settings.size

    @window_size.setter
    def window_size(self, size: reactor.Pair | None) -> None:
        settings = self.runtime.window_settings
        settings.size = None if size is None else reactor.checked_size(size, "window_size")
        settings.size_requests += 1

    @property
    def window_sizes(self) -> list[tuple[int, int]]:
        """Sizes for a menu to offer, smallest first: multiples of `size` that fit on the player's desktop."""
        desktop = self.runtime.application.desktop_size
        return reactor.window_sizes(self.size, desktop, whole=self.description.integer_scaling)

    @property
    def vsync(self) -> bool:
        """Whether a frame waits for the screen's refresh. A headless run only remembers it."""
        return self.runtime.window_settings.vsync

    @vsync.setter
    def vsync(self, vsync: bool) -> None:
        self.runtime.window_settings.vsync = bool(vsync)

    @property
    def cursor(self) -> reactor.Cursor | reactor.AssetPath:
        """The mouse's cursor: the name of a standard one such as "arrow" or "hand", an image file, or a `Cursor`."""
        return self.runtime.window_settings.cursor

    @cursor.setter
    def cursor(self, cursor: reactor.Cursor | reactor.AssetPath) -> None:
        settings = self.runtime.window_settings
        settings.cursor, settings.loaded_cursor = cursor, reactor.load_cursor(cursor, self.runtime.assets)

    @property
    def headless(self) -> bool:
        """Whether the run has no window, as on a dedicated server. Keep it out of rules that have to replay."""
        return self.runtime.settings.headless

    @property
    def close_requested(self) -> Signal[None]:
        """The player wants to close the window. While anything listens the game stays open, until it calls `quit`.

        It wakes even a paused script, and skips one that is still answering the last request.
        """
        return self.runtime.window_input.close_requested

    @property
    def focused(self) -> bool:
        """Whether the window has the keyboard's focus. It is true at the start."""
        return self.runtime.window_input.focused

    @property
    def focus_lost(self) -> Signal[None]:
        """The player has turned to another window."""
        return self.runtime.window_input.focus_lost

    @property
    def focus_gained(self) -> Signal[None]:
        """The player has come back to the window."""
        return self.runtime.window_input.focus_gained

    @property
    def time(self) -> float:
        """Game time, in seconds. No pause or time scale stops it."""
        return self.runtime.loop.now

    @property
    def real_time(self) -> float:
        """The seconds that the run has taken to show: game time, with each change of `speed` undone."""
        return self.runtime.loop.real.now

    @property
    def speed(self) -> float:
        """Game seconds to a second of the wall clock. For slow motion, use a scene's `time_scale`."""
        return self.runtime.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self.runtime.speed = speed
        for scene in self._scene_stack.scenes:
            repace_exempt(scene)

    @property
    def tick(self) -> Signal[float]:
        """The fixed tick. Its value is the seconds from one to the next, which no time scale changes."""
        return self.runtime.loop.tick

    @property
    def ticks(self) -> int:
        """How many ticks there have been, at the rate of time of the node that asks."""
        return self.runtime.loop.acting_clock().ticks.count

    @property
    def frame(self) -> Signal[float]:
        """Emitted before each frame is drawn, with the listener's own seconds since the last. It is for looks."""
        return self.runtime.loop.frame

    @property
    def late_frame(self) -> Signal[float]:
        """Emitted in each frame after the scripts that `frame` woke, with the same value."""
        return self.runtime.loop.late_frame

    @property
    def input(self) -> reactor.Input:
        return self.runtime.input

    @property
    def saves(self) -> reactor.Saves:
        return self.runtime.saves

    @property
    def language(self) -> str:
        """The language of the texts from `tr`. Set it to a tag, to "pseudo", or to None for the system's."""
        return self.runtime.translator.language

    @language.setter
    def language(self, language: str | None) -> None:
        translator, before = self.runtime.translator, self.language
        translator.choose(language)
        if translator.language != before:
            retranslate(self.services[SceneStack].scenes)
            translator.changed.emit(translator.language)

    @property
    def languages(self) -> list[str]:
        """The tags of the source language and then of those that the game has translations for."""
        return list(self.runtime.translator.library.languages)

    @property
    def system_language(self) -> str:
        """The player's own. In a headless run, or a game with no translations, it is the source language."""
        return self.runtime.translator.system_language

    @property
    def language_changed(self) -> Signal[str]:
        """Emitted with the new `language`, once labels and widgets have their new texts."""
        return self.runtime.translator.changed

    @property
    def assets(self) -> reactor.Assets:
        return self.runtime.assets

    @property
    def seed(self) -> int:
        return self.runtime.seed

    @property
    def random(self) -> ExactRandom:
        """The seeded generator for all that matters to the game."""
        return self.runtime.random

    @property
    def cosmetic_random(self) -> ExactRandom:
        """A second generator, for looks, which stays out of the digest."""
        return self.runtime.cosmetic_random

    @property
    def options(self) -> Mapping[str, Any]:
        """The values of the game's own command-line options."""
        return self.runtime.options

    @property
    def runtime(self) -> Runtime:
        if self._runtime is None:
            raise RuntimeError(_NOT_RUNNING)
        return self._runtime

    @property
    def services(self) -> "Services[GameContext]":
        """The state of the engine's parts, for the present or the latest run."""
        if self._services is None:
            raise RuntimeError(_NOT_RUNNING)
        return self._services

    @property
    def _scene_stack(self) -> SceneStack:
        return self.services[SceneStack]

    @abstractmethod
    def _picture_behind_overlay(self) -> Image:
        """The picture from which a transition starts."""

    @abstractmethod
    def _save_physics(self, scene: Scene) -> SceneSnapshot:
        """`Scene.snapshot`, which takes a knowledge of bodies that this layer lacks."""

    @abstractmethod
    def _restore_physics(self, scene: Scene, saved: SceneSnapshot) -> None:
        """`Scene.rewind`."""
