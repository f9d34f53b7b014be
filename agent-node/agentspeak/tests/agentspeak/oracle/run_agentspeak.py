"""Runs programs under python-agentspeak, on simulated time. Programs and their outputs each end in a NUL."""

import contextlib
import io
import logging
import re
import sys

import agentspeak  # type: ignore[import-untyped]
import agentspeak.runtime  # type: ignore[import-untyped]
import agentspeak.stdlib  # type: ignore[import-untyped]

FAILED = "(failed)"
MAX_STEPS = 200_000
COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def play(program: str) -> None:
    """Runs one agent until it has nothing left to do. Each step takes a moment, so that waits end in order."""
    now = 0.0
    environment = agentspeak.runtime.Environment()
    environment.time = lambda: now
    agent = environment.build_agent(agentspeak.StringSource("agent", program), agentspeak.stdlib.actions)
    for _ in range(MAX_STEPS):
        now += 1e-9
        if not agent.step():
            deadline = agent.shortest_deadline()
            if deadline is None:
                return
            now = deadline
    print("(endless)")


def output_of(program: str) -> str:
    """What the program prints, without the agent's name, and a last line if a plan fails."""
    printed = io.StringIO()
    ending = ""
    with contextlib.redirect_stdout(printed):
        try:
            play(program)
        except (agentspeak.AslError, agentspeak.AggregatedError):
            ending = FAILED + "\n"
    lines = COLOUR.sub("", printed.getvalue()).splitlines()
    return "".join(line.removeprefix("agent ") + "\n" for line in lines) + ending


logging.disable(logging.CRITICAL)
for source in sys.stdin.read().split("\0")[:-1]:
    sys.stdout.write(output_of(source) + "\0")
