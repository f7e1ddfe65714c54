"""semverguard beside its peers, on pairs of real releases."""

import json
import os
import shutil
import sys
import tarfile
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import workshop

from .measure import Command, CommandError, Cost, measure
from .table import MISSED, cost_cell, mark

HEADER = ("Work", "Peer", "No cache", "Empty cache", "Warm cache", "Targets")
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
    return Pair(f"{name} {old} to {new}", repository, *tags, "griffe", peer, speedups, True)


def check(repository: Path, old_tag: str, new_tag: str, *options: str) -> Command:
    refs = ["--from", old_tag, "--to", new_tag]
    return Command([*workshop.product(), "check", *refs, "--format", "json", *options], repository)


def _peer_cost(pair: Pair, repeats: int, reuse: bool) -> tuple[Cost, str]:
    """The peer's cost, and a remark. A peer that crashes would have taken at least that long."""
    saved = workshop.WORK / "timings" / f"{pair.repository.name}.json"
    if not (reuse and saved.exists()):
        command, remark = Command(pair.peer_arguments, pair.repository), ""
        try:
            cost, _ = measure(command, repeats)
        except CommandError as error:
            cost, _ = measure(command._replace(may_crash=True), repeats)
            remark = f" until it crashes ({str(error).split(': ')[1].rpartition('.')[2]})"
        saved.parent.mkdir(exist_ok=True)
        saved.write_text(json.dumps([cost, remark]))
    figures, remark = json.loads(saved.read_text())
    return Cost(*figures), remark


def _our_costs(pair: Pair, repeats: int) -> tuple[dict[str, Cost], bool]:
    """The cost in each mode, and whether every run printed the same report."""
    sides = (pair.repository, pair.old_tag, pair.new_tag)
    with tempfile.TemporaryDirectory() as scratch:
        cache = Path(scratch, "cache")
        environment = {**os.environ, "SEMVERGUARD_CACHE_DIR": str(cache)}
        cached = check(*sides)._replace(environment=environment)
        commands = {
            "no cache": check(*sides, "--no-cache"),
            "empty cache": cached._replace(prepare=lambda: shutil.rmtree(cache, True)),
            "warm cache": cached,  # The mode before it has filled the cache.
        }
        results = {mode: measure(command, repeats) for mode, command in commands.items()}
    reports = {report for _, outputs in results.values() for report in outputs}
    return {mode: cost for mode, (cost, _) in results.items()}, len(reports) == 1 and all(reports)


def row(pair: Pair, repeats: int, peers: str) -> list[str]:
    peer, peer_cell = None, "not run"
    try:
        if peers != "skip":
            peer, remark = _peer_cost(pair, repeats, reuse=peers == "reuse")
            peer_cell = f"{pair.peer_name} {cost_cell(peer)}{remark}"
        costs, identical = _our_costs(pair, repeats)
    except CommandError as error:
        return [pair.title, peer_cell, f"{MISSED}: {error}"]
    cells = {mode: cost_cell(cost) for mode, cost in costs.items()}
    targets = []
    if peer:
        speedups = {mode: peer.seconds / cost.seconds for mode, cost in costs.items()}
        cells = {mode: f"{cell}, {speedups[mode]:.1f}x" for mode, cell in cells.items()}
        targets = [f"{m} {x}x {mark(speedups[m] >= x)}" for m, x in pair.speedups.items()]
        if pair.less_memory:
            targets.append(f"less memory {mark(costs['no cache'].megabytes < peer.megabytes)}")
    targets.append(f"same report {mark(identical)}")
    return [pair.title, peer_cell, *cells.values(), "; ".join(targets)]
