"""Measures what a game costs, as ratios of processor time from one run.

Usage: games.py BINARY [ROUNDS]. Use a release build.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The built-in `crowd`, with things that lie among its armies, and a hook for everything that can happen to them.
CROWD_WITH_THINGS = """
local scenario = require("crowd")
local size = scenario.level.size
local function place() return { (math.random() - 0.5) * size[1], (math.random() - 0.5) * size[2] } end
if params.things then
  scenario.zones, scenario.objects = {}, {}
  for number = 1, 100 do scenario.zones[number] = { name = "zone-" .. number, at = place(), radius = 5 } end
  for number = 1, 1000 do scenario.objects[number] = { kind = "gem", at = place() } end
end
if params.referee then
  scenario.game = {}
  for hook in ("start tick finish entered left arrived touched hurt died spawned"):gmatch("%a+") do
    scenario.game[hook] = function() end
  end
end
return scenario
"""


def microseconds_an_agent_second(binary: str, runs: list[str]) -> float:
    """The processor time of these `muss run` lines together, for each second that an agent was alive."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    agent_seconds = 0.0
    for line in runs:
        words = [binary, "run", "--in-process", "--headless", "--json", *line.split()]
        agent_seconds += json.loads(subprocess.run(words, capture_output=True, check=True).stdout)["agent_seconds"]
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1e6 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) / agent_seconds


def compare(binary: str, cases: dict[str, list[str]], rounds: int) -> None:
    """The cases take turns, so that a change in the machine's load meets them all."""
    costs: dict[str, list[float]] = {name: [] for name in cases}
    for _ in range(rounds):
        for name, runs in cases.items():
            costs[name].append(microseconds_an_agent_second(binary, runs))
    medians = {name: statistics.median(measured) for name, measured in costs.items()}
    first = next(iter(medians.values()))
    for name, cost in medians.items():
        print(f"{name:44} {cost:6.0f} µs an agent-second  {cost / first:5.2f}")
    print()


def main(binary: str, rounds: str = "5") -> None:
    for brain in ["veteran", "goap"]:
        both = f"--brain blue={brain} --brain red={brain}"
        matches = {f"{name}, {brain}": [f"{name} {both} --seed {seed}" for seed in range(1, 7)] for name in ["squads", "ctf"]}
        compare(binary, matches, int(rounds))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "crowd.lua").write_text((ROOT / "scripts/scenarios/crowd.lua").read_text())
        Path(folder, "scenario.lua").write_text(CROWD_WITH_THINGS)
        crowd = f"{folder} --set agents=1000 --ticks 450"
        cases = {
            "1,000 agents, 100 zones and 1,000 objects": [f"{crowd} --set things=true"],
            "the same with a referee": [f"{crowd} --set things=true --set referee=true"],
            "the agents alone": [crowd],
        }
        compare(binary, cases, int(rounds))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
