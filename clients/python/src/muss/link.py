"""The link to a world: protobuf frames over TCP, each after its length."""

import hmac
import socket
import time
from contextlib import suppress

from google.protobuf.message import DecodeError

from . import muss_pb2 as wire

VERSION = 1
DEFAULT_ADDRESS = "127.0.0.1:7700"
MAX_FRAME_BYTES = 64 << 20
PREFIX_BYTES = 4
READ_BYTES = 1 << 16
HEARTBEAT_SECONDS = 1.0
HANDSHAKE_SECONDS = 5.0


class Error(Exception):
    """A world cannot be started, reached or played in."""


class Broken(Error):
    """Trouble that may pass, so that trying again makes sense."""


def split_address(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 1 << 16):
        raise Error(f'"{address}" is not an address: write HOST:PORT, as in {DEFAULT_ADDRESS}')
    return host.strip("[]"), int(port)


class Link:
    """A connection that the world has welcomed."""

    def __init__(self, address: str, hello: wire.Hello, key: str | None = None) -> None:
        try:
            self._socket = socket.create_connection(split_address(address), HANDSHAKE_SECONDS)
        except OSError as cause:
            raise Broken(f"no world answers at {address}: {cause}") from cause
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        self._socket.settimeout(HEARTBEAT_SECONDS)
        self._unread = bytearray()
        self._spoke_at = time.monotonic()
        self._silence_limit = HANDSHAKE_SECONDS
        try:
            self.welcome = self._introduce(hello, key)
        except BaseException:
            self.close()
            raise
        self._silence_limit = self.welcome.silence_limit_ms / 1000 or float("inf")

    def _introduce(self, hello: wire.Hello, key: str | None) -> wire.Welcome:
        hello.version = VERSION
        self.send(wire.ToWorld(hello=hello))
        answer = self.receive()
        if answer.HasField("challenge"):
            if not key:
                raise Error("this world needs a key: give --key or set MUSS_KEY")
            mac = hmac.digest(key.strip().encode(), answer.challenge.nonce, "sha256")
            self.send(wire.ToWorld(proof=wire.Proof(mac=mac)))
            answer = self.receive()
        if not answer.HasField("welcome"):
            raise Error("the hello got no welcome: is the other end muss?")
        return answer.welcome

    @property
    def interface(self) -> str:
        """The interface for the radio. Groups are IPv4, so an IPv6 link keeps its multicast on loopback."""
        host: str = self._socket.getsockname()[0]
        return "127.0.0.1" if ":" in host or host.startswith("127.") else host

    def send(self, frame: wire.ToWorld) -> None:
        body = frame.SerializeToString()
        self._spoke_at = time.monotonic()
        try:
            self._socket.sendall(len(body).to_bytes(PREFIX_BYTES) + body)
        except OSError:
            # Half a frame may have left. The break shows when the link is read, after the world's last words.
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_WR)

    def keep_alive(self) -> None:
        if time.monotonic() - self._spoke_at >= HEARTBEAT_SECONDS:
            self.send(wire.ToWorld(heartbeat=wire.Heartbeat()))

    def receive(self) -> wire.FromWorld:
        """The next frame that is not a heartbeat. A refusal is raised."""
        while True:
            try:
                frame = wire.FromWorld.FromString(self._next_body())
            except DecodeError as cause:
                raise Error("the link carried something that is not a muss frame") from cause
            kind = frame.WhichOneof("kind")
            if kind == "refusal":
                raise (Broken if frame.refusal.for_now else Error)(f"the world refused: {frame.refusal.reason}")
            if kind not in (None, "heartbeat"):
                return frame
            self.keep_alive()

    def _next_body(self) -> bytes:
        unread = self._unread
        while True:
            if len(unread) >= PREFIX_BYTES:
                end = PREFIX_BYTES + int.from_bytes(unread[:PREFIX_BYTES])
                if end > MAX_FRAME_BYTES:
                    raise Error(f"the link carried a frame of {end} bytes: is the other end muss?")
                if len(unread) >= end:
                    body = bytes(unread[PREFIX_BYTES:end])
                    del unread[:end]
                    return body
            unread += self._read()

    def _read(self) -> bytes:
        silence = 0.0
        while silence <= self._silence_limit:
            try:
                if piece := self._socket.recv(READ_BYTES):
                    return piece
            except TimeoutError:
                silence += HEARTBEAT_SECONDS
                self.keep_alive()
            except OSError as cause:
                raise Broken(f"the link broke: {cause}") from cause
            else:
                raise Broken("the link was closed")
        raise Broken("the link fell silent")

    def close(self) -> None:
        self._socket.close()


def ask_status(address: str, key: str | None = None) -> wire.Status:
    link = Link(address, wire.Hello(status=wire.StatusRole()), key)
    try:
        return link.receive().status
    finally:
        link.close()
