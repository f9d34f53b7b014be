"""The agents of one node during one match."""

from collections.abc import Callable
from functools import partial

from . import fipa
from . import muss_pb2 as wire
from .agent import Agent
from .game import GameLists
from .kqml import Message
from .society import Society
from .thinker import Thinker

MAX_FAULT_CHARS = 300

Think = Callable[[Agent], object]


class Crew:
    def __init__(self, briefing: wire.Briefing, think: Think, thinker: Thinker) -> None:
        self.match_number = briefing.match_number
        self._society = Society(briefing.setting)
        self._agents = {seat.agent: Agent(seat, briefing.setting, self._society) for seat in briefing.seats}
        self.game_lists = GameLists(self._society)
        self._think, self._thinker = think, thinker
        self._faults: dict[int, str] = {}

    def has(self, name: str) -> bool:
        return self._society.numbers.get(name) in self._agents

    def answer(
        self, batch: wire.Percepts, due: list[tuple[wire.Due, Message]], while_waiting: Callable[[], None]
    ) -> wire.Commands:
        answer = wire.Commands(match_number=batch.match_number, tick=batch.tick)
        for in_game in batch.game.percepts:
            self._agents[in_game.agent].perceive_game(in_game, self.game_lists)
        for percept in batch.percepts:
            agent = self._agents[percept.agent]
            if agent.number not in self._faults:
                agent.perceive(batch.tick, percept, self._reaching(agent, due))
                if fault := self._thinker.run(partial(self._think, agent), while_waiting):
                    self._faults[agent.number] = fault[:MAX_FAULT_CHARS].encode(errors="replace").decode()
            # A late answer is dropped whole, so a fault is repeated.
            if agent.number in self._faults:
                answer.faults.add(agent=agent.number, reason=self._faults[agent.number])
            else:
                answer.commands.append(agent.command)
                answer.speeches.extend(agent.outbox)
                if agent.pending_act is not None:
                    answer.acts.append(agent.pending_act)
        return answer

    def _reaching(self, agent: Agent, due: list[tuple[wire.Due, Message]]) -> list[Message]:
        groups = self._society.lineage(agent.number)
        return [
            message
            for notice, message in due
            if notice.association in groups and agent.number not in notice.deaf and self._is_for(message, agent.name)
        ]

    def _is_for(self, message: Message, name: str) -> bool:
        is_from_fipa_guest = message.is_fipa and message.sender not in self._society.numbers
        return message.is_for(name) or (is_from_fipa_guest and fipa.is_for_local_name(message, name))
