"""Answer one request about the installed release: `python -m ...probe REQUEST ANSWER`."""

import importlib
import json
import os
import sys
import warnings
from pathlib import Path
from typing import Any

from .census import census, load_public
from .facts import describe

_OUTSIDE_WORLD = (
    "socket.bind",
    "socket.connect",
    "socket.get",
    "socket.send",
    "subprocess.",
    "os.exec",
    "os.fork",
    "os.kill",
    "os.posix_spawn",
    "os.system",
    "webbrowser.",
)


def _stay_inside(event: str, arguments: tuple[Any, ...]) -> None:
    """Imports and constructors may not reach the network, other processes or other installs."""
    is_outside = event.startswith(_OUTSIDE_WORLD) and event != "socket.gethostname"
    if is_outside or (event == "open" and _alters_a_shared_file(*arguments)):
        raise PermissionError(f"{event} is not allowed while probing")


def _alters_a_shared_file(path: str | int, _: object, flags: int) -> bool:
    """uv links each installed file to its cache, and so to every other install that has it."""
    if isinstance(path, int) or not flags & (os.O_WRONLY | os.O_RDWR):
        return False
    file = Path(os.fsdecode(path))
    return file.is_file() and file.stat().st_nlink > 1


def main() -> None:
    request, answer = json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2])
    del sys.argv[1:]
    sys.addaudithook(_stay_inside)
    warnings.simplefilter("ignore")
    exec(request["setup"], {})
    if "alone" in request:
        parent, name = request["alone"]
        answer.write_text(json.dumps(hasattr(importlib.import_module(parent), name)))
        os._exit(0)
    # Import cycles make the order matter, so every request starts with the same imports.
    load_public(request["modules"])
    if "names" in request:
        result = {name: describe(name) for name in request["names"]}
    else:
        result = census(request["modules"])
    answer.write_text(json.dumps(result))
    os._exit(0)  # A constructor may have left a thread running.


main()
