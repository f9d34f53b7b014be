"""Prints the seconds that real CLIPS takes to evaluate an expression, and then its goals.

The arguments are a program and the expression. Any repeating happens inside CLIPS, so no Python is timed.
"""

import sys
import tempfile
import time

import clips

environment = clips.Environment()
with tempfile.NamedTemporaryFile("w", suffix=".clp") as file:
    file.write(sys.argv[1])
    file.flush()
    environment.load(file.name)
start = time.perf_counter()
environment.eval(sys.argv[2])
print(time.perf_counter() - start)
print(*(fact for fact in environment.facts() if fact.template.name == "goal"))
