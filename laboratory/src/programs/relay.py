"""Runs a Python agent that calls muss.main, with this process's standard input and output for its link.

The agent connects to a port of its own loopback, so it needs no network. The first line of input is its side's key.
Usage: python -c RELAY FILE [OPTION...]
"""

import os
import random
import runpy
import socket
import sys
import threading
from contextlib import suppress

CHUNK_BYTES = 1 << 16


def read_key(link_in: int) -> str:
    """Reads a byte at a time, because what follows the line belongs to the link."""
    key = b""
    while (byte := os.read(link_in, 1)) not in (b"\n", b""):
        key += byte
    return key.decode()


def pass_down(link_in: int, agent: socket.socket) -> None:
    with suppress(OSError):
        while chunk := os.read(link_in, CHUNK_BYTES):
            agent.sendall(chunk)
    # The match is over, or muss has gone. The agent has a moment to end by itself.
    threading.Event().wait(1)
    os._exit(0)


def serve(listener: socket.socket, link_in: int, link_out: int) -> None:
    agent, _ = listener.accept()
    agent.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    threading.Thread(target=pass_down, args=(link_in, agent), daemon=True).start()
    with suppress(OSError), open(link_out, "wb") as out:
        while chunk := agent.recv(CHUNK_BYTES):
            out.write(chunk)
            out.flush()


def main() -> None:
    link_in, link_out = os.dup(0), os.dup(1)
    # What the agent prints goes to its log, and what it reads is empty.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    listener = socket.create_server(("127.0.0.1", 0))
    os.environ["MUSS_KEY"] = read_key(link_in)
    os.environ["MUSS_WORLD"] = f"127.0.0.1:{listener.getsockname()[1]}"
    threading.Thread(target=serve, args=(listener, link_in, link_out), daemon=True).start()
    random.seed(os.environ["MUSS_SEED"])
    del sys.argv[0]
    sys.path[0] = os.path.dirname(sys.argv[0])
    runpy.run_path(sys.argv[0], run_name="__main__")


main()
