"""Plays matches under the real pyGOMAS, and prints one line of JSON for each.

Usage: PYTHON original.py MATCHES SECONDS, where PYTHON has pyGOMAS. compare.py starts it in a network namespace of its
own, in which it runs Prosody as the XMPP server.
"""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOLDIERS = 4
ALLIES = 2
TRIES_PER_MATCH = 3
PATIENCE_SECONDS = 60
CERTIFY = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout localhost.key -out localhost.crt"
PROSODY = """
run_as_root = true
data_path = "{folder}"
certificates = "{folder}"
interfaces = {{ "127.0.0.1" }}
modules_enabled = {{ "roster", "saslauth", "tls", "register" }}
modules_disabled = {{ "s2s" }}
allow_registration = true
authentication = "internal_plain"
log = {{ info = "*console" }}
VirtualHost "localhost"
"""
# Its XMPP library asks DNS even for localhost, and the namespace has no DNS.
PYGOMAS = """
import aioxmpp.network, pygomas.cli
async def no_records(*_, **__): return None
aioxmpp.network.lookup_srv = no_records
pygomas.cli.cli()
"""


@contextmanager
def running(command: list[str], log: Path, folder: Path) -> Iterator[int]:
    """Gives the id of the process."""
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, cwd=folder)
    try:
        yield process.pid
    finally:
        process.kill()
        process.wait()


def wait_until(holds: Callable[[], object], seconds: float) -> bool:
    deadline = time.time() + seconds
    while not holds():
        if time.time() > deadline:
            return False
        time.sleep(0.25)
    return True


def times_of(pattern: str, log: Path) -> list[float]:
    lines = (line for line in log.read_text().splitlines() if re.search(pattern, line))
    return [datetime.fromisoformat(line[:23]).timestamp() for line in lines]


def cpu_seconds(processes: list[int]) -> float:
    stats = (Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split() for process in processes)
    return sum(int(fields[11]) + int(fields[12]) for fields in stats) / os.sysconf("SC_CLK_TCK")


def end_of(referee_log: Path, troops_log: Path) -> float | None:
    """The manager may miss a death, if the soldier's last report had it alive. The match is over all the same."""
    deaths = times_of(r"raider_\d@localhost: DEAD", troops_log)
    dead = set(re.findall(r"(raider_\d)@localhost: DEAD", troops_log.read_text()))
    return min(times_of("Match took", referee_log) + (deaths[-1:] if len(dead) == ALLIES else []), default=None)


def has_started_well(troops_log: Path) -> bool:
    """A soldier may lose its connection as it logs in, or hear of its objective before it has the map."""
    wait_until(lambda: len(times_of("has its objective", troops_log)) == SOLDIERS, 5)
    text = troops_log.read_text()
    told = re.finditer(r"agent: (\S+), has its objective", text)
    return sum(f"position for agent {line[1]}" in text[: line.start()] for line in told) == SOLDIERS


def play(folder: Path, server: int, limit: float) -> dict[str, object] | None:
    """Gives None after a false start. Time and CPU count from the signal to fight, so logging in is left out."""
    pygomas = [sys.executable, "-c", PYGOMAS]
    referee_log = folder / "manager.log"
    troops_log = folder / "troops.log"
    manage = f"manager -v -j cmanager@localhost -sj cservice@localhost -np {SOLDIERS} -m yard -t 999 -mp".split()
    with running([*pygomas, *manage, str(HERE)], referee_log, folder) as referee:
        if not wait_until(lambda: times_of("Added DinObject", referee_log), PATIENCE_SECONDS):
            sys.exit(f"pyGOMAS's manager did not start:\n{referee_log.read_text()[-2000:]}")
        with running([*pygomas, "run", "-v", "-g", "game.json", "-mp", str(HERE)], troops_log, HERE) as troops:
            wait_until(lambda: re.search("has its objective|Traceback", troops_log.read_text()), PATIENCE_SECONDS)
            cpu_before = cpu_seconds([server, referee, troops])
            if not has_started_well(troops_log):
                return None
            start = times_of("has its objective", troops_log)[0]
            wait_until(lambda: end_of(referee_log, troops_log), start + limit - time.time())
            cpu = cpu_seconds([server, referee, troops]) - cpu_before
    if re.search("Exception running behaviour .*BDIBehaviour", troops_log.read_text()):
        sys.exit("a soldier has failed:\n" + "".join(re.findall(r".*(?:Error|Exception).*\n", troops_log.read_text())))
    end = end_of(referee_log, troops_log)
    taken = times_of("got the objective pack", referee_log)
    return {
        "winner": "allied" if "Team: ALLIED" in referee_log.read_text() else "axis",
        "seconds": end - start if end else limit,
        "flag_seconds": taken[0] - start if taken else None,
        "shots": len(times_of(r" shot!$", troops_log)),
        "hits": len(times_of("Victim hit", referee_log)),
        "cpu_seconds": cpu,
    }


@contextmanager
def prosody(folder: Path) -> Iterator[int]:
    """Each match has its own, since a server keeps the last messages of one for the next."""
    subprocess.run(CERTIFY.split(), cwd=folder, check=True, capture_output=True)
    settings = folder / "prosody.cfg.lua"
    settings.write_text(PROSODY.format(folder=folder))
    log = folder / "prosody.log"
    with running(["prosody", "-F", "--config", str(settings)], log, folder) as server:
        if not wait_until(lambda: "Activated service 'c2s'" in log.read_text(), PATIENCE_SECONDS):
            sys.exit(f"Prosody did not start:\n{log.read_text()}")
        yield server


def main() -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("this runs only in a network namespace that has nothing but loopback")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    wanted, limit = int(sys.argv[1]), float(sys.argv[2])
    played = 0
    for _ in range(TRIES_PER_MATCH * wanted):
        with tempfile.TemporaryDirectory() as folder, prosody(Path(folder)) as server:
            match = play(Path(folder), server, limit)
        if match:
            print(json.dumps(match), flush=True)
            played += 1
        if played == wanted:
            return
    sys.exit("pyGOMAS has had too many false starts")


if __name__ == "__main__":
    main()
