"""Plays one set-up under the real pyGOMAS and under muss, and compares what happens and what it costs.

Usage: compare.py BINARY PYTHON [MATCHES], where PYTHON has pyGOMAS. It needs root for a network namespace, and Prosody,
openssl and iproute2. pyGOMAS plays in real time, so give it a core to itself. It fails if muss, in one
process, takes a fiftieth of pyGOMAS's processor time or more.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
TIME_LIMIT = 45
FIRST_SEED = 101
MOST_COST = 1 / 50

Match = dict[str, Any]


def output_of(*command: object) -> str:
    finished = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if finished.returncode != 0:
        sys.exit(finished.stdout + finished.stderr)
    return finished.stdout


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def play_in_muss(binary: str, folder: Path, seed: int, flags: str = "") -> Match:
    """Its processor time is that of the whole command, from its start."""
    before = cpu_of_children()
    options = f"--headless --json --seed {seed} --set time={TIME_LIMIT} {flags}".split()
    summary = json.loads(output_of(binary, "run", folder, *options))

    def total(metric: str) -> float:
        return sum(agent.get("metrics", {}).get(metric, 0) for agent in summary["agents"])

    return {
        "winner": summary["winner"],
        "seconds": summary["seconds"],
        "flag_seconds": total("seconds_to_flag") or None,
        "shots": total("rounds_fired"),
        "hits": total("enemy_hits") + total("friend_hits"),
        "cpu_seconds": cpu_of_children() - before,
    }


def mean_and_spread(matches: list[Match], key: str) -> str:
    values = [match[key] for match in matches if match[key] is not None]
    return f"{statistics.mean(values):.1f} ± {statistics.stdev(values):.1f}" if len(values) > 1 else "-"


def cost(matches: list[Match]) -> float:
    return sum(match["cpu_seconds"] for match in matches) / sum(match["seconds"] for match in matches)


def column(matches: list[Match]) -> dict[str, object]:
    return {
        "Matches": len(matches),
        "The allies win": sum(match["winner"] == "allied" for match in matches),
        "The flag is taken": sum(match["flag_seconds"] is not None for match in matches),
        "Seconds to the flag": mean_and_spread(matches, "flag_seconds"),
        "Seconds of a match": mean_and_spread(matches, "seconds"),
        "Shots": mean_and_spread(matches, "shots"),
        "Hits": mean_and_spread(matches, "hits"),
        "Processor ms for a second of play": f"{1000 * cost(matches):.1f}",
    }


def main() -> None:
    binary, python = sys.argv[1:3]
    count = int(sys.argv[3]) if len(sys.argv) > 3 else 10
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "yard"
        output_of(binary, "import", "pygomas", HERE / "game.json", "--map", HERE / "yard", "--out", folder)
        # Matches are cheap here, so more of them show where pyGOMAS's few lie.
        ours = [play_in_muss(binary, folder, FIRST_SEED + number, "--in-process") for number in range(5 * count)]
        apart = [play_in_muss(binary, folder, FIRST_SEED + number) for number in range(3)]
    lines = output_of("unshare", "--net", python, HERE / "original.py", count, TIME_LIMIT)
    print(lines)
    theirs = [json.loads(line) for line in lines.splitlines()]
    print("| | pyGOMAS | muss |\n|---|---|---|")
    for (name, their_value), our_value in zip(column(theirs).items(), column(ours).values(), strict=True):
        print(f"| {name} | {their_value} | {our_value} |")
    ratio = cost(ours) / cost(theirs)
    print(f"\nmuss takes 1/{1 / ratio:.0f} of pyGOMAS's processor time in one process,")
    print(f"and 1/{cost(theirs) / cost(apart):.0f} with a process for the world and for each side.")
    sys.exit(ratio >= MOST_COST)


if __name__ == "__main__":
    main()
