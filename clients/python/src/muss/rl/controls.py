"""From an action to sticks and buttons."""

import numpy as np
from numpy.typing import ArrayLike

from .. import muss_pb2 as wire

ACTION = ("forward", "right", "turn", "pitch", "shoot", "crouch", "jump", "strike")
FULL_PITCH_DEGREES = 30.0


def set_command(command: wire.Command, action: ArrayLike, facing: float, full_turn: float) -> None:
    """`full_turn` is the degrees that a soldier can turn in one tick. The world clamps the sticks."""
    numbers = np.asarray(action)
    if numbers.shape != (len(ACTION),):
        raise ValueError(f"an action is {len(ACTION)} numbers: {', '.join(ACTION)}")
    command.forward, command.right, turn, pitch, shoot, crouch, jump, strike = numbers.tolist()
    command.look = facing - full_turn * min(max(turn, -1.0), 1.0)
    command.pitch = FULL_PITCH_DEGREES * pitch
    command.shoot, command.crouch, command.jump, command.strike = shoot > 0, crouch > 0, jump > 0, strike > 0
