"""Agents for muss, the Multiple Soldier System. `muss.rl` has the environments for reinforcement learning."""

from .agent import Agent, Contact, Place
from .command_line import main
from .kqml import Message
from .link import Error
from .node import Outcome, play
from .society import Society

__all__ = ["Agent", "Contact", "Error", "Message", "Outcome", "Place", "Society", "main", "play"]
