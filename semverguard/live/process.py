"""Running `live.child` in another interpreter, with a time limit, and reading its answer."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from packaging.tags import Tag, compatible_tags, cpython_tags

from semverguard.errors import SemverguardError
from semverguard.model.api import Scope
from semverguard.model.dunders import DUNDER, PROTOCOL_DUNDERS, PYTHONS_OWN

_CHILD_PACKAGE = "_semverguard_inspection"
_CHILD_MODULES = ("child.py", "classes.py", "members.py", "probe.py")
_LOG_TAIL = 4096


class Failure(msgspec.Struct, frozen=True):
    """What importing a module raised."""

    error: str  # "KeyError: 'tiny'"
    is_import_error: bool = False
    missing: str | None = None  # The module that was not found.
    file: str | None = None  # The last place within the packages, from their folder.
    line: int = 1


class Answer(msgspec.Struct):
    scopes: dict[str, Scope] = {}
    failures: dict[str, Failure] = {}
    presence: dict[str, bool | None] = {}  # Of the names that were asked for.
    extension_suffixes: tuple[str, ...] = ()


class ChildEndedError(SemverguardError):
    """The process gave no answer: it ran out of time, or died."""

    def __init__(self, module: str, was_importing: bool, cause: str | None) -> None:
        super().__init__(cause or "it took too long")
        self.module, self.was_importing, self.cause = module, was_importing, cause


def ask_child(
    request: Mapping[str, Any], python: Path, timeout: float, environment: Mapping[str, str]
) -> Answer:
    """It runs in a scratch folder, and writes no bytecode."""
    with tempfile.TemporaryDirectory(prefix="semverguard-", ignore_cleanup_errors=True) as scratch:
        child = Path(scratch, _CHILD_PACKAGE)
        child.mkdir()
        for name in _CHILD_MODULES:
            shutil.copyfile(Path(__file__).with_name(name), child / name)
        of_libraries = f"(?!(?:{'|'.join(PYTHONS_OWN)})$)(?:{DUNDER.pattern})"
        dunders = {"dunders": list(PROTOCOL_DUNDERS), "library_dunder": of_libraries}
        text = json.dumps({**dunders, **request})
        (child / "request.json").write_text(text, encoding="utf-8")
        status = _run(python, child, timeout, environment)
        if status != 0 or not (child / "answer.json").exists():
            raise _ended(child, status)
        return msgspec.json.decode((child / "answer.json").read_bytes(), type=Answer)


def wheel_tags(python: Path) -> list[Tag]:
    """Those of the wheels that an interpreter on this machine can import, the best first."""
    command = [str(python), "-I", "-S", "-c", "import sys; print(*sys.version_info[:2])"]
    try:
        answer = subprocess.run(command, capture_output=True, check=True, timeout=60)
        version = tuple(map(int, answer.stdout.split()))
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        raise SemverguardError(
            "cannot be run. Give --python an interpreter.", str(python)
        ) from error
    return [*cpython_tags(version), *compatible_tags(version)]


def _run(python: Path, child: Path, timeout: float, given: Mapping[str, str]) -> int | None:
    """The exit status, or None if time ran out. No process that it started outlives this."""
    environment = {**given, "PYTHONHASHSEED": "0", "PYTHONSAFEPATH": ""}
    if search_path := environment.get("PYTHONPATH"):
        entries = (str(Path(entry).absolute()) for entry in search_path.split(os.pathsep))
        environment["PYTHONPATH"] = os.pathsep.join(entries)
    with (child / "log").open("wb") as log:
        try:
            process = subprocess.Popen(
                [python, "-B", "-m", f"{_CHILD_PACKAGE}.child"],
                cwd=child.parent,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
            )
        except OSError as error:
            message = f"cannot be run ({error.strerror}). Give --python an interpreter."
            raise SemverguardError(message, str(python)) from error
    try:
        return process.wait(timeout)
    except subprocess.TimeoutExpired:
        return None
    finally:
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()


def _ended(child: Path, status: int | None) -> SemverguardError:
    progress = child / "progress"
    module, _, later = (progress.read_text("utf-8") if progress.exists() else "").partition(" ")
    if status is None:
        return ChildEndedError(module, not later, None)
    with (child / "log").open("rb") as log:
        log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_TAIL))
        last_words = log.read().decode(errors="replace").strip().splitlines()[-1:]
    ending = f"signal {-status}" if status < 0 else f"exit status {status}"
    cause = repr(last_words[0]) if last_words and status > 0 else f"it ended with {ending}"
    if not module:
        return SemverguardError(
            f"inspection did not start: {cause}. It needs Python 3.10 or later."
        )
    return ChildEndedError(module, not later, cause)
