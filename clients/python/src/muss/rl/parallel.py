"""The PettingZoo environment."""

import os
import random
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike
from pettingzoo import ParallelEnv

from .. import muss_pb2 as wire
from ..game import GameLists
from ..link import Broken, Error, Link, ask_status
from ..node import free_external_seats
from ..society import Society
from .controls import ACTION, set_command
from .picture import Picture, draw
from .senses import OBSERVATION, Observation, Senses, nothing
from .world import World

SEED_BITS = 64

Infos = dict[str, dict[str, Any]]
Step = tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]


class ParallelEnvironment(ParallelEnv[str, Observation, ArrayLike]):
    """A match in a world of its own. A step is one tick.

    The agents are the scenario's external seats, and everyone in the associations of `learners`. `brains` gives other
    associations their brains, and `params` are the scenario's. The reward is -1 on dying, and 1 on living to a victory.
    In a game it is the points that the agent's side has gained in the step, and dying ends nothing.
    """

    metadata = {"name": "muss_v0", "render_modes": ["rgb_array"], "render_fps": 30}

    def __init__(
        self,
        scenario: str | os.PathLike[str] = "duel",
        *,
        learners: Sequence[str] = ("blue",),
        brains: Mapping[str, str] | None = None,
        params: Mapping[str, str | float | bool] | None = None,
        max_ticks: int | None = None,
        render_mode: str | None = None,
        binary: str = "muss",
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError('render_mode is "rgb_array" or None')
        self.render_mode = render_mode
        brains = {**dict.fromkeys([learners] if isinstance(learners, str) else learners, "external"), **(brains or {})}
        self.world = World(binary, os.fspath(scenario), _options(brains, params or {}, max_ticks))
        try:
            self.possible_agents = free_external_seats(ask_status(self.world.address))
            self._link = Link(self.world.address, wire.Hello(node=wire.NodeRole(names=self.possible_agents)))
            self._briefing = self._link.receive().briefing
        except BaseException:
            self.world.close()
            raise
        self.metadata = self.metadata | {"render_fps": self._briefing.setting.tick_rate}
        self.observation_spaces = {name: Box(-1, 1, (len(OBSERVATION),), np.float32) for name in self.possible_agents}
        self.action_spaces = {name: Box(-1, 1, (len(ACTION),), np.float32) for name in self.possible_agents}
        self.agents = []
        self._senses: dict[str, Senses] = {}
        self._seeds = random.Random()
        self._tick = 0
        self._lists = GameLists(Society(self._briefing.setting))

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Starts the match that `muss run --seed` would. Without a seed, it draws one from the last that was given."""
        if seed is None:
            seed = self._seeds.getrandbits(SEED_BITS)
        elif 0 <= seed < 1 << SEED_BITS:
            self._seeds.seed(int(seed))
        else:
            raise ValueError(f"a seed is from 0 to 2**{SEED_BITS} - 1")
        self._link.send(wire.ToWorld(reset=wire.Reset(seed=int(seed))))
        while not (frame := self._receive()).HasField("briefing"):
            if frame.HasField("match_end"):
                self.world.next_summary()
        self._prepare(frame.briefing)
        observations, *_ = self._await_tick()
        if not self.agents:
            raise Error("the match ended before any learner could act")
        return observations, {name: {} for name in self.agents}

    def _prepare(self, briefing: wire.Briefing) -> None:
        setting, society = briefing.setting, Society(briefing.setting)
        self._briefing = briefing
        self._lists = GameLists(society)
        self.agents = list(self.possible_agents)
        self._senses = {name: Senses(society.numbers[name], setting, society) for name in self.agents}
        self._link.send(wire.ToWorld(ready=wire.Ready(match_number=briefing.match_number)))

    def step(self, actions: dict[str, ArrayLike]) -> Step:
        """An agent with no action stands."""
        if not self.agents:
            raise Error("no match is under way: call reset()")
        frame = wire.ToWorld()
        answer = frame.commands
        answer.match_number, answer.tick = self._briefing.match_number, self._tick
        for name, action in actions.items():
            senses = self._senses[name]
            if senses.percept is not None:
                set_command(answer.commands.add(agent=senses.number), action, senses.percept.facing, senses.full_turn)
        self._link.send(frame)
        return self._await_tick()

    def _await_tick(self) -> Step:
        has_referee = self._briefing.setting.game.has_referee
        while True:
            frame = self._receive()
            if frame.HasField("percepts"):
                return self._observe_game(frame.percepts) if has_referee else self._observe(frame.percepts)
            if frame.HasField("match_end"):
                summary = self.world.next_summary()
                return self._conclude_game(summary) if has_referee else self._conclude(summary)

    def _receive(self) -> wire.FromWorld:
        if not self.world.close.alive:
            raise Error("this environment is closed")
        try:
            return self._link.receive()
        except Broken as cause:
            raise self.world.failure("the world has stopped") from cause

    def _observe(self, batch: wire.Percepts) -> Step:
        self._tick = batch.tick
        percepts = {percept.agent: percept for percept in batch.percepts}
        step: Step = ({}, {}, {}, {}, {})
        observations, rewards, terminations, truncations, infos = step
        for name in self.agents:
            senses = self._senses[name]
            percept = percepts.get(senses.number)
            has_died = percept is None and senses.percept is not None
            observations[name] = nothing() if percept is None else senses.observe(percept, batch.tick)
            rewards[name], terminations[name], truncations[name] = -1.0 if has_died else 0.0, has_died, False
            infos[name] = {}
            if has_died:
                senses.percept = None
                self.agents = [other for other in self.agents if other != name]
        return step

    def _conclude(self, summary: dict[str, Any]) -> Step:
        """The world senses nothing after the last tick, so the living see the one before it again."""
        step: Step = ({}, {}, {}, {}, {})
        observations, rewards, terminations, truncations, infos = step
        for name in self.agents:
            senses = self._senses[name]
            is_alive, percept = summary["agents"][senses.number]["alive"], senses.percept
            has_died = percept is not None and not is_alive
            observations[name] = senses.observe(percept, self._tick) if percept and is_alive else nothing()
            rewards[name] = -1.0 if has_died else float(summary["winner"] == senses.side)
            terminations[name] = has_died or summary["ended"] == "victory"
            truncations[name], infos[name] = not terminations[name], {"summary": summary}
        self.agents = []
        return step

    def _observe_game(self, batch: wire.Percepts) -> Step:
        """The dead stay in `agents`, because the game may bring them back."""
        self._tick = batch.tick
        before = self._lists.scores
        self._lists.update(batch.game)
        percepts = {percept.agent: percept for percept in batch.percepts}
        step: Step = ({}, {}, {}, {}, {})
        observations, rewards, terminations, truncations, infos = step
        for name in self.agents:
            senses = self._senses[name]
            percept = percepts.get(senses.number)
            if percept is None:
                senses.forget()
            observations[name] = nothing() if percept is None else senses.observe(percept, batch.tick)
            rewards[name] = self._lists.scores.get(senses.side, 0.0) - before.get(senses.side, 0.0)
            terminations[name] = truncations[name] = False
            infos[name] = {}
        return step

    def _conclude_game(self, summary: dict[str, Any]) -> Step:
        step = self._conclude(summary)
        _, rewards, terminations, truncations, _ = step
        for name in rewards:
            side = self._senses[name].side
            rewards[name] = summary["scores"].get(side, 0.0) - self._lists.scores.get(side, 0.0)
            terminations[name] = summary["ended"] == "victory"
            truncations[name] = not terminations[name]
        return step

    def render(self) -> Picture | None:
        return draw(self._briefing.setting.level, self._senses.values()) if self.render_mode else None

    def close(self) -> None:
        self.agents = []
        self._link.close()
        self.world.close()


def _options(brains: Mapping[str, str], params: Mapping[str, str | float | bool], max_ticks: int | None) -> list[str]:
    options = [f"--brain={association}={brain}" for association, brain in brains.items()]
    options += [f"--set={key}={str(it).lower() if isinstance(it, bool) else it}" for key, it in params.items()]
    return options if max_ticks is None else [*options, f"--ticks={max_ticks}"]
