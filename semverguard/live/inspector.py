"""The API of packages as they are at run time, from a subprocess that imports them."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from semverguard.errors import SemverguardError
from semverguard.model.api import Api, Form, Kind, Member, Scope, Signature
from semverguard.model.dunders import PROTOCOL_DUNDERS
from semverguard.model.spelling import written_type
from semverguard.project.layout import with_submodules

_CHILD_PACKAGE = "_semverguard_inspection"
_CHILD_MODULES = ("child.py", "classes.py", "members.py")
_LOG_TAIL = 4096

_canonical = cache(written_type)


class NotImportableError(SemverguardError):
    """The package, or something that it needs, was not found."""


class _Answer(msgspec.Struct):
    scopes: dict[str, Scope]
    warnings: tuple[str, ...]


def inspect_packages(
    packages: Sequence[str],
    folders: Sequence[Path],
    python: str | None,
    timeout: float,
    static: Api | None = None,
    private: Sequence[str] = (),
) -> Api:
    """`folders` lead the import path. `static`, the source's API, adds what imports cannot show."""
    with tempfile.TemporaryDirectory(prefix="semverguard-", ignore_cleanup_errors=True) as scratch:
        child = Path(scratch, _CHILD_PACKAGE)
        child.mkdir()
        for name in _CHILD_MODULES:
            shutil.copyfile(Path(__file__).with_name(name), child / name)
        request = {
            "packages": list(packages),
            "folders": [str(f.absolute()) for f in folders],
            "private": with_submodules(private),
            "dunders": list(PROTOCOL_DUNDERS),
        }
        (child / "request.json").write_text(json.dumps(request), encoding="utf-8")
        status = _run(_interpreter(python), child, timeout)
        if status != 0 or not (child / "answer.json").exists():
            raise _failure(child, status, timeout)
        answer = msgspec.json.decode((child / "answer.json").read_bytes(), type=_Answer)
    known = static.surfaces[""] if static else {}
    surface = {path: _finished(scope, known.get(path)) for path, scope in answer.scopes.items()}
    return replace(static or Api("python", {}), surfaces={"": surface}, warnings=answer.warnings)


def _interpreter(python: str | None) -> Path:
    found = sys.executable if python is None else shutil.which(python)
    if not found:
        raise SemverguardError(
            f"--python: {python!r} is not a program. Give an interpreter's path."
        )
    return Path(found).absolute()  # Not resolved: a virtual environment's python is a link.


def _run(python: Path, child: Path, timeout: float) -> int | None:
    """The exit status, or None if time ran out. No process that it started outlives this."""
    environment = os.environ | {"PYTHONHASHSEED": "0", "PYTHONSAFEPATH": ""}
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


def _failure(child: Path, status: int | None, timeout: float) -> SemverguardError:
    progress = child / "progress"
    module, _, is_imported = (progress.read_text("utf-8") if progress.exists() else "").partition(
        " "
    )
    if status is None:
        return SemverguardError(
            f"inspecting {module or 'the package'} took over {timeout:g} s. "
            "Allow more with --timeout, or mend what hangs on import."
        )
    with (child / "log").open("rb") as log:
        log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_TAIL))
        last_words = log.read().decode(errors="replace").strip().splitlines()[-1:]
    ending = f"signal {-status}" if status < 0 else f"exit status {status}"
    cause = repr(last_words[0]) if last_words and status > 0 else f"it ended with {ending}"
    if not module:
        return SemverguardError(
            f"inspection did not start: {cause}. It needs Python 3.10 or later."
        )
    if is_imported:
        return SemverguardError(
            f"{module} imports, but semverguard failed to describe it: {cause}. Please report "
            "that. Meanwhile, leave out --inspect, or list the module as `private`."
        )
    if "ModuleNotFoundError" in cause or "ImportError" in cause:
        return NotImportableError(
            f"importing {module} failed: {cause}. Install it and what it needs, "
            "or name an interpreter that has them with --python."
        )
    return SemverguardError(f"importing {module} failed: {cause}. Make sure that it imports.")


def _finished(scope: Scope, static: Scope | None) -> Scope:
    members = {
        name: replace(member, signature=_respelled(member.signature))
        for name, member in scope.members.items()
    }
    for name, written in static.members.items() if static else ():
        if name in members:
            members[name] = _enriched(members[name], written)
        elif scope.form is not Form.MODULE and written.kind in (Kind.ATTRIBUTE, Kind.UNKNOWN):
            members[name] = written  # Only instances have it.
    known = static.importable if static else {}
    importable = {name: known.get(name, each) for name, each in scope.importable.items()}
    return replace(scope, members=members, importable=importable)


def _enriched(live: Member, written: Member) -> Member:
    if live.deprecation is None:
        live = replace(live, deprecation=written.deprecation)
    if live.kind is not written.kind:
        return live
    return replace(
        live,
        signature=live.signature or written.signature,
        overloads=written.overloads,
        shims=written.shims,
        wrappers=written.wrappers,
        value=live.value or written.value,
        annotation=written.annotation,
        is_final=written.is_final,
        doc=written.doc,
        origin=live.origin if live.kind is Kind.MODULE else written.origin,
    )


def _respelled(signature: Signature | None) -> Signature | None:
    if signature is None:
        return None
    parameters = tuple(
        replace(each, annotation=_canonical(str(each.annotation))) if each.annotation else each
        for each in signature.parameters
    )
    return Signature(parameters, signature.returns and _canonical(str(signature.returns)))
