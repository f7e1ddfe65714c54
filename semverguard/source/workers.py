"""Work in other processes. Only a fork starts quickly, and without running the program again."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

_Result = TypeVar("_Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1


@contextmanager
def in_background(work: Callable[[], _Result]) -> Iterator[Callable[[], _Result]]:
    """Gives a way to wait for the result. Where the other process fails, the work is done here."""
    from multiprocessing import get_context

    def run() -> None:
        with suppress(Exception):  # It is raised again, in the process that can report it.
            sender.send(work())

    def result() -> _Result:
        try:
            sent: _Result = receiver.recv()
        except (EOFError, OSError):
            return work()
        return sent

    context = get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=run, daemon=True)
    with suppress(OSError, AssertionError):  # A sandbox, or a daemon, may have no children.
        process.start()
    sender.close()
    try:
        yield result
    finally:
        receiver.close()
        if process.pid:
            process.kill()
            process.join()
