"""Cutscenes. To skip one is to play it on as fast as can be, unseen and unheard."""

from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from trio.lowlevel import Task, current_task

from nodes.core.checks import positive
from nodes.core.node import Node
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneListener
from reactor import (
    ActionPress,
    Connection,
    InputEvent,
    Owner,
    Press,
    Signal,
    Switch,
    current_owner,
    first,
    introspection,
    is_frozen,
)

if TYPE_CHECKING:
    from nodes.core.context import GameContext

T = TypeVar("T")

FILTER_PRIORITY = 200
"""Above the widgets', so that the key which skips does not only close a line of dialogue."""


@dataclass(eq=False)
class _Cutscene:
    task: Task
    owner: Owner
    action: Switch | None
    longest: float
    skips_until: float | None = None
    scenes: list[Scene] = field(default_factory=list)
    """The scenes that its own script has played, which pause its owner."""


class Cutscenes(SceneListener):
    """Decides when the run skips. It does so only on input and on ticks, so that a replay skips in the same way."""

    def __init__(self, game: "GameContext") -> None:
        self._game, self._runtime = game, game.runtime
        self._open: list[_Cutscene] = []
        self._skipped = Signal[None]()
        self._ticking: Connection | None = None
        game.input.add_filter(self._take, priority=FILTER_PRIORITY, owner=self._runtime.owner)

    @contextmanager
    def block(self, skip: str | None, longest: float) -> Iterator[None]:
        action, owner = None if skip is None else self._game.input[skip], current_owner() or self._runtime.owner
        cutscene = _Cutscene(current_task(), owner, action, positive(longest, "longest"))
        self._open.append(cutscene)
        try:
            yield
        finally:
            self._open.remove(cutscene)
            self._update()

    def set_skipping(self, skipping: bool) -> None:
        if skipping:
            self._skip(self._open)
        else:
            for cutscene in self._open:
                cutscene.skips_until = None
            self._update()

    async def unless_skipping(self, source: Awaitable[T]) -> T | None:
        return (await first(source, self._until_skipping())).value

    def scene_began(self, scene: Scene) -> None:
        for cutscene in self._open:
            if cutscene.task is current_task() and scene in self._game.scenes:
                cutscene.scenes.append(scene)
        if scene._is_dialog_ and not scene._is_skippable_:
            self.set_skipping(False)

    async def _until_skipping(self) -> None:
        if not self._runtime.skipping:
            await self._skipped
        await self._game.tick  # so that a loop of such waits still lets time move

    def _take(self, event: InputEvent) -> bool:
        if isinstance(event, Press):
            asked = [each for each in self._open if each.action is not None and event.control in each.action.controls]
        elif isinstance(event, ActionPress):
            asked = [each for each in self._open if each.action is self._game.input[event.action]]
        else:
            return False
        asked = [each for each in asked if self._goes_on(each) and not self._awaits_player(each)]
        self._skip(asked)
        return bool(asked)

    def _skip(self, cutscenes: list[_Cutscene]) -> None:
        if not self._runtime.real_time:  # other machines would not skip along
            for cutscene in cutscenes:
                cutscene.skips_until = self._game.time + cutscene.longest
            self._update()

    def _tick(self, _: float) -> None:
        for cutscene in self._open:
            if (until := cutscene.skips_until) is not None and not self._goes_on(cutscene):
                cutscene.skips_until = until + 1 / self._runtime.loop.ticks.rate
            elif until is not None and (self._game.time >= until or self._awaits_player(cutscene)):
                cutscene.skips_until = None
        self._update()
        if self._runtime.skipping and (dialog := self._dialog) is not None:
            dialog._skip_()

    def _update(self) -> None:
        """A cutscene that is paused, as under the menu that has asked for the skip, is skipped once it goes on."""
        asked = [each for each in self._open if each.skips_until is not None]
        if asked and self._ticking is None:
            self._ticking = self._game.tick.connect(self._tick, owner=self._runtime.owner)
        elif not asked and self._ticking is not None:
            self._ticking.disconnect()
            self._ticking = None
        if (skipping := any(map(self._goes_on, asked))) != self._runtime.skipping:
            self._runtime.skipping = skipping
            if skipping:
                self._skipped.emit()

    @property
    def _dialog(self) -> Scene | None:
        return next((scene for scene in reversed(self._game.scenes) if scene._is_dialog_), None)

    def _goes_on(self, cutscene: _Cutscene) -> bool:
        """Whether it is running, or is held up only by a dialog that a skip closes."""
        actor = next((scene for scene in reversed(cutscene.scenes) if not scene._ending_), cutscene.owner)
        if (dialog := self._dialog) is None:
            return not is_frozen(actor)
        is_covered = isinstance(actor, Node) and actor._scene_ is dialog._covered_
        return dialog._is_skippable_ and not is_frozen(dialog) and (is_covered or not is_frozen(actor))

    def _awaits_player(self, cutscene: _Cutscene) -> bool:
        """Whether its script waits for nothing but signals of the input, which no skip would bring."""
        sources = introspection.sources_awaited_by(cutscene.task)
        if not all(isinstance(source, Signal) for source in sources):
            return False
        holders = self._game.input.signal_holders().values()
        return {*map(id, sources)} <= {id(member) for holder in holders for member in vars(holder).values()}
