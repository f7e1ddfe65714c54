"""Reports go to stdout or a file; errors and progress go to stderr."""

import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from semverguard.errors import SemverguardError
from semverguard.files import write_atomically
from semverguard.render.plain import one_line

GATE_FAILS = 1
COULD_NOT_CHECK = 2
_QUIET_SECONDS = 1.0


def emit(text: str, output: Path | None = None) -> None:
    if output is not None:
        content = text.encode("utf-8", "backslashreplace")
        if not _is_stream(output):
            write_atomically(output, content)
            return
        try:
            with output.open("ab") as stream:
                stream.write(content)
        except OSError as error:
            raise SemverguardError(f"cannot be written ({error.strerror}).", str(output)) from error
        return
    if sys.stdout is None:
        raise SemverguardError("stdout is closed. Open it, or give --output.")
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has seen enough. The verdict stands, and the flush at exit must not fail.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        message = f"stdout cannot be written ({error.strerror}). Send the output elsewhere."
        raise SemverguardError(message) from error


def _is_stream(path: Path) -> bool:
    """A device, a pipe, or a name for a file that is already open. None is ever replaced."""
    is_open = re.fullmatch(r"/dev/std(out|err)|/(dev|proc/\w+)/fd/\d+", path.absolute().as_posix())
    return bool(is_open) or path.is_char_device() or path.is_fifo()


def wants_colour(output: Path | None) -> bool:
    return output is None and _is_terminal(sys.stdout) and not os.getenv("NO_COLOR")


def width_of(output: Path | None) -> int | None:
    """A pipe or a file gets whole lines, to search in, unless COLUMNS asks for a width."""
    if output is None and (_is_terminal(sys.stdout) or os.getenv("COLUMNS", "").isdecimal()):
        return shutil.get_terminal_size().columns
    return None


def complain(message: str) -> None:
    print(one_line(message), file=sys.stderr)


@contextmanager
def progress(description: str) -> Iterator[Callable[[int, int], None] | None]:
    """A callback for (done, total). It draws a bar on a terminal, once the work proves long."""
    if not _is_terminal(sys.stderr):
        yield None
        return
    start = time.monotonic()
    bar = None

    def advance(done: int, total: int) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - start >= _QUIET_SECONDS:
            from rich.console import Console
            from rich.progress import Progress

            # With no thread of its own to refresh it, worker processes can still be forked.
            drawn = Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
            bar = stack.enter_context(drawn)
            bar.add_task(description)
        if bar is not None:
            is_due = done * 100 // max(total, 1) != int(bar.tasks[0].percentage)
            bar.update(bar.task_ids[0], completed=done, total=total, refresh=is_due)

    with ExitStack() as stack:
        yield advance


def _is_terminal(stream: TextIO) -> bool:
    return bool(stream) and stream.isatty() and os.getenv("TERM") != "dumb"
