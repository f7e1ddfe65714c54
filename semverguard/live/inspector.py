"""The API of packages as they are at run time, from a subprocess that imports them."""

import os
import shutil
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from semverguard.errors import SemverguardError
from semverguard.live.process import ChildEndedError, Failure, ask_child
from semverguard.model.api import Api, Form, Kind, Member, Scope, Signature
from semverguard.model.spelling import written_type
from semverguard.project.layout import with_submodules

_canonical = cache(written_type)


class NotImportableError(SemverguardError):
    """The package, or something that it needs, was not found."""


def inspect_packages(
    packages: Sequence[str],
    folders: Sequence[Path],
    python: str | None,
    timeout: float,
    static: Api | None = None,
    private: Sequence[str] = (),
) -> Api:
    """`folders` lead the import path. `static`, the source's API, adds what imports cannot show."""
    request = {
        "packages": list(packages),
        "folders": [str(folder.absolute()) for folder in folders],
        "private": with_submodules(private),
    }
    try:
        answer = ask_child(request, _interpreter(python), timeout, os.environ)
    except ChildEndedError as ended:
        raise _explained(ended, timeout) from None
    for package in packages:
        if failure := answer.failures.get(package):
            raise _not_imported(package, failure)
    warnings = tuple(
        f"{module} failed to import, so has no golden ({failure.error})."
        for module, failure in answer.failures.items()
    )
    known = static.surfaces[""] if static else {}
    surface = {path: _finished(scope, known.get(path)) for path, scope in answer.scopes.items()}
    return replace(static or Api("python", {}), surfaces={"": surface}, warnings=warnings)


def _interpreter(python: str | None) -> Path:
    found = sys.executable if python is None else shutil.which(python)
    if not found:
        raise SemverguardError(
            f"--python: {python!r} is not a program. Give an interpreter's path."
        )
    return Path(found).absolute()  # Not resolved: a virtual environment's python is a link.


def _explained(ended: ChildEndedError, timeout: float) -> SemverguardError:
    if ended.cause is None:
        return SemverguardError(
            f"inspecting {ended.module or 'the package'} took over {timeout:g} s. "
            "Allow more with --timeout, or mend what hangs on import."
        )
    if ended.was_importing:
        cure = "Make sure that it imports."
        return SemverguardError(f"importing {ended.module} failed: {ended.cause}. {cure}")
    return SemverguardError(
        f"{ended.module} imports, but semverguard failed to describe it: {ended.cause}. Please "
        "report that. Meanwhile, leave out --inspect, or list the module as `private`."
    )


def _not_imported(package: str, failure: Failure) -> SemverguardError:
    failed = f"importing {package} failed: {failure.error!r}."
    if failure.is_import_error:
        cure = "Install it and what it needs, or name an interpreter that has them with --python."
        return NotImportableError(f"{failed} {cure}")
    return SemverguardError(f"{failed} Make sure that it imports.")


def with_types_read(scope: Scope) -> Scope:
    """The child gives each annotation as text."""
    members = {
        name: replace(member, signature=_respelled(member.signature))
        for name, member in scope.members.items()
    }
    return replace(scope, members=members)


def _finished(scope: Scope, static: Scope | None) -> Scope:
    members = dict(with_types_read(scope).members)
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
        deprecated_parameters=written.deprecated_parameters,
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
