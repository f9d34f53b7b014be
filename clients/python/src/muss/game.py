"""What a game tells agents, and what they ask of it."""

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

from . import muss_pb2 as wire
from .society import Society

MAX_ARGUMENTS = 8
MAX_NAME_BYTES = 100

Argument: TypeAlias = str | float | bool


@dataclass(frozen=True)
class GameObject:
    """An object that the last look found, or that the agent touches or carries."""

    name: str
    kind: str
    side: str | None
    x: float
    y: float
    z: float
    velocity_x: float
    velocity_z: float
    carrier: str | None
    solid: bool
    mass: float


@dataclass(frozen=True)
class Zone:
    """A circle if it has a radius, and otherwise a rectangle."""

    name: str
    side: str | None
    x: float
    z: float
    radius: float | None
    size: tuple[float, float]

    def contains(self, x: float, z: float) -> bool:
        if self.radius is not None:
            return math.hypot(x - self.x, z - self.z) <= self.radius
        return abs(x - self.x) <= self.size[0] / 2 and abs(z - self.z) <= self.size[1] / 2


@dataclass(frozen=True)
class Acted:
    """The game's ruling on an action."""

    name: str
    ok: bool
    why: str | None
    tick: int


class GameLists:
    """The scores, zones and publications. A batch leaves out each list that has not changed."""

    def __init__(self, society: Society) -> None:
        self.scores: dict[str, float] = {}
        self.zones: list[Zone] = []
        self._publications: list[wire.Publication] = []
        self._society = society

    def update(self, game: wire.GamePercepts) -> None:
        if game.HasField("scores"):
            self.scores = {self._society.associations[score.side]: score.points for score in game.scores.scores}
        if game.HasField("zones"):
            self.zones = [_read_zone(zone, self._society) for zone in game.zones.zones]
        if game.HasField("published"):
            self._publications = list(game.published.publications)

    def published_to(self, agent: int) -> dict[str, Any]:
        """Of the publications with one key, an agent believes the last that is for it."""
        return {fact.key: _read_value(fact.value) for fact in self._publications if self._is_for(fact, agent)}

    def _is_for(self, fact: wire.Publication, agent: int) -> bool:
        if fact.HasField("association"):
            return fact.association in self._society.lineage(agent)
        return not fact.HasField("agent") or fact.agent == agent


def read_object(seen: wire.ObjectSighting, society: Society) -> GameObject:
    return GameObject(
        name=seen.name,
        kind=seen.kind,
        side=society.associations[seen.side] if seen.HasField("side") else None,
        x=seen.x,
        y=seen.y,
        z=seen.z,
        velocity_x=seen.velocity_x,
        velocity_z=seen.velocity_z,
        carrier=society.members[seen.carrier].name if seen.HasField("carrier") else None,
        solid=seen.HasField("solid"),
        mass=seen.mass,
    )


def _read_zone(zone: wire.Zone, society: Society) -> Zone:
    side = society.associations[zone.side] if zone.HasField("side") else None
    size = (2 * zone.radius, 2 * zone.radius) if zone.radius else (zone.size_x, zone.size_z)
    return Zone(zone.name, side, zone.x, zone.z, zone.radius or None, size)


def _read_value(value: wire.Value) -> Any:
    match value.WhichOneof("kind"):
        case "list":
            return [_read_value(item) for item in value.list.items]
        case "record":
            return dict(zip(value.record.keys, map(_read_value, value.record.values), strict=True))
        case "number":
            # A whole number has no point, so that it can be an index.
            return int(value.number) if value.number.is_integer() else value.number
        case "truth":
            return value.truth
        case _:
            return value.text


def write_act(agent: int, name: str, arguments: tuple[Argument, ...]) -> wire.Act:
    """The world would drop an act beyond its limits in silence, so this raises instead."""
    if len(arguments) > MAX_ARGUMENTS:
        raise ValueError(f"an action has at most {MAX_ARGUMENTS} arguments")
    if any(isinstance(text, str) and len(text.encode()) > MAX_NAME_BYTES for text in (name, *arguments)):
        raise ValueError(f"an action's name and its texts have at most {MAX_NAME_BYTES} bytes each")
    act = wire.Act(agent=agent, name=name)
    for argument in arguments:
        if isinstance(argument, bool):
            act.arguments.add(truth=argument)
        elif isinstance(argument, str):
            act.arguments.add(text=argument)
        elif math.isfinite(argument):
            act.arguments.add(number=argument)
        else:
            raise ValueError("an action's numbers are finite")
    return act
