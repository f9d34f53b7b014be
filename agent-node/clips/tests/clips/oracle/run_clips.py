"""Runs programs in real CLIPS. They come on stdin, and their results go to stdout, each ended by a NUL.

A result is four sections, each ended by U+0001: an error (or nothing), the printed text, the final facts, and
how many rules fired before the first whose turn the CLIPS manual leaves open (or nothing).
"""

import os
import re
import signal
import sys
import tempfile
from pathlib import Path

import clips

# Ends a program on which CLIPS would loop for ever.
PATIENCE_SECONDS = 120

ACTIVATION = re.compile(r"(==>|<==) Activation (-?\d+) +(.*)")
FIRING = re.compile(r"FIRE +\d+ (.*)")
FACT = re.compile(r"^f-(\d+) +(.*?\))$", re.MULTILINE | re.DOTALL)


class Capture(clips.Router):
    def __init__(self):
        super().__init__("capture", 40)
        self.text = {"stdout": [], "stderr": [], "stdwrn": []}

    def query(self, name):
        return name in self.text

    def write(self, name, message):
        self.text[name].append(message)

    def take(self, name):
        text = "".join(self.text[name])
        self.text[name].clear()
        return text


def firings_before_a_tie(trace):
    """Activations of one salience that one change of the facts has made may fire in any order."""
    change, fired, waiting = 0, 0, []
    for line in trace.splitlines():
        if activation := ACTIVATION.match(line):
            arrow, salience, match = activation.groups()
            if arrow == "==>":
                waiting.append((match, (salience, change)))
            else:
                waiting = without_first(waiting, match)
        elif firing := FIRING.match(line):
            ranks = [rank for match, rank in waiting if match == firing.group(1)]
            if len(ranks) != 1 or sum(rank == ranks[0] for _, rank in waiting) > 1:
                return str(fired)
            waiting = without_first(waiting, firing.group(1))
            fired += 1
        elif line.startswith(("==> f-", "<== f-")):
            change += 1
    return ""


def without_first(waiting, match):
    position = next((index for index, (other, _) in enumerate(waiting) if other == match), len(waiting))
    return waiting[:position] + waiting[position + 1 :]


def run(environment, capture, watched):
    environment.eval("(set-strategy depth)")
    for item in watched:
        environment.eval(f"(watch {item})")
    capture.take("stdout")
    environment.reset()
    environment.run()
    printed = capture.take("stdout")
    environment.eval("(progn (unwatch all) (facts *))")
    facts = sorted((int(index), fact) for index, fact in FACT.findall(capture.take("stdout")))
    return printed, "\n".join(fact for _, fact in facts)


def result(environment, capture, path, find_ties):
    try:
        environment.load(str(path))
        printed, facts = run(environment, capture, [])
        trace = run(environment, capture, ["facts", "rules", "activations"])[0] if find_ties else ""
    except clips.CLIPSError:
        return [capture.take("stderr") or "error", "", "", ""]
    return [capture.take("stderr"), printed, facts, firings_before_a_tie(trace)]


def report(sections):
    text = "".join(re.sub("[\0\1]", "?", section) + "\1" for section in sections)
    sys.stdout.buffer.write(text.encode() + b"\0")
    sys.stdout.buffer.flush()


def main():
    environment, capture = clips.Environment(), Capture()
    environment.add_router(capture)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "program.clp"
        for program in sys.stdin.buffer.read().split(b"\0")[:-1]:
            path.write_bytes(program)
            # CLIPS crashes on a few programs, so each gets a process of its own.
            if os.fork() == 0:
                signal.alarm(PATIENCE_SECONDS)
                report(result(environment, capture, path, "--ties" in sys.argv))
                os._exit(0)
            if os.wait()[1] != 0:
                report(["CLIPS crashed", "", "", ""])


if __name__ == "__main__":
    main()
