"""A game as an environment for Gymnasium."""

import copy
import math
import operator
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from nodes.agents.session import SceneMaker, Session
from nodes.game import Game
from reactor import Pair, Picture, checked_size, did_you_mean, not_negative

try:
    import gymnasium
except ModuleNotFoundError:
    raise ModuleNotFoundError('an environment needs Gymnasium: pip install "path/to/reactor[gym]"') from None

Info = dict[str, Any]


class GameEnv(gymnasium.Env[Any, Any]):
    """An episode is one run of `game`, or of the `scene` in it, and a step plays `ticks` ticks.

    Each of `actions` is a choice for the agent: the name of an action or a key, or a tuple of any number of them. They
    are held through the step, but for those in `tapped`, which are tapped as it begins.
    The observation is what `observe(run)` gives, in `observation_space`, or else RGB `pictures` of that size.
    The reward is what `reward(run)` gives, plus the rise of `score(run)` in the step. The episode ends with the game,
    or once `terminated(run)` is true, and is truncated after `seconds`. Other keywords are those of `game.session`.
    """

    metadata = {"render_modes": ["rgb_array", "human"], "render_fps": 15}  # noqa: RUF012

    def __init__(
        self,
        game: Game,
        actions: Sequence[str | Iterable[str]],
        *,
        observe: Callable[[Session], Any] | None = None,
        observation_space: gymnasium.Space[Any] | None = None,
        pictures: Pair | None = None,
        reward: Callable[[Session], float] | None = None,
        score: Callable[[Session], float] | None = None,
        terminated: Callable[[Session], object] | None = None,
        tapped: Iterable[str] = (),
        scene: SceneMaker | None = None,
        ticks: int = 4,
        seconds: float | None = None,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        if not (isinstance(ticks, int) and ticks > 0):
            raise ValueError(f"ticks is a whole number above 0, not {ticks!r}")
        if reward is None and score is None:
            raise TypeError("an environment needs a `reward` function, or a `score` function whose rise is the reward")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f'render_mode is "rgb_array", "human" or None, not {render_mode!r}')
        if "seed" in settings:
            raise TypeError("each episode has its own seed: give it to `env.reset(seed=...)`")
        if pictures is not None:
            size = checked_size(pictures, "pictures")
            self.observation_space = gymnasium.spaces.Box(0, 255, (size[1], size[0], 3), np.uint8)
            self._observe: Callable[[Session], Any] = lambda run: _rgb(run.screenshot(size=size))
        elif observe is None or observation_space is None:
            raise TypeError("an environment needs `observe` with its `observation_space`, or `pictures=(84, 84)`")
        else:
            self.observation_space, self._observe = observation_space, _conforming(observe, observation_space)
        self._choices = _choices(actions, _names(tapped))
        self.action_space = gymnasium.spaces.Discrete(len(self._choices))
        self.render_mode = render_mode
        self.metadata = self.metadata | {"render_fps": game.description.tick_rate / ticks}
        in_window = render_mode == "human"
        self._open = partial(game.session, scene=scene, **{"looks": in_window, "headless": not in_window, **settings})
        self._reward, self._score, self._terminated = reward, score, terminated
        self._ticks, self._seconds = ticks, math.inf if seconds is None else not_negative(seconds, "seconds")
        self._run: Session | None = None
        self._frame: Picture | None = None

    @property
    def run(self) -> Session:
        """The session of the present episode."""
        if self._run is None:
            raise gymnasium.error.ResetNeeded("call `env.reset()` first")
        return self._run

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """The game gets `seed`, or else the next from the environment's generator."""
        if options:
            raise ValueError("give the game's own options as the environment is made: GameEnv(options={...})")
        super().reset(seed=seed)
        seed = int(self.np_random.integers(2**32)) if seed is None else seed
        if self._run is None:
            self._run = self._open(seed=seed)
        else:
            self._run.reset(seed)
        self._last_score = 0.0 if self._score is None else float(self._score(self._run))
        self._observation, self._frame = self._observe(self._run), None
        return self._observation, {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        """Once the game has ended there is nothing to observe, so the last observation is given again."""
        run = self.run
        self.act(action)
        goes_on = run.step(self._ticks)
        self._observation = self._observe(run) if goes_on else copy.deepcopy(self._observation)
        reward = 0.0 if self._reward is None else float(self._reward(run))
        if self._score is not None:
            before, self._last_score = self._last_score, float(self._score(run))
            reward += self._last_score - before
        is_over = not goes_on or (self._terminated is not None and bool(self._terminated(run)))
        return self._observation, reward, is_over, not is_over and run.time >= self._seconds, {}

    def act(self, action: Any) -> None:
        """Work the controls for one step. For a stick or the mouse, override this and set `action_space`."""
        if not 0 <= (number := operator.index(action)) < len(self._choices):
            raise ValueError(f"an action is a number from 0 to {len(self._choices) - 1}, not {action!r}")
        run, (held, tapped) = self.run, self._choices[number]
        run.hold(*held)
        for name in tapped:
            run.tap(name)

    def render(self) -> Any:
        if self.render_mode != "rgb_array":
            return None
        if not self.run.ended:
            self._frame = _rgb(self.run.screenshot())
        width, height = self.run.game.size
        return np.zeros((height, width, 3), np.uint8) if self._frame is None else self._frame

    def close(self) -> None:
        run, self._run = self._run, None
        if run is not None:
            run.close()


def _names(names: str | Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _choices(
    actions: Sequence[str | Iterable[str]], tapped: tuple[str, ...]
) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    """For each choice, the names to hold and the names to tap."""
    if isinstance(actions, str) or not actions:
        raise TypeError(f'actions is a list of choices, such as [(), "left", ("right", "jump")], not {actions!r}')
    choices = [_names(choice) for choice in actions]
    offered = {name for choice in choices for name in choice}
    for name in tapped:
        if name not in offered:
            raise ValueError(f'"{name}" is tapped, and is in none of the actions{did_you_mean(name, offered)}')
    return [
        (tuple(name for name in choice if name not in tapped), tuple(name for name in choice if name in tapped))
        for choice in choices
    ]


def _conforming(observe: Callable[[Session], Any], space: gymnasium.Space[Any]) -> Callable[[Session], Any]:
    """For a `Box`, the function may give any sequence of numbers."""
    if isinstance(space, gymnasium.spaces.Box):
        return lambda run: np.array(observe(run), space.dtype)
    return observe


def _rgb(picture: Picture) -> Picture:
    colours = np.empty((*picture.shape[:2], 3), np.uint8)
    for channel in range(3):  # four times as quick as copying all three at once
        colours[..., channel] = picture[..., channel]
    return colours
