"""Runs a user's code on a thread of its own, so that an exception or a hang costs only one seat."""

import ctypes
import logging
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from queue import Empty, SimpleQueue

WAKE_SECONDS = 0.25


class Thinker:
    def __init__(self, patience: float | None) -> None:
        self._patience = patience
        self._start()

    def _start(self) -> None:
        self._jobs: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._faults: SimpleQueue[str | None] = SimpleQueue()
        self._thread = threading.Thread(target=_work, args=(self._jobs, self._faults), daemon=True)
        self._thread.start()

    def run(self, job: Callable[[], object], while_waiting: Callable[[], None]) -> str | None:
        """Gives what went wrong, if anything did."""
        self._jobs.put(job)
        waited = 0.0
        while self._patience is None or waited < self._patience:
            while_waiting()
            try:
                return self._faults.get(timeout=WAKE_SECONDS)
            except Empty:
                waited += WAKE_SECONDS
        self.close()
        # This ends a busy loop, which would slow every other seat. A blocked thread is left to end with the process.
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(Abandoned))
        self._start()
        return f"it thought for more than {self._patience:g} s"

    def close(self) -> None:
        self._jobs.put(None)


class Abandoned(SystemExit):
    """Ends a thread quietly."""


def _work(jobs: SimpleQueue[Callable[[], object] | None], faults: SimpleQueue[str | None]) -> None:
    while job := jobs.get():
        try:
            job()
        except Abandoned:
            return
        except BaseException as error:
            logging.getLogger("muss").exception("an agent has stopped")
            place = traceback.extract_tb(error.__traceback__)[-1]
            faults.put(f"{Path(place.filename).name}:{place.lineno}: {error!r}")
        else:
            faults.put(None)
