"""Learning to fly from nothing, by the cross-entropy method: `python -m demos.flappy.learning`.

A policy is five numbers: it flaps when the observation, weighted by four of them, comes to more than the fifth.
"""

import time
from collections.abc import Iterator
from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from demos.flappy.environment import make
from nodes.gym import GameEnv

GOAL = 20
"""The gates to pass, on each of `TRIALS` new courses."""
TRIALS = 5
POPULATION, ELITE = 40, 6
Policy = NDArray[np.float64]


def fly(env: GameEnv, policy: Policy) -> float:
    """Play one episode, until a crash or the goal, and return its reward."""
    (observation, _), total, crashed = env.reset(), 0.0, False
    while not crashed and env.run.scene.points < GOAL:
        observation, reward, crashed, _, _ = env.step(int(observation @ policy[:-1] > policy[-1]))
        total += reward
    return total


def generations(env: GameEnv, random: np.random.Generator) -> Iterator[Policy]:
    """Draw policies round the mean of the last generation's best, and give each new mean."""
    mean, spread = np.zeros(5), np.ones(5)
    while True:
        policies = random.normal(mean, spread, (POPULATION, 5))
        elite = policies[np.argsort([fly(env, policy) for policy in policies])[-ELITE:]]
        mean, spread = elite.mean(axis=0), elite.std(axis=0) + 0.05
        yield mean


def learn(seed: int) -> Policy:
    began = time.process_time()
    with closing(make()) as env:
        env.reset(seed=seed)
        learning = generations(env, np.random.default_rng(seed))
        while True:
            policy, gates = next(learning), []
            for _ in range(TRIALS):
                fly(env, policy)
                gates.append(env.run.scene.points)
            print(f"after {time.process_time() - began:4.1f} s of CPU, gates passed on new courses: {gates}")
            if min(gates) >= GOAL:
                return policy


if __name__ == "__main__":
    print("the policy:", learn(seed=1).round(2))
