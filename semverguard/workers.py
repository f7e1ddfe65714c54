"""Running jobs at once, on the cores that this process may use."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from contextvars import ContextVar
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

MAX_WORKERS = 8
_MAX_TICKETS = 256  # Each is one byte in a pipe.
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_are_cores_taken = ContextVar("are_cores_taken", default=False)


def free_cores() -> int:
    """Only a fork starts quickly, and without running the main module of the program again."""
    if sys.platform != "linux" or _are_cores_taken.get():
        return 1
    return min(len(os.sched_getaffinity(0)), MAX_WORKERS)


def at_once(jobs: Sequence[Callable[[], _Result]]) -> list[_Result]:
    """The first job runs here, and each other one in a fork, which pickles its result.

    Where a fork cannot start, or gives no result, its job runs here, and raises what it raised.
    """
    if len(jobs) < 2:
        return [job() for job in jobs]
    with ExitStack() as cleanup:
        cleanup.callback(_are_cores_taken.reset, _are_cores_taken.set(True))
        waiting = [jobs[0], *(_started(job, cleanup) for job in jobs[1:])]
        return [result() for result in waiting]


def in_shares(
    job: Callable[[Sequence[_Item]], _Result], items: Sequence[_Item], least: int
) -> list[_Result]:
    """The job's results for runs of the items: one run for each core, of at least `least` items."""
    count = max(1, min(free_cores(), len(items) // least))
    bounds = [len(items) * share // count for share in range(count + 1)]
    return at_once([partial(job, items[start:end]) for start, end in pairwise(bounds)])


def in_turns(
    job: Callable[[_Item], _Result],
    items: Sequence[_Item],
    count: int,
    progress: Callable[[int, int], None] | None = None,
) -> list[_Result]:
    """The job's result for each item. Whichever of `count` processes is free takes the next.

    So they finish together, if the costly items come first.
    """
    tickets = min(len(items), _MAX_TICKETS)
    queue, feed = os.pipe()
    os.write(feed, bytes(range(tickets)))
    os.close(feed)

    def work(tell: Callable[[int, int], None] | None) -> dict[int, _Result]:
        done: dict[int, _Result] = {}
        while ticket := os.read(queue, 1):
            done |= {at: job(items[at]) for at in range(ticket[0], len(items), tickets)}
            if tell:
                tell(ticket[0] + 1, tickets)
        return done

    try:
        shares = at_once([partial(work, progress), *[partial(work, None)] * (count - 1)])
    finally:
        os.close(queue)
    results = {at: result for share in shares for at, result in share.items()}
    # What a worker took and never finished is done here, and raises what it raised.
    return [results[at] if at in results else job(item) for at, item in enumerate(items)]


def _started(job: Callable[[], _Result], cleanup: ExitStack) -> Callable[[], _Result]:
    from multiprocessing import get_context

    context = get_context("fork")
    try:
        receiver, sender = context.Pipe(duplex=False)
        cleanup.callback(receiver.close)
        with sender:
            process = context.Process(target=_work, args=(job, receiver, sender))
            process.start()
    except (OSError, AssertionError):  # A sandbox, or a daemon process, may allow no children.
        return job
    cleanup.callback(process.join)
    cleanup.callback(process.kill)

    def result() -> _Result:
        with suppress(EOFError, OSError):
            answer: _Result = receiver.recv()
            return answer
        return job()

    return result


def _work(job: Callable[[], object], receiver: "Connection", sender: "Connection") -> None:
    receiver.close()  # So that sending fails, and does not hang, once the parent is gone.
    with suppress(BaseException):
        sender.send(job())
