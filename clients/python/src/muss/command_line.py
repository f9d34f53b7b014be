"""The options that every agent program shares with `muss agent`."""

import argparse
import sys

from .crew import Think
from .link import DEFAULT_ADDRESS, Error
from .node import DEFAULT_PATIENCE_SECONDS, DEFAULT_WAIT_SECONDS, play

INTERRUPTED = 130


def main(think: Think) -> None:
    """Plays with the options of the command line, and prints how each match ended."""
    parser = argparse.ArgumentParser(description="Take seats in a muss world, and play them.")
    add = parser.add_argument
    add("--world", metavar="HOST:PORT", help=f"default: MUSS_WORLD, or {DEFAULT_ADDRESS}")
    add("--key", help="default: MUSS_KEY")
    add("--name", dest="names", action="append", default=[], help="a seat (repeatable); default: every external one")
    add("--association", help="take only the external seats of this association")
    add("--interface", metavar="ADDRESS", help="for the radio, instead of the one that the link uses")
    add("--patience", type=float, default=DEFAULT_PATIENCE_SECONDS, help="seconds that one thought may take, or inf")
    add("--wait", type=float, default=DEFAULT_WAIT_SECONDS, help="seconds to wait for the world, or inf")
    try:
        for outcome in play(think, **vars(parser.parse_args())):
            print(f"victory for {outcome.winner}" if outcome.winner else f"no winner: {outcome.ended}")
    except Error as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
