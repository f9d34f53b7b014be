"""Agents for muss, the Multiple Soldier System. `muss.rl` has the environments for reinforcement learning."""

from .agent import Agent, Contact, Place
from .command_line import main
from .game import Acted, GameObject, Zone
from .kqml import Message
from .link import Error
from .node import Outcome, play
from .society import Society

__all__ = [
    "Acted",
    "Agent",
    "Contact",
    "Error",
    "GameObject",
    "Message",
    "Outcome",
    "Place",
    "Society",
    "Zone",
    "main",
    "play",
]
