"""Your team's brain, in Python. docs/programs.md lists all that it knows and can answer.

Each soldier runs its own copy of this file, so variables out here are its memory. Standard output is for answers:
to log, use print(..., file=sys.stderr).
"""

import json
import sys
from typing import Any

# Skills that go with any goal. There are more: try adding dodge.
TACTICS = ["lead-target", "spare-friends"]


def choose_goal(know: dict[str, Any]) -> str:
    if not know["health_ok"] and any(item["kind"] == "health" for item in know["items"]):
        return "seek-health"
    if not know["ammo_ok"]:
        return "seek-ammo"
    if know["danger"]:
        return "attack-far"
    return "seek-enemy"


def think(know: dict[str, Any]) -> dict[str, Any]:
    """Called ten times a second."""
    return {"goal": choose_goal(know), "tactics": TACTICS, "say": ["enemy"]}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(think(json.loads(line))), flush=True)
