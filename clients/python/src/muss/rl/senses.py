"""From an agent's own percepts to an observation."""

import math

import numpy as np
from numpy.typing import NDArray

from .. import muss_pb2 as wire
from ..society import Society, rules_of

Observation = NDArray[np.float32]
# x, z, and the velocity along each.
Thing = tuple[float, float, float, float]

_OWN = ("x", "z", "facing_x", "facing_z", "speed_forward", "speed_right", "health", "ammo", "crouching", "time")
_FELT = ("wall_ahead", "hit", "hit_bearing", "touching")
# The nearest of each kind.
_SLOTS = ("enemy1", "enemy2", "enemy3", "friend1", "friend2", "shot1", "crate1", "health1", "ammo1", "sound1")
_OF_EACH = ("seen", "bearing", "distance", "speed_forward", "speed_right")
OBSERVATION = (*_OWN, *_FELT, *(f"{slot}_{part}" for slot in _SLOTS for part in _OF_EACH))

_STARTS = {slot: OBSERVATION.index(f"{slot}_seen") for slot in _SLOTS}
_KINDS = {
    wire.Sighting.SHOT: "shot",
    wire.Sighting.CRATE: "crate",
    wire.Sighting.HEALTH: "health",
    wire.Sighting.AMMO: "ammo",
}
_BLANK = [0.0] * (len(OBSERVATION) - len(_OWN) - len(_FELT))
# Speeds are in units of twice the standard running speed, which leaves room for boosts.
FULL_SPEED = 10.0
FULL_STOCK = 100.0
_LOW, _HIGH = np.full(len(OBSERVATION), -1, np.float32), np.ones(len(OBSERVATION), np.float32)


class Senses:
    """Sight and hearing refresh only now and then, so it keeps their last reports."""

    def __init__(self, agent: int, setting: wire.Setting, society: Society) -> None:
        member = society.members[agent]
        self.number, self.side = agent, society.side(agent)
        self.percept: wire.Percept | None = None
        self.seen: dict[str, Thing] = {}
        self._heard: dict[str, Thing] = {}
        self._wall_ahead = 1.0
        self.full_turn = rules_of(agent, setting).turn_rate / setting.tick_rate
        self._society = society
        self._half_x, self._half_z = setting.level.size_x / 2, setting.level.size_z / 2
        self._range = max(member.sight_range, 1.0)
        self._full_health, self._full_ammo = max(member.health, FULL_STOCK), max(member.ammo, FULL_STOCK)
        self._last_tick = max(setting.time_limit * setting.tick_rate, 1.0)

    def observe(self, percept: wire.Percept, tick: int) -> Observation:
        self._refresh(percept)
        x, z, facing = percept.x, percept.z, math.radians(percept.facing)
        sin, cos = math.sin(facing), math.cos(facing)
        speed_x, speed_z = percept.velocity_x / FULL_SPEED, percept.velocity_z / FULL_SPEED
        values = [x / self._half_x, z / self._half_z, sin, cos]
        values += (speed_x * sin + speed_z * cos, speed_z * sin - speed_x * cos)
        values += (percept.health / self._full_health, percept.ammo / self._full_ammo, percept.crouching)
        values += (tick / self._last_tick, self._wall_ahead, *_felt(percept), *_BLANK)
        for slot, (there_x, there_z, speed_x, speed_z) in (self.seen | self._heard).items():
            ahead, right = (there_x - x) * sin + (there_z - z) * cos, (there_z - z) * sin - (there_x - x) * cos
            start = _STARTS[slot]
            values[start : start + len(_OF_EACH)] = (
                1.0,
                math.atan2(right, ahead) / math.pi,
                math.hypot(right, ahead) / self._range,
                (speed_x * sin + speed_z * cos) / FULL_SPEED,
                (speed_z * sin - speed_x * cos) / FULL_SPEED,
            )
        observation = np.array(values, np.float32)
        np.minimum(observation, _HIGH, out=observation)
        np.maximum(observation, _LOW, out=observation)
        return observation

    def forget(self) -> None:
        """For an agent that has died, and that a game may bring in somewhere else."""
        self.percept = None
        self.seen = {}
        self._heard = {}
        self._wall_ahead = 1.0

    def _refresh(self, percept: wire.Percept) -> None:
        self.percept = percept
        if percept.HasField("sight"):
            self._look(percept.sight)
        if percept.HasField("hearing"):
            sounds = percept.hearing.sounds
            self._heard = {"sound1": (sounds[0].x, sounds[0].z, 0.0, 0.0)} if sounds else {}

    def _look(self, sight: wire.Sight) -> None:
        self._wall_ahead = sight.wall_ahead / self._range if sight.HasField("wall_ahead") else 1.0
        self.seen = {}
        counts: dict[str, int] = {}
        for sighting in sight.sightings:
            kind = _KINDS.get(sighting.kind, "other")
            if sighting.kind == wire.Sighting.AGENT and self._society.are_enemies(sighting.id, self.number):
                kind = "enemy"
            elif sighting.kind == wire.Sighting.AGENT and self._society.side(sighting.id) == self.side:
                kind = "friend"
            counts[kind] = count = counts.get(kind, 0) + 1
            if (slot := f"{kind}{count}") in _STARTS:
                self.seen[slot] = (sighting.x, sighting.z, sighting.velocity_x, sighting.velocity_z)


def _felt(percept: wire.Percept) -> tuple[float, float, float]:
    hit = bearing = touching = 0.0
    for touch in percept.touches:
        if touch.kind == wire.Touch.HIT:
            hit, bearing = 1.0, math.remainder(percept.facing - touch.heading, 360) / 180
        else:
            touching = 1.0
    return hit, bearing, touching


def nothing() -> Observation:
    """What an agent observes when it is dead, or yet to spawn."""
    return np.zeros(len(OBSERVATION), np.float32)
