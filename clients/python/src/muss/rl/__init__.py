"""muss for reinforcement learning. It needs the `rl` extra, and `muss` on the PATH."""

from .controls import ACTION
from .parallel import ParallelEnvironment
from .senses import OBSERVATION
from .single import SingleEnvironment

parallel_env = ParallelEnvironment
gym_env = SingleEnvironment

__all__ = ["ACTION", "OBSERVATION", "ParallelEnvironment", "SingleEnvironment", "gym_env", "parallel_env"]
