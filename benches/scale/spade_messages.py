"""Prints the CPU microseconds that SPADE takes for one message from an agent in one process to one in another.

It counts both agents and SPADE's own XMPP server, with as many messages in flight as `chatter.lua` has.
"""

import asyncio
import socket
import subprocess
import sys
import tempfile
import time

import psutil
import spade
from spade.agent import Agent
from spade.behaviour import CyclicBehaviour, OneShotBehaviour
from spade.message import Message

IN_FLIGHT = 16
ROUNDS = 300
XMPP_PORT = 5222


def family() -> list[psutil.Process]:
    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def cpu_seconds() -> float:
    return sum(process.cpu_times().user + process.cpu_times().system for process in family())


class Answer(CyclicBehaviour):
    async def run(self) -> None:
        question = await self.receive(timeout=60)
        if question:
            await self.send(question.make_reply())


class Ask(OneShotBehaviour):
    async def one_round(self) -> None:
        for number in range(IN_FLIGHT):
            await self.send(Message(to="bob@localhost", body=f"<count n='{number}'/>"))
        for _ in range(IN_FLIGHT):
            if not await self.receive(timeout=30):
                raise TimeoutError("a message was not answered")

    async def run(self) -> None:
        await self.one_round()
        before = cpu_seconds()
        for _ in range(ROUNDS):
            await self.one_round()
        print(1e6 * (cpu_seconds() - before) / (2 * IN_FLIGHT * ROUNDS), flush=True)


async def play(name: str, behaviour: CyclicBehaviour) -> None:
    agent = Agent(f"{name}@localhost", "secret")
    await agent.start(auto_register=True)
    agent.add_behaviour(behaviour)
    print(file=sys.stderr, flush=True)
    while not behaviour.is_killed():
        await asyncio.sleep(0.2)


def await_server() -> None:
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", XMPP_PORT)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError("SPADE's server did not start")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        try:
            server = [sys.executable, "-m", "spade.cli", "run", "--host", "localhost", "--memory"]
            subprocess.Popen(server, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            await_server()
            bob = subprocess.Popen([sys.executable, __file__, "bob"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
            # It writes an empty line once it has joined.
            while bob.stderr and bob.stderr.readline().strip():
                pass
            spade.run(play("ada", Ask()))
        finally:
            for process in family()[1:]:
                process.kill()


if __name__ == "__main__":
    if sys.argv[1:] == ["bob"]:
        spade.run(play("bob", Answer()))
    else:
        main()
