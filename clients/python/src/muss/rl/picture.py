"""A view from above of the level, the learners, and what they see. x goes right and z goes down."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .. import muss_pb2 as wire
from .senses import Senses

Picture = NDArray[np.uint8]
Colour = tuple[int, int, int]

LONG_SIDE_PIXELS = 400
SOLDIER_METRES = 0.5
LEAST_DOT_PIXELS = 2.0
FLOOR, WALL, LEARNER = (38, 42, 48), (140, 144, 150), (80, 160, 255)
COLOURS = {
    "enemy": (240, 70, 60),
    "friend": LEARNER,
    "shot": (255, 255, 255),
    "crate": (160, 115, 65),
    "health": (90, 210, 110),
    "ammo": (235, 200, 70),
}


def draw(level: wire.Level, learners: Iterable[Senses]) -> Picture:
    canvas = _Canvas(level)
    for solid in level.solids:
        canvas.solid(solid)
    for senses in learners:
        if me := senses.percept:
            for slot, (x, z, _, _) in senses.seen.items():
                canvas.dot(x, z, SOLDIER_METRES / 2 if slot == "shot1" else SOLDIER_METRES, COLOURS[slot[:-1]])
            canvas.dot(me.x, me.z, SOLDIER_METRES, LEARNER)
            facing = math.radians(me.facing)
            for reach in (0.6, 0.9, 1.2):
                canvas.dot(me.x + reach * math.sin(facing), me.z + reach * math.cos(facing), 0, LEARNER)
    return canvas.pixels


class _Canvas:
    def __init__(self, level: wire.Level) -> None:
        self._pixel = max(level.size_x, level.size_z) / LONG_SIDE_PIXELS
        columns, rows = (max(round(size / self._pixel), 1) for size in (level.size_x, level.size_z))
        self._x = ((np.arange(columns) + 0.5) * self._pixel - level.size_x / 2)[np.newaxis, :]
        self._z = ((np.arange(rows) + 0.5) * self._pixel - level.size_z / 2)[:, np.newaxis]
        self.pixels: Picture = np.full((rows, columns, 3), FLOOR, np.uint8)

    def dot(self, x: float, z: float, radius: float, colour: Colour) -> None:
        radius = max(radius, LEAST_DOT_PIXELS * self._pixel)
        self.pixels[(self._x - x) ** 2 + (self._z - z) ** 2 <= radius**2] = colour

    def solid(self, solid: wire.Solid) -> None:
        if solid.kind == wire.Solid.PILLAR:
            self.dot(solid.x, solid.z, solid.size_x / 2, WALL)
            return
        sin, cos = math.sin(math.radians(solid.facing)), math.cos(math.radians(solid.facing))
        x, z = self._x - solid.x, self._z - solid.z
        across, along = abs(x * cos - z * sin), abs(x * sin + z * cos)
        self.pixels[(2 * across <= solid.size_x + self._pixel) & (2 * along <= solid.size_z + self._pixel)] = WALL
