"""A world process that cannot outlive its owner."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
import time
import weakref
from collections.abc import Iterable
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from ..link import Error

START_SECONDS = 60.0
POLL_SECONDS = 0.005
MAX_LOG_CHARS = 2000
SERVING = ["--in-process", "--matches=on-request", "--speed=max", "--deadline=none", "--json", "--listen=127.0.0.1:0"]


class World:
    def __init__(self, binary: str, scenario: str, options: list[str]) -> None:
        program = shutil.which(binary)
        if not program:
            raise Error(f'there is no program "{binary}": put muss on the PATH, or give binary=')
        self._folder = Path(tempfile.mkdtemp(prefix="muss-"))
        with (self._folder / "log").open("wb") as log:
            self._process = subprocess.Popen(
                [program, "world", *SERVING, f"--address-file={self._folder / 'address'}", *options, "--", scenario],
                # A launched muss exits when its input closes, which the system does however this process ends.
                env=os.environ | {"MUSS_LAUNCHED": "1", "RUST_LOG": "warn"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
            )
        self._summaries: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=_relay, args=(self._process.stdout, self._summaries), daemon=True).start()
        self.close = weakref.finalize(self, _end, self._process, self._folder, os.getpid())
        try:
            self.address = self._await_address()
        except BaseException:
            self.close()
            raise

    @property
    def pid(self) -> int:
        return self._process.pid

    def _await_address(self) -> str:
        file, gives_up_at = self._folder / "address", time.monotonic() + START_SECONDS
        while not file.exists():
            if self._process.poll() is not None or time.monotonic() > gives_up_at:
                raise self.failure("the world did not start")
            time.sleep(POLL_SECONDS)
        return file.read_text().strip()

    def next_summary(self) -> dict[str, Any]:
        """One follows the end of each match."""
        if not (line := self._summaries.get()):
            raise self.failure("the world has stopped")
        summary: dict[str, Any] = json.loads(line)
        return summary

    def failure(self, what: str) -> Error:
        log = (self._folder / "log").read_text(errors="replace")
        return Error(f"{what}\n{log[-MAX_LOG_CHARS:]}".strip())


def _relay(output: Iterable[bytes], lines: SimpleQueue[bytes]) -> None:
    """A long summary would fill the pipe and block the world, unless something always reads."""
    for line in output:
        lines.put(line)
    lines.put(b"")


def _end(process: subprocess.Popen[bytes], folder: Path, owner: int) -> None:
    # A forked worker has a copy of its parent's environments, but does not own their worlds.
    if os.getpid() == owner:
        process.kill()
        process.wait()
        if process.stdin:
            process.stdin.close()
        shutil.rmtree(folder, ignore_errors=True)
