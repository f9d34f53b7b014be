"""Steps in a CPU second, of every process, with random actions: muss's `duel`, and ViZDoom's `basic` if installed."""

import importlib.util
import os
import statistics
import time
from collections.abc import Callable

import numpy as np

from muss.rl import ACTION, gym_env

STEPS, ROUNDS = 30_000, 3


def duel() -> None:
    with gym_env("duel") as env:
        env.reset(seed=1)
        for action in np.random.default_rng(1).uniform(-1, 1, (STEPS, len(ACTION))):
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()


def basic() -> None:
    import vizdoom

    game = vizdoom.DoomGame()
    game.load_config(os.path.join(vizdoom.scenarios_path, "basic.cfg"))
    game.set_window_visible(False)
    game.set_seed(1)
    game.init()
    for action in np.random.default_rng(1).integers(0, 2, (STEPS, game.get_available_buttons_size())).tolist():
        game.get_state()
        game.make_action(action)
        if game.is_episode_finished():
            game.new_episode()
    game.close()


def rate(run: Callable[[], None]) -> float:
    """Starting and resets count. A child's time is known once it has ended and been collected."""
    before = os.times()
    started = time.process_time()
    run()
    own, after = time.process_time() - started, os.times()
    children = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"{run.__name__}: {own:.2f} s in Python and {children:.2f} s in the game, for {STEPS} steps", flush=True)
    return STEPS / (own + children)


if __name__ == "__main__":
    runs = [duel, basic] if importlib.util.find_spec("vizdoom") else [duel]
    rounds = [[rate(run) for run in runs] for _ in range(ROUNDS)]
    for run, rates in zip(runs, zip(*rounds, strict=True), strict=True):
        print(
            f"{run.__name__}: {statistics.median(rates):.0f} steps a CPU second ({min(rates):.0f} to {max(rates):.0f})"
        )
