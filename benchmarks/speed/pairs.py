"""semverguard beside its peers, on pairs of real releases."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from benchmarks import workshop

from .measure import Command, CommandError, Cost, measure, measure_in_turn
from .table import MISSED, cost_cell, mark

MODES = ("no cache", "empty cache", "warm cache", "one edit")
EDIT_SECONDS = {"sqlalchemy": 1.5}
GOLDENS = (("keras", "2.11.0", "2.12.0"), ("tensorflow", "2.15.0", "2.16.1"))
# With how many times as fast as griffe we mean to be, with no cache and with a warm one.
SOURCES = (
    ("sqlalchemy", "2.0.35", "2.0.36", 7, 30),
    ("networkx", "3.3", "3.4", 7, 20),
    ("pydantic", "2.9.2", "2.10.0", 3, 8),
    ("django", "5.1", "5.2", 0, 0),  # griffe crashes on it, so its peer is `ast.parse` alone.
)


class Pair(NamedTuple):
    title: str
    repository: Path
    old_tag: str
    new_tag: str
    peer_name: str
    peer_arguments: Sequence[str | Path]
    # How many times faster than the peer semverguard has to be, in each mode that has a target.
    speedups: dict[str, int]
    less_memory: bool = False
    edit_seconds: float | None = None  # The target for a warm cache and one edited file.


def golden_pair(corpus: Path, name: str, old: str, new: str) -> Pair:
    tags = (f"v{old}", f"v{new}")

    def unpack(draft: Path) -> None:
        with tarfile.open(corpus / f"{name}.tar.xz") as archive:
            wanted = [entry for entry in archive if entry.name.partition("/")[0] in tags]
            archive.extractall(draft, wanted, filter="data")

    def releases() -> Iterator[tuple[str, workshop.Files]]:
        for tag in tags:
            paths = sorted((folder / tag).rglob("*.pbtxt"))
            yield tag, {f"api/golden/{p.relative_to(folder / tag)}": p.read_bytes() for p in paths}

    folder = workshop.built(f"goldens/{name}-{old}-{new}", unpack)
    repository = workshop.repository(f"{name}-goldens-{old}-{new}", releases)
    script = Path(__file__).with_name("run_protobuf.py")
    peer = (workshop.peer_python(), "-P", script, folder / tags[0], folder / tags[1])
    title = f"{name} goldens {old} to {new}"
    return Pair(title, repository, *tags, "protobuf", peer, {"no cache": 4})


def source_pair(name: str, old: str, new: str, cold: int, warm: int) -> Pair:
    repository = workshop.wheel_repository(name, [old, new])
    tags = (f"v{old}", f"v{new}")
    if not cold:
        floor = (sys.executable, "-P", Path(__file__).with_name("run_parser.py"), *tags)
        return Pair(f"{name} {old} to {new}", repository, *tags, "ast.parse", floor, {})
    griffe = workshop.peer_python().with_name("griffe")
    peer: list[str | Path] = [griffe, "check", name, "--against", tags[0], "--base-ref", tags[1]]
    speedups = {"no cache": cold, "warm cache": warm}
    title = f"{name} {old} to {new}"
    return Pair(title, repository, *tags, "griffe", peer, speedups, True, EDIT_SECONDS.get(name))


def check(repository: Path, old_tag: str, new_tag: str, *options: str) -> Command:
    refs = ["--from", old_tag, "--to", new_tag]
    return Command([*workshop.product(), "check", *refs, "--format", "json", *options], repository)


def _delete_stray_branches(repository: Path) -> None:
    """griffe makes a branch for each side, and does not start where an earlier run left one."""
    git = ["git", "-C", str(repository), "branch"]
    listing = subprocess.check_output([*git, "--list", "--format=%(refname:short)", "griffe-*"])
    if names := listing.decode().split():
        subprocess.run([*git, "--quiet", "--delete", "--force", *names], check=True)


def _peer_cost(pair: Pair, reuse: bool) -> Cost:
    """A peer is timed once, since it takes most of the benchmark's time."""
    saved = workshop.WORK / "timings" / f"{pair.repository.name}-{pair.peer_name}.json"
    if not (reuse and saved.exists()):
        tidy = partial(_delete_stray_branches, pair.repository)
        cost, _ = measure(Command(pair.peer_arguments, pair.repository, prepare=tidy), 1)
        saved.parent.mkdir(exist_ok=True)
        saved.write_text(json.dumps(cost))
    return Cost(*json.loads(saved.read_text()))


@contextmanager
def _editing(repository: Path) -> Iterator[Callable[[], object]]:
    """A way to give the largest module or golden a text that no cache has seen."""
    files = (path for kind in ("*.py", "*.pbtxt") for path in repository.rglob(kind))
    largest = max(files, key=lambda path: path.stat().st_size)
    text, edits = largest.read_bytes(), count()
    try:
        yield lambda: largest.write_bytes(b"# Edit %d.\n%b" % (next(edits), text))
    finally:
        largest.write_bytes(text)


def _costs(pair: Pair, repeats: int, earlier: Mapping[str, str]) -> tuple[dict[str, Cost], bool]:
    """The cost of each mode and earlier release, and whether our runs printed the same report."""
    sides = (pair.repository, pair.old_tag, pair.new_tag)
    with tempfile.TemporaryDirectory() as scratch:
        cache = Path(scratch, "cache")
        environment = {**os.environ, "SEMVERGUARD_CACHE_DIR": str(cache)}
        cold, cached = check(*sides, "--no-cache"), check(*sides)._replace(environment=environment)
        options = cold.arguments[len(workshop.product()) :]
        commands = {
            "no cache": cold,
            **{name: cold._replace(arguments=[path, *options]) for name, path in earlier.items()},
            "empty cache": cached._replace(prepare=lambda: shutil.rmtree(cache, True)),
            "warm cache": cached,  # The mode before it has filled the cache.
        }
        results = measure_in_turn(commands, repeats)
        reports = {each for mode in MODES if mode in results for each in results[mode][1]}
        arguments = [*workshop.product(), "check", "--from", pair.old_tag, "--format", "json"]
        with _editing(pair.repository) as edit:
            edited = cached._replace(arguments=arguments, prepare=edit)
            results["one edit"] = measure(edited, repeats)
    return {mode: cost for mode, (cost, _) in results.items()}, len(reports) == 1 and all(reports)


def header(earlier: Mapping[str, str]) -> list[str]:
    return ["Work", "Peer", *map(str.capitalize, MODES), *earlier, "Targets"]


def row(pair: Pair, repeats: int, peers: str, earlier: Mapping[str, str]) -> list[str]:
    """`earlier` has the command of each release to stand beside, by its name."""
    peer, peer_cell = None, "not run"
    try:
        if peers != "skip":
            peer = _peer_cost(pair, reuse=peers == "reuse")
            peer_cell = f"{pair.peer_name} {cost_cell(peer)}"
        costs, identical = _costs(pair, repeats, earlier)
    except CommandError as error:
        return [pair.title, peer_cell, f"{MISSED}: {error}"]
    cells = {name: cost_cell(costs[name]) for name in (*MODES, *earlier)}
    cold, targets = costs["no cache"], []
    for name in earlier:
        cells[name] += f", ours {cold.seconds / costs[name].seconds:.2f} of it"
    if peer:
        speedups = {mode: peer.seconds / costs[mode].seconds for mode in MODES}
        cells |= {mode: f"{cells[mode]}, {speedups[mode]:.1f}x" for mode in MODES}
        targets = [f"{m} {x}x {mark(speedups[m] >= x)}" for m, x in pair.speedups.items()]
        if pair.less_memory:
            targets.append(f"less memory {mark(cold.megabytes < peer.megabytes)}")
    if limit := pair.edit_seconds:
        targets.append(f"one edit in {limit} s {mark(costs['one edit'].seconds <= limit)}")
    targets.append(f"same report {mark(identical)}")
    return [pair.title, peer_cell, *cells.values(), "; ".join(targets)]
