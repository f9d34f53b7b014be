"""Learns to win duels with the cross-entropy method and a linear policy, in NumPy alone."""

import argparse
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from muss.rl import ACTION, OBSERVATION, SingleEnvironment, gym_env

Numbers = NDArray[np.floating]
Policy = Callable[[Numbers], Numbers]

# What the policy reads, each with a scale that brings it to about 1, and what it works.
INPUTS = {"enemy1_seen": 1, "enemy1_bearing": 15, "enemy1_distance": 2, "enemy1_speed_right": 1, "speed_right": 1}
READ, SCALE = [OBSERVATION.index(name) for name in INPUTS], np.array([*INPUTS.values()])
WORKED = [ACTION.index(name) for name in ("forward", "right", "turn", "shoot")]
SHAPE = (len(WORKED), len(READ) + 1)
POPULATION, ELITE, MATCHES_EACH = 40, 8, 2
MAX_TICKS = 900
# Training draws its seeds from above these.
TEST_SEEDS = range(100)


def linear(weights: Numbers) -> Policy:
    matrix, bias = np.zeros((len(ACTION), len(OBSERVATION))), np.zeros(len(ACTION))
    matrix[np.ix_(WORKED, READ)], bias[WORKED] = weights[:, :-1] * SCALE, weights[:, -1]
    return lambda observation: np.tanh(matrix @ observation + bias)


def play(env: SingleEnvironment, policy: Policy, seed: int) -> tuple[bool, float]:
    """Whether it won, and a score. Wins are too rare at first to learn from, so hits count too."""
    observation, _ = env.reset(seed=seed)
    while True:
        observation, reward, terminated, truncated, info = env.step(policy(observation))
        if terminated or truncated:
            me = info["summary"]["agents"][0]
            return reward > 0, me["hits"] + (10 + me["health"] / 10) * (reward > 0)


def wins(env: SingleEnvironment, policy: Policy) -> str:
    return f"{sum(play(env, policy, seed)[0] for seed in TEST_SEEDS)} of {len(TEST_SEEDS)}"


def learn(env: SingleEnvironment, generations: int, random: np.random.Generator) -> Numbers:
    mean, spread = np.zeros(SHAPE), np.ones(SHAPE)
    for generation in range(1, generations + 1):
        population = random.normal(mean, spread, (POPULATION, *SHAPE))
        seeds = random.integers(len(TEST_SEEDS), 1 << 31, MATCHES_EACH).tolist()
        results = np.array([[play(env, linear(weights), seed) for seed in seeds] for weights in population])
        won, scores = results.mean(axis=1).T
        elite = population[np.argsort(scores, kind="stable")[-ELITE:]]
        # A little more spread keeps the search from closing too soon.
        mean, spread = elite.mean(axis=0), elite.std(axis=0) + 0.25 * (1 - generation / generations)
        print(f"generation {generation:2}: score {scores.mean():4.1f}, won {won.mean():4.0%}", flush=True)
    return mean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opponent", default="classic")
    parser.add_argument("--generations", type=int, default=12)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    random = np.random.default_rng(arguments.seed)
    with gym_env("duel", brains={"red": arguments.opponent}, max_ticks=MAX_TICKS) as env:
        print("random actions win", wins(env, lambda _: random.uniform(-1, 1, len(ACTION))), flush=True)
        print("the learned policy wins", wins(env, linear(learn(env, arguments.generations, random))))


if __name__ == "__main__":
    main()
