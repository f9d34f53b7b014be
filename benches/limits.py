"""Measures what input past a limit costs to refuse, and how the cost of good input grows with its size.

Usage: limits.py BINARY [refusals|growth|baking]. It needs Linux. Times are the processor's, so a busy machine hardly changes
them. It fails if an input is not refused by name under the memory cap, or if a good one is.
"""

import os
import resource
import struct
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

MEMORY_CAP = 1 << 30
CPU_CAP_SECONDS = 120
# Growth is judged by the quickest of so many runs, since these take only milliseconds.
TRIES = 5
BAKING_TRIES = 3
Maker = Callable[[], str | bytes]


def scenario(more: str = "", before: str = "", agents: str = "{ name = 'a', association = 's' }") -> str:
    return f"{before}\nreturn {{ society = {{ {{ name = 's' }} }}, agents = {{ {agents} }}, {more} }}"


def crowd(count: int) -> str:
    return scenario("level = { size = { 500, 500 } }", agents=f"{{ name = 'a', association = 's', count = {count} }}")


def walls(count: int) -> str:
    wall = "{ at = { 5 + i % 400, 5 + i // 400 }, size = { 0.5, 1, 0.5 } }"
    return scenario("level = { size = { 1000, 1000 }, walls = w }", f"w = {{}} for i = 1, {count} do w[i] = {wall} end")


def triangles(count: int) -> str:
    corners = "".join(f"v {5 + n // 2 % 400 / 10} {n % 2} {5 + n // 800 / 20}\n" for n in range(count + 2))
    return corners + "".join(f"f {n} {n + 1} {n + 2}\n" for n in range(1, count + 1))


def rules(count: int) -> str:
    return "".join(
        f"(defrule r{n} (danger) (f{n} ?x&:(> ?x 1)) => (assert (f{(n + 1) % count} 2)))\n" for n in range(count)
    )


def thresholds(count: int) -> str:
    return "".join(f"(defrule r{n} (f {n}) => )(defrule s{n} (g ?x) (test (> ?x {n})) =>)\n" for n in range(count // 2))


def tree(nodes: str) -> str:
    return f"<root BTCPP_format='4'><BehaviorTree ID='T'>{nodes}</BehaviorTree></root>"


def leaves(count: int) -> str:
    return tree("<Sequence>" + "<Pursue goal='flee'/>\n" * count + "</Sequence>")


def doubling_trees() -> str:
    twice = "<BehaviorTree ID='{0}'><Sequence><SubTree ID='{1}'/><SubTree ID='{1}'/></Sequence></BehaviorTree>"
    last = "<BehaviorTree ID='30'><Pursue goal='flee'/></BehaviorTree>"
    return f"<root main_tree_to_execute='0'>{''.join(twice.format(n, n + 1) for n in range(30))}{last}</root>"


def grid(width: int, height: int) -> str:
    return f"type octile\nheight {height}\nwidth {width}\nmap\n" + ("." * width + "\n") * height


def problems(count: int, width: int = 8, height: int = 8) -> str:
    return "version 1\n" + f"0 m {width} {height} 0 0 7 0 7\n" * count


def hollow_recording() -> bytes:
    """A good header, and then a plan of nine million empty brains."""

    def record(opcode: int, body: bytes) -> bytes:
        return struct.pack("<BQ", opcode, len(body)) + body

    def message(channel: int, topic: bytes, data: bytes) -> bytes:
        opening = struct.pack("<HHI", channel, 0, len(topic)) + topic + bytes(8)
        return record(4, opening) + record(5, struct.pack("<HIQQ", channel, 0, 0, 0) + data)

    return b"\x89MCAP0\r\n" + message(1, b"/header", b"\x08\x01") + message(2, b"/plan", b"\x22\x00" * 9_000_000)


def avatar(model: bytes) -> bytes:
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("models/players/a/lower.md3", model)
        file.seek(0)
        return file.read()


WITH_MODEL = scenario("level = { models = { { file = 'm.obj', at = { 0, 0 } } } }")
CHECK_LUA, CHECK_CLP, CHECK_XML = "check s.lua", "check b.clp", "check b.xml"
VIEW, PATH = "view --avatar a.pk3 --screenshot a.png", "path m.map --scen p.scen"
# What is too much, the command, its files, and words of its error.
REFUSALS: list[tuple[str, str, dict[str, Maker], str]] = [
    ("a script's size", CHECK_LUA, {"s.lua": lambda: " " * (50 << 20)}, "at most"),
    ("a scenario's steps", CHECK_LUA, {"s.lua": lambda: "while true do end"}, "steps"),
    ("a scenario's memory", CHECK_LUA, {"s.lua": lambda: "s = 'x' while true do s ..= s end"}, "memory"),
    ("steps that fill memory", CHECK_LUA, {"s.lua": lambda: "while true do s = string.rep('x', 1e6) end"}, "steps"),
    ("Lua's nesting", CHECK_LUA, {"s.lua": lambda: "return " + "{" * 1_000_000}, "s.lua"),
    ("a table's entries", CHECK_LUA, {"s.lua": lambda: "return table.create(2e6, 1)"}, "entries"),
    ("agents", CHECK_LUA, {"s.lua": lambda: crowd(10**9)}, "count"),
    ("solids", CHECK_LUA, {"s.lua": lambda: walls(100_001)}, "limit"),
    ("map cells", CHECK_LUA, {"s.lua": lambda: scenario("level = { size = { 9e3, 9e3 }, cell = 0.5 }")}, "cells"),
    ("triangles", CHECK_LUA, {"s.lua": lambda: WITH_MODEL, "m.obj": lambda: triangles(500_001)}, "triangles"),
    (
        "47 MiB of triangles",
        CHECK_LUA,
        {"s.lua": lambda: WITH_MODEL, "m.obj": lambda: "f 1 2 3\n" * 6_100_000},
        "triangles",
    ),
    ("a model's size", CHECK_LUA, {"s.lua": lambda: WITH_MODEL, "m.obj": lambda: "#" * (49 << 20)}, "MiB"),
    ("a brain's steps", "run duel --brain red=b.lua", {"b.lua": lambda: "while true do end"}, "steps"),
    ("a rule file's size", CHECK_CLP, {"b.clp": lambda: rules(20_000)}, "longer"),
    ("parentheses", CHECK_CLP, {"b.clp": lambda: "(" * 1_000_000}, "nested"),
    ("alternatives", CHECK_CLP, {"b.clp": lambda: f"(defrule r {'(or (a) (b))' * 60} =>)"}, "b.clp:1"),
    ("steps to load rules", CHECK_CLP, {"b.clp": lambda: "(defglobal ?*x* = (while TRUE do))"}, "steps"),
    ("a tree's depth", CHECK_XML, {"b.xml": lambda: tree("<Sequence>" * 400_000)}, "deep"),
    ("a tree's nodes", CHECK_XML, {"b.xml": lambda: leaves(180_000)}, "nodes"),
    ("subtrees that double", CHECK_XML, {"b.xml": doubling_trees}, "nodes"),
    ("genes", "check b.gp", {"b.gp": lambda: "(version 1) (base veteran) (main" + " (wave" * 600_000}, "genes"),
    ("a message's size", "say (tell" + "".join(f"\t:k{n}\tv" for n in range(12_000)) + ")", {}, "bytes"),
    ("a message's depth", "say (tell\t:content\t" + "(" * 1000, {}, "deep"),
    ("a .map's size", PATH, {"m.map": lambda: grid(3000, 3000), "p.scen": lambda: problems(1)}, "m.map"),
    ("problems", PATH, {"m.map": lambda: grid(8, 8), "p.scen": lambda: problems(200_001)}, "problems"),
    ("a recording's parts", "replay r.mcap", {"r.mcap": hollow_recording}, "parts"),
    ("a zip that unpacks to 200 MiB", VIEW, {"a.pk3": lambda: avatar(bytes(200 << 20))}, "MiB"),
    ("an MD3's frames", VIEW, {"a.pk3": lambda: avatar(b"IDP3\x0f\0\0\0" + b"\xff" * 200)}, "frames"),
    ("a checkpoint's size", "evolve --resume --out e.gp", {"e.checkpoint": lambda: b"{" * (129 << 20)}, "MiB"),
    ("a batch's matches", "batch duel --seeds 1..99999999999", {}, "at most"),
]


def recording(ticks: int) -> dict[str, Maker]:
    def record() -> bytes:
        soldiers = "{ name = 'a', association = 's', count = 20 }"
        Path("r.lua").write_text(scenario("time_limit = 9000", agents=soldiers))
        line = f"run r.lua --headless --in-process --ticks {ticks} --record r.mcap"
        subprocess.run([BINARY, *line.split()], check=True, capture_output=True)
        return Path("r.mcap").read_bytes()

    return {"r.mcap": record}


# What grows, its smaller amount, the command, and its files at an amount.
GROWTH: list[tuple[str, int, str, Callable[[int], dict[str, Maker]]]] = [
    ("agents", 1000, CHECK_LUA, lambda n: {"s.lua": lambda: crowd(n)}),
    ("walls", 5000, CHECK_LUA, lambda n: {"s.lua": lambda: walls(n)}),
    ("triangles", 20_000, CHECK_LUA, lambda n: {"s.lua": lambda: WITH_MODEL, "m.obj": lambda: triangles(n)}),
    ("rules", 700, CHECK_CLP, lambda n: {"b.clp": lambda: rules(n)}),
    ("thresholds", 700, CHECK_CLP, lambda n: {"b.clp": lambda: thresholds(n)}),
    ("tree nodes", 400, CHECK_XML, lambda n: {"b.xml": lambda: leaves(n)}),
    ("map rows", 100, PATH, lambda n: {"m.map": lambda: grid(1000, n), "p.scen": lambda: problems(1, 1000, n)}),
    ("problems", 10_000, PATH, lambda n: {"m.map": lambda: grid(8, 8), "p.scen": lambda: problems(n)}),
    ("ticks verified", 1000, "replay r.mcap --verify", recording),
    ("ticks exported", 1000, "export r.mcap", recording),
    ("ticks reported", 1000, "report r.mcap", recording),
]


def baked(finder: str, size: tuple[int, int], parts: str = "", count: int = 0) -> dict[str, Maker]:
    """A level with `count` parts in its lists, spread evenly. `parts` adds one, at the place `at`."""
    across = max(round((count * size[0] / size[1]) ** 0.5), 1)
    step = 0.9 * size[0] / across
    script = f"""l = {{ size = {{ {size[0]}, {size[1]} }}, cell = 0.5, navigation = {{ {finder} }} }}
        for _, list in {{ 'areas', 'walls', 'pillars', 'ladders', 'models' }} do l[list] = {{}} end
        for i = 1, {count} do
            local at = {{ ((i - 1) % {across} + 0.5) * {step} - {0.45 * size[0]},
                ((i - 1) // {across} + 0.5) / {-(-count // across)} * {0.8 * size[1]} - {0.4 * size[1]} }}
            {parts}
        end"""
    agent = f"{{ name = 'a', association = 's', at = {{ {1 - size[0] / 2}, 0 }} }}"
    return {"s.lua": lambda: scenario("level = l", script, agent), "m.obj": lambda: PYRAMID}


PYRAMID = "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nv 0.5 2 0.5\nf 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n"
AREA = "l.areas[i] = { at = at, size = { 1, 1 }, cost = 2 + i % 5, facing = i * 7 % 90 }"
WALL = "l.walls[i] = { at = at, size = { 1, 2, 0.5 }, facing = i * 7 % 180 }"
LADDER = "l.walls[i] = { at = at, size = { 2, 3, 2 } } l.ladders[i] = { at = { at[1], at[2] - 1 }, height = 3 }"
MODEL = "l.models[i] = { file = 'm.obj', at = at }"
GRID, CLUSTERS, MESH = "finder = 'astar'", "finder = 'hpa', levels = 3", "finder = 'navmesh'"
FINDERS = {"astar": GRID, "hpa": CLUSTERS, "navmesh": MESH}
BAKE = "run s.lua --headless --in-process --ticks 1"
# As GROWTH. Each is baked for one soldier, who then plays one tick.
BAKING = [
    ("m of road, navmesh", 100, BAKE, lambda n: baked(MESH, (n, 30))),
    *[(f"m of road, {name}", 1000, BAKE, lambda n, f=f: baked(f, (n, 30))) for name, f in FINDERS.items()],
    *[(f"m with walls, {name}", 200, BAKE, lambda n, f=f: baked(f, (n, 30), WALL, n)) for name, f in FINDERS.items()],
    ("areas on 60 m", 10, BAKE, lambda n: baked(MESH, (60, 60), AREA, n)),
    ("areas on 60 m", 100, BAKE, lambda n: baked(MESH, (60, 60), AREA, n)),
    ("areas on 200 m", 100, BAKE, lambda n: baked(MESH, (200, 200), AREA, n)),
    ("areas and m of road", 100, BAKE, lambda n: baked(MESH, (n, 30), AREA, n)),
    *[(f"walls, {name}", 500, BAKE, lambda n, f=f: baked(f, (200, 200), WALL, n)) for name, f in FINDERS.items()],
    *[(f"models, {name}", 100, BAKE, lambda n, f=f: baked(f, (100, 100), MODEL, n)) for name, f in FINDERS.items()],
    ("ladders", 25, BAKE, lambda n: baked(MESH, (100, 100), LADDER, n)),
]


def limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_CAP_SECONDS, CPU_CAP_SECONDS))


def measure(command: str, files: dict[str, Maker]) -> tuple[int, str, float, float]:
    """The exit status, the errors, the seconds and the peak of MiB."""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # A child inherits its parent's peak of memory, so the files are made in another.
        if os.fork() == 0:
            for name, make in files.items():
                contents = make()
                Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
            os._exit(0)
        os.wait()
        with open("errors", "w") as errors:
            words = [BINARY, *command.split(" ")]
            child = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=errors, preexec_fn=limit_resources)  # noqa: PLW1509
        _, status, used = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        return child.returncode, Path("errors").read_text(), used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def refusals() -> int:
    failures = 0
    for what, command, files, words in REFUSALS:
        status, errors, seconds, memory = measure(command, files)
        print(f"{what:32}{seconds:6.2f} s {memory:5.0f} MiB")
        if status != 2 or words not in errors:
            print(f"  error: expected status 2 and {words!r}, and got {status}: {errors[:300]}")
            failures += 1
    print(f"refusals: {len(REFUSALS) - failures} passed, {failures} failed")
    return failures


def growth(cases: list = GROWTH, repeats: int = TRIES) -> int:
    failures = 0
    for what, amount, command, files in cases:
        tries = [[measure(command, files(size)) for _ in range(repeats)] for size in (amount, 10 * amount)]
        runs = [min(same, key=lambda run: run[2]) for same in tries]
        (_, _, time, memory), (_, _, more_time, more_memory) = runs
        times = f"{time:.3f} to {more_time:.3f} s (x{more_time / time:.1f})"
        memories = f"{memory:.0f} to {more_memory:.0f} MiB (x{more_memory / memory:.1f})"
        print(f"{f'{amount} to {10 * amount} {what}':36}{times:30}{memories}")
        for status, errors, _, _ in runs:
            if status != 0 or "no mesh" in errors:
                print(f"  error: status {status}: {errors[:300]}")
                failures += 1
    return failures


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    BINARY = str(Path(sys.argv[1]).resolve())
    parts = {"refusals": refusals, "growth": growth, "baking": lambda: growth(BAKING, BAKING_TRIES)}
    sys.exit(min(sum(parts[name]() for name in sys.argv[2:] or parts), 1))
