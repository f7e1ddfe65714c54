"""Time semverguard beside its peers, and at ten times the size. Linux only; needs `uv`.

A time is the median wall-clock time of the whole process. Memory is the peak of the proportional
set sizes of the process and all its descendants (workers, git) added up, sampled every few
milliseconds in one more run, which is not timed.

  startup   `--help` and `--version`, each under 0.15 s.
  goldens   Keras and TensorFlow releases, from the archives in `--corpus`. The peer parses both
            sets with protobuf's text_format and tests equality, as TensorFlow's own test does; it
            reads from folders, where semverguard reads from git.
  source    SQLAlchemy, networkx, pydantic and Django, in repositories made of their wheels. The
            peer is `griffe check` on the same two tags, or for Django `ast.parse` alone.
  confirm   `diff --confirm` of two NumPy wheels, which imports both, in under 20 s.
  scaling   Generated inputs of the largest real size and of ten times that, with no cache: at
            most 12 times the time and the memory.

semverguard runs with `--no-cache`, with an empty cache and with a warm one, and all its reports on
a pair have to be the same, byte for byte. Then it checks the working tree, with the cache warm and
the largest file edited. Peers, `confirm` and `scaling` are timed once, whatever `--repeats` says.
The exit code is 1 if a target is missed. Downloads and repositories are kept in the system's
temporary folder.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import workshop

from . import confirming, pairs, scaling
from .measure import Command, CommandError, measure
from .table import MISSED, hardware, mark, print_table

PARTS = ("startup", "goldens", "source", "confirm", "scaling")
STARTUP_SECONDS = 0.15


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.speed",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--only", default="", metavar="TEXT", help="rows whose name holds this")
    parser.add_argument("--corpus", type=Path, help="holds keras.tar.xz and tensorflow.tar.xz")
    parser.add_argument("--repeats", type=int, default=5, help="timed runs (default: 5)")
    parser.add_argument(
        "--peers",
        choices=("run", "reuse", "skip"),
        default="run",
        help="`reuse` takes their last timings, for tuning (default: run)",
    )
    parser.add_argument(
        "--earlier",
        action="append",
        default=[],
        nargs=2,
        metavar=("NAME", "COMMAND"),
        help="another installed semverguard, to run in turn with this one, with no cache",
    )
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    if "goldens" in (options.part or ()) and not options.corpus:
        parser.error("the goldens part needs --corpus")
    return options


def _startup_row(flag: str, repeats: int) -> list[str]:
    try:
        cost, _ = measure(Command([*workshop.product(), flag], Path.cwd()), repeats)
    except CommandError as error:
        return [f"`{flag}`", f"{MISSED}: {error}"]
    target = f"under {STARTUP_SECONDS} s {mark(cost.seconds < STARTUP_SECONDS)}"
    return [f"`{flag}`", f"{cost.seconds:.3f} s", target]


def _pairs(options: argparse.Namespace, parts: list[str]) -> Iterator[pairs.Pair]:
    if "goldens" in parts and options.corpus:
        chosen = (pair for pair in pairs.GOLDENS if options.only in pair[0])
        yield from (pairs.golden_pair(options.corpus, *pair) for pair in chosen)
    if "source" in parts:
        yield from (pairs.source_pair(*pair) for pair in pairs.SOURCES if options.only in pair[0])


def main() -> int:
    options = _options()
    parts, repeats = options.part or list(PARTS), options.repeats
    print(f"{hardware()}. Median of {repeats}; peers: {options.peers}.")
    if "goldens" in parts and not options.corpus:
        print("The goldens are left out: they need --corpus.")
    met = True
    flags = [flag for flag in ("--help", "--version") if options.only in flag]
    if "startup" in parts and flags:
        met &= print_table(("Command", "Time", "Target"), (_startup_row(f, repeats) for f in flags))
    if chosen := list(_pairs(options, parts)):
        earlier = dict(options.earlier)
        rows = (pairs.row(pair, repeats, options.peers, earlier) for pair in chosen)
        met &= print_table(pairs.header(earlier), rows)
    if "confirm" in parts and options.only in confirming.TITLE:
        met &= print_table(confirming.HEADER, [confirming.row()])
    inputs = [kind for kind in (*scaling.INPUTS, *scaling.HISTORIES) if options.only in kind.title]
    if "scaling" in parts and inputs:
        met &= print_table(scaling.HEADER, map(scaling.row, inputs))
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
