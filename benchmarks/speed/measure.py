"""Time a whole process, and find the peak memory of it and its descendants together."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

_SAMPLE_SECONDS = 0.004
_TRACEBACK = b"Traceback (most recent call last)"


class CommandError(Exception):
    """The command could not do its work, so its time means nothing."""


class Command(NamedTuple):
    arguments: Sequence[str | Path]
    folder: Path
    environment: Mapping[str, str] | None = None
    prepare: Callable[[], object] = lambda: None  # Before each run, and not timed.


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(command: Command, repeats: int) -> tuple[Cost, set[bytes]]:
    """The median time, the peak memory, and every distinct output."""
    return measure_in_turn({"": command}, repeats)[""]


def measure_in_turn(
    commands: Mapping[str, Command], repeats: int
) -> dict[str, tuple[Cost, set[bytes]]]:
    """Each round runs every command, so that a slow spell of the machine falls on all alike.

    Sampling memory takes processor time, so it has a round of its own, which also warms the disk.
    """
    watched = {name: _run(command, _watch) for name, command in commands.items()}
    rounds = [
        {name: _run(command, subprocess.Popen.wait) for name, command in commands.items()}
        for _ in range(repeats)
    ]
    results = {}
    for name, (megabytes, _, first) in watched.items():
        _, seconds, outputs = zip(*(each[name] for each in rounds), strict=True)
        results[name] = Cost(statistics.median(seconds), megabytes), {first, *outputs}
    return results


def _run(
    command: Command, wait: Callable[[subprocess.Popen[bytes]], float]
) -> tuple[float, float, bytes]:
    command.prepare()
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        start = time.perf_counter()
        process = subprocess.Popen(
            command.arguments,
            cwd=command.folder,
            env=command.environment,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
        )
        result = wait(process)
        seconds = time.perf_counter() - start
        stdout.seek(0)
        stderr.seek(0)
        output, errors = stdout.read(), stderr.read()
    # Exit 1 is a failed gate, unless it came from an uncaught exception. 2 with a report is an
    # incomplete one.
    has_verdict = process.returncode in (0, 1) or (process.returncode == 2 and output)
    if not has_verdict or _TRACEBACK in errors:
        last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise CommandError(f"exit {process.returncode}: {last_line:.200}")
    return result, seconds, output


def _watch(process: subprocess.Popen[bytes]) -> float:
    """The highest sum of proportional set sizes, in which shared pages count once."""
    samples = []
    while process.poll() is None:
        # Between vfork and exec a child shows its parent's memory, so equal maps count once.
        samples.append(sum(map(_kilobytes, set(map(_memory_map, _family(process.pid))))))
        time.sleep(_SAMPLE_SECONDS)
    # A sample taken across a fork counts pages twice, so a peak has to last for two.
    return max(map(min, pairwise(samples)), default=0) / 1024


def _family(pid: int) -> Iterator[int]:
    yield pid
    with suppress(OSError):  # It has just ended.
        for thread in Path(f"/proc/{pid}/task").iterdir():
            for child in (thread / "children").read_text().split():
                yield from _family(int(child))


def _memory_map(pid: int) -> str:
    with suppress(OSError):
        return Path(f"/proc/{pid}/smaps_rollup").read_text()
    return ""


def _kilobytes(memory_map: str) -> int:
    return sum(int(line.split()[1]) for line in memory_map.splitlines() if line.startswith("Pss:"))
