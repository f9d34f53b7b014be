"""One agent, as its `think` function sees it."""

import math
import random
from dataclasses import dataclass
from typing import Any, Protocol
from xml.etree.ElementTree import Element

from . import fipa
from . import muss_pb2 as wire
from .game import Acted, Argument, GameLists, GameObject, Zone, read_object, write_act
from .kqml import ALL, MAX_MESSAGE_BYTES, Message, Value, xml
from .society import Society, rules_of

MAX_MESSAGES_PER_TICK = 8
ARRIVAL_METRES = 1.0
# A caller stands on the place that it names, so being near is enough.
HELPED_METRES = 3.0
CALL_SECONDS = 30.0
DETOUR_SECONDS = 0.5
# From a standing soldier's eye to a crouching one's chest.
CROUCH_DROP_METRES = 0.7
MAX_GUESTS = 32


class Located(Protocol):
    @property
    def x(self) -> float: ...

    @property
    def z(self) -> float: ...


@dataclass(frozen=True)
class Place:
    x: float
    z: float


@dataclass(frozen=True)
class Contact:
    """An agent that the last look found."""

    name: str
    x: float
    y: float
    z: float
    velocity_x: float
    velocity_z: float
    crouching: bool


class Agent:
    """Read its senses, and set its `command`, which starts blank at each tick. A match makes a new one."""

    def __init__(self, seat: wire.Seat, setting: wire.Setting, society: Society) -> None:
        self.number = seat.agent
        self.name = society.members[seat.agent].name
        self.setting = setting
        self.society = society
        self.rules = rules_of(seat.agent, setting)
        self.random = random.Random(seat.seed)
        self.memory: dict[str, Any] = {}
        self.percept = wire.Percept()
        self.command = wire.Command()
        self.tick = 0
        self.time = self.x = self.z = self.facing = self.health = 0.0
        self.ammo = 0
        self.sightings: list[wire.Sighting] = []
        self.sounds: list[wire.Sound] = []
        self.enemies: list[Contact] = []
        self.friends: list[Contact] = []
        self.neutrals: list[Contact] = []
        self.objects: list[GameObject] = []
        self.carrying: str | None = None
        self.actions = list(society.members[seat.agent].actions)
        self.acted: Acted | None = None
        self.pending_act: wire.Act | None = None
        self.messages: list[Message] = []
        self.order: Element | None = None
        self.help_call: Place | None = None
        self.outbox: list[wire.Speech] = []
        self._order_ends = self._call_ends = self._detour_ends = self._detour = 0.0
        self._next_said: dict[str, float] = {}
        self._fipa_guests: list[str] = []
        self._game_lists = GameLists(society)
        self._placings: int | None = None

    @property
    def zones(self) -> list[Zone]:
        return list(self._game_lists.zones)

    @property
    def scores(self) -> dict[str, float]:
        return dict(self._game_lists.scores)

    @property
    def game(self) -> dict[str, Any]:
        """What the game has published to this agent, by key."""
        return self._game_lists.published_to(self.number)

    @property
    def destination(self) -> Place | None:
        """Where a superior's order, or else a call for help, would have it be."""
        if self.order is None or self.order.tag == "attack":
            return self.help_call
        return _place_in(self.order) or Place(self.x, self.z)

    def distance_to(self, place: Located) -> float:
        return math.hypot(place.x - self.x, place.z - self.z)

    def heading_to(self, place: Located) -> float:
        return math.degrees(math.atan2(place.x - self.x, place.z - self.z))

    def aim_at(self, target: Located) -> None:
        """Turns to a place, or to where a contact will be when a shot gets there."""
        if isinstance(target, Contact):
            distance = self.distance_to(target)
            rise = target.y - self.percept.y + CROUCH_DROP_METRES * (self.percept.crouching - target.crouching)
            self.command.pitch = math.degrees(math.atan2(rise, distance))
            flight = distance / self.rules.shot_speed
            target = Place(target.x + target.velocity_x * flight, target.z + target.velocity_z * flight)
        self.command.look = self.heading_to(target)

    def walk_to(self, place: Located) -> bool:
        """Walks straight there, and along whatever it bumps into. Gives whether it has arrived."""
        if self.distance_to(place) < ARRIVAL_METRES:
            return True
        heading = self.heading_to(place)
        for touch in self.percept.touches:
            if touch.kind != wire.Touch.HIT and math.cos(math.radians(touch.heading - heading)) > 0:
                self._detour, self._detour_ends = touch.heading + 90, self.time + DETOUR_SECONDS
        if self.time < self._detour_ends:
            heading = self._detour
        turn = math.radians(heading - self.facing)
        self.command.forward, self.command.right = math.cos(turn), -math.sin(turn)
        if not self.command.HasField("look"):
            self.command.look = heading
        return False

    def act(self, name: str, *arguments: Argument) -> None:
        """Asks for one of the game's actions. Only the last of a tick counts."""
        self.pending_act = write_act(self.number, name, arguments)

    def say(self, performative: str, content: Value, receiver: Value = ALL, **parameters: Value) -> None:
        """Sends a message. In a keyword, `_` stands for `-`. `association` may name a group above the agent's own."""
        groups = {self.society.associations[group]: group for group in self.society.lineage(self.number)}
        envelope: dict[str, Value] = {"sender": self.name, "receiver": receiver, "association": next(iter(groups))}
        envelope |= {"language": "XML" if isinstance(content, str) else "KQML", "ontology": "muss", "content": content}
        envelope |= {keyword.replace("_", "-"): value for keyword, value in parameters.items() if keyword != "sender"}
        message = Message(performative, envelope)
        text = fipa.write(message) if receiver in self._fipa_guests else str(message)
        group = message.text("association")
        if group not in groups:
            raise ValueError(f"{self.name} is not in {group}")
        if len(text.encode()) > MAX_MESSAGE_BYTES:
            raise ValueError(f"a message may have at most {MAX_MESSAGE_BYTES} bytes")
        if len(self.outbox) < MAX_MESSAGES_PER_TICK:
            self.outbox.append(wire.Speech(agent=self.number, text=text, group=groups[group]))

    def reply(self, message: Message, performative: str, content: Value) -> None:
        """Answers its sender, on the group that it came by."""
        echoed = {"association": "association", "in_reply_to": "reply-with", "conversation_id": "conversation-id"}
        parameters = {
            ours: message.parameters[theirs] for ours, theirs in echoed.items() if theirs in message.parameters
        }
        self.say(performative, content, message.sender or ALL, **parameters)

    def call_for_help(self) -> None:
        """At most every three seconds."""
        self._tell_every(3.0, "help", self)

    def report(self, enemy: Contact) -> None:
        """Tells friends where an enemy is, at most once a second for each."""
        self._tell_every(1.0, "enemy", enemy, name=enemy.name)

    def _tell_every(self, seconds: float, tag: str, place: Located, **attributes: str) -> None:
        subject = xml(tag, **attributes)
        if self.time >= self._next_said.get(subject, 0.0):
            self._next_said[subject] = self.time + seconds
            self.say("tell", _located(tag, place, **attributes))

    def perceive_game(self, percept: wire.GamePercept, lists: GameLists) -> None:
        """In a game, the node calls this before `perceive`."""
        self._game_lists = lists
        self.carrying = percept.carrying or None
        if self._placings != percept.placings:
            # What it last saw, it saw from somewhere else.
            self._placings = percept.placings
            self.objects = []
            self._look(wire.Sight())
        if percept.HasField("sight"):
            self.objects = [read_object(seen, self.society) for seen in percept.sight.sightings]
        if percept.HasField("acted"):
            acted = percept.acted
            self.acted = Acted(acted.name, acted.ok, acted.why or None, acted.tick)

    def perceive(self, tick: int, percept: wire.Percept, messages: list[Message]) -> None:
        """The node calls this before `think`."""
        self.tick, self.time, self.percept, self.messages = tick, tick / self.setting.tick_rate, percept, messages
        self.x, self.z, self.facing = percept.x, percept.z, percept.facing
        self.health, self.ammo = percept.health, percept.ammo
        self.command, self.outbox = wire.Command(agent=self.number), []
        self.pending_act = None
        if percept.HasField("sight"):
            self._look(percept.sight)
        if percept.HasField("hearing"):
            self.sounds = list(percept.hearing.sounds)
        for message in messages:
            try:
                self._listen(message)
            except ValueError:
                # Someone else's message must not stop this agent, even if no answer to it fits the radio.
                continue
        if self.time > self._order_ends:
            self.order = None
        if self.help_call and (self.time > self._call_ends or self.distance_to(self.help_call) < HELPED_METRES):
            self.help_call = None

    def _look(self, sight: wire.Sight) -> None:
        self.sightings, self.enemies, self.friends = list(sight.sightings), [], []
        self.neutrals = []
        for seen in self.sightings:
            if seen.kind == wire.Sighting.AGENT:
                name = self.society.members[seen.id].name
                contact = Contact(name, seen.x, seen.y, seen.z, seen.velocity_x, seen.velocity_z, seen.crouching)
                if self.society.are_enemies(seen.id, self.number):
                    self.enemies.append(contact)
                elif self.society.side(seen.id) == self.society.side(self.number):
                    self.friends.append(contact)
                else:
                    self.neutrals.append(contact)

    def _listen(self, message: Message) -> None:
        if message.is_fipa or message.sender in self._fipa_guests:
            others = [guest for guest in self._fipa_guests if guest != message.sender]
            self._fipa_guests = [*others, message.sender][-MAX_GUESTS:] if message.is_fipa else others
        content = message.element
        if message.performative == "achieve":
            self._take_order(message, content)
        elif content is None:
            return
        elif message.performative == "tell" and content.tag == "help" and (place := _place_in(content)):
            self.help_call, self._call_ends = place, self.time + CALL_SECONDS
        elif message.performative in ("ask-one", "ask-all") and content.tag == "position":
            self.reply(message, "tell", _located("position", self))

    def _take_order(self, message: Message, content: Element | None) -> None:
        commander = self.society.numbers.get(message.sender)
        if commander is None or not self.society.is_superior(commander, self.number):
            self.reply(message, "sorry", "<reason>you are not my superior</reason>")
        elif content is not None and content.tag == "go-to" and not _place_in(content):
            self.reply(message, "error", "<reason>go-to needs the numbers pos_x and pos_z</reason>")
        elif content is not None and content.tag in ("go-to", "attack", "hold"):
            seconds = _number(content, "seconds")
            self.order, self._order_ends = content, math.inf if seconds is None else self.time + seconds


def _located(tag: str, place: Located, **attributes: str) -> str:
    return xml(tag, **attributes, pos_x=f"{place.x:.1f}", pos_z=f"{place.z:.1f}")


def _number(content: Element, attribute: str) -> float | None:
    try:
        number = float(content.get(attribute, ""))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _place_in(content: Element) -> Place | None:
    x, z = _number(content, "pos_x"), _number(content, "pos_z")
    return None if x is None or z is None else Place(x, z)
