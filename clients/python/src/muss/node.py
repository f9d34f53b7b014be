"""A node: it takes seats in a world, and plays them with a `think` function."""

import logging
import os
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass

from . import fipa
from . import muss_pb2 as wire
from .crew import Crew, Think
from .kqml import Message
from .link import DEFAULT_ADDRESS, Broken, Error, Link, ask_status
from .thinker import Thinker
from .tuner import Tuner, name_of

RETRY_SECONDS = 0.2
DEFAULT_WAIT_SECONDS = 30.0
DEFAULT_PATIENCE_SECONDS = 10.0


@dataclass(frozen=True)
class Outcome:
    """How a match ended, in the summary's words, and the side that won."""

    ended: str
    winner: str | None


def play(
    think: Think,
    names: Sequence[str] = (),
    *,
    association: str | None = None,
    world: str | None = None,
    key: str | None = None,
    interface: str | None = None,
    patience: float | None = DEFAULT_PATIENCE_SECONDS,
    wait: float = DEFAULT_WAIT_SECONDS,
) -> list[Outcome]:
    """Calls `think` for each living agent at each tick, until the world closes.

    It takes the seats in `names`, or else every free external seat (of `association`, if one is given). An agent whose
    `think` raises, or takes more than `patience` seconds, stops for that match. A world that is not there, or that has
    gone, is tried for `wait` seconds.
    """
    address = world or os.environ.get("MUSS_WORLD") or DEFAULT_ADDRESS
    key = key or os.environ.get("MUSS_KEY")
    names = [names] if isinstance(names, str) else names
    with closing(Thinker(patience)) as thinker:
        node, gives_up_at = _Node(think, thinker), time.monotonic() + wait
        while True:
            try:
                names = names or free_external_seats(ask_status(address, key), association)
                link = Link(address, wire.Hello(node=wire.NodeRole(names=names, token=node.token)), key)
            except Broken:
                if time.monotonic() >= gives_up_at:
                    raise
                time.sleep(RETRY_SECONDS)
                continue
            try:
                with closing(link), closing(Tuner(link.welcome.groups, interface or link.interface)) as tuner:
                    return node.serve(link, tuner)
            except Broken as trouble:
                logging.getLogger("muss").warning("%s; waiting for the world", trouble)
                gives_up_at = time.monotonic() + wait


def free_external_seats(status: wire.Status, association: str | None = None) -> list[str]:
    free = [seat for seat in status.seats if seat.external and not seat.taken]
    names = [seat.name for seat in free if association in (None, seat.association)]
    if not names:
        where = f' in "{association}"' if association else ""
        raise Error(f"{status.scenario} has no free external seat{where}: open some with --brain ASSOCIATION=external")
    return names


class _Node:
    def __init__(self, think: Think, thinker: Thinker) -> None:
        self.token = b""
        self._think, self._thinker = think, thinker
        self._crew: Crew | None = None
        self._outcomes: list[Outcome] = []

    def serve(self, link: Link, tuner: Tuner) -> list[Outcome]:
        # A new token means another world, or seats that someone else has held since.
        if link.welcome.token != self.token:
            self.token, self._crew = link.welcome.token, None
        waiting = None
        while True:
            frame = link.receive()
            match frame.WhichOneof("kind"):
                case "briefing":
                    waiting = None
                    self._prepare(frame.briefing, link)
                case "percepts":
                    # This is read at once, because a later batch may replace one that waits for its messages.
                    if self._crew:
                        self._crew.game_lists.update(frame.percepts.game)
                    waiting = _Tick(frame.percepts, tuner)
                    if missing := waiting.missing():
                        link.send(wire.ToWorld(repair=wire.Repair(hashes=missing)))
                case "repaired" if waiting:
                    waiting.mend(frame.repaired.texts)
                case "match_end":
                    self._outcomes.append(Outcome(frame.match_end.ended, frame.match_end.winner or None))
                    if frame.match_end.last:
                        return self._outcomes
            if waiting and self._crew and not waiting.missing():
                waiting.play(self._crew, link, tuner)
                waiting = None

    def _prepare(self, briefing: wire.Briefing, link: Link) -> None:
        """Agents are kept if this is the match that they were playing."""
        if not self._crew or self._crew.match_number != briefing.match_number:
            self._crew = Crew(briefing, self._think, self._thinker)
        link.send(wire.ToWorld(ready=wire.Ready(match_number=briefing.match_number)))


class _Tick:
    """One batch of percepts, and the datagrams that are due with it."""

    def __init__(self, batch: wire.Percepts, tuner: Tuner) -> None:
        self._batch = batch
        self._heard = tuner.take(due.hash for due in batch.due)
        self._texts = {due.hash: due.text for due in batch.due if due.text}
        self._texts |= {name: datagram.decode() for name, datagram in self._heard.items()}

    def missing(self) -> list[bytes]:
        return [due.hash for due in self._batch.due if due.hash not in self._texts]

    def mend(self, texts: Sequence[str]) -> None:
        self._texts |= {name_of(text.encode()): text for text in texts}
        if self.missing():
            raise Error("the world did not repair every message")

    def play(self, crew: Crew, link: Link, tuner: Tuner) -> None:
        due = []
        for notice in self._batch.due:
            with suppress(ValueError):
                due.append((notice, fipa.translate(Message.parse(self._texts[notice.hash]))))
        for notice, message in due:
            # A node's own messages come back even when the network is dead.
            if notice.hash not in self._heard or not crew.has(message.sender):
                tuner.judge(notice.hash in self._heard)
        answer = crew.answer(self._batch, due, link.keep_alive)
        answer.by_multicast = sum(notice.hash in self._heard for notice in self._batch.due)
        answer.multicast_dead = tuner.is_dead
        for speech in answer.speeches:
            tuner.transmit(speech)
        link.send(wire.ToWorld(commands=answer))
