"""Times `squads` with blue's brain in Lua, Python and JavaScript. They are the same brain, so they play the same match.

Usage: programs.py BINARY
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

KINDS = {"lua": "brain.lua", "python-program": "brain.py", "javascript": "brain.js"}
PLACEMENTS = {"one process": "--in-process", "nodes": "--listen=127.0.0.1:0"}
SEEDS = range(1, 4)


def times_real_time(binary: str, brain: Path, placement: str) -> float:
    """Starting muss and the programs counts too."""
    command = [binary, "run", "squads", f"--brain=blue={brain}", "--allow-programs", "--headless", "--json", placement]
    simulated = 0.0
    start = time.monotonic()
    for seed in SEEDS:
        summary = json.loads(subprocess.run([*command, f"--seed={seed}"], check=True, capture_output=True).stdout)
        if faults := [agent["fault"] for agent in summary["agents"] if "fault" in agent]:
            sys.exit(faults[0])
        simulated += summary["seconds"]
    return simulated / (time.monotonic() - start)


def main(binary: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for kind, file in KINDS.items():
            team = Path(folder, kind)
            subprocess.run([binary, "new", team, f"--brain-kind={kind}"], check=True, capture_output=True)
            for name, placement in PLACEMENTS.items():
                print(f"{kind}, {name}: {times_real_time(binary, team / file, placement):.1f} times real time")


if __name__ == "__main__":
    main(sys.argv[1])
