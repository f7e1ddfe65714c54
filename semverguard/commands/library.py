"""The functions of the Python API."""

import os
from collections.abc import Sequence

from semverguard.commands.check import check_release
from semverguard.commands.diff import diff_sides
from semverguard.policy.report import Diff, Report
from semverguard.policy.schema import Policy
from semverguard.releases.readers import Readers
from semverguard.releases.request import Options, Request, StrPath


def check(
    folder: StrPath = ".",
    *,
    old: StrPath | None = None,
    new: StrPath | None = None,
    proposed: str | None = None,
    first_release: bool = False,
    policy: Policy | StrPath | None = None,
    goldens: StrPath | None = None,
    packages: Sequence[str] = (),
    cache: bool = True,
    python: StrPath | None = None,
    confirm: bool = False,
) -> Report:
    """Do what `semverguard check` does in `folder`. `old` is its --from, and `new` its --to.

    The verdict is "pass", "fail" or "incomplete". Raises SemverguardError if there is no report.
    With `confirm`, both sides are imported under `python`, which runs their code.
    """
    request = _request(folder, policy, goldens, packages, cache, python, confirm)
    before, after = (None if side is None else os.fspath(side) for side in (old, new))
    return check_release(request, before, after, proposed, first_release)


def diff(
    old: StrPath,
    new: StrPath,
    *,
    folder: StrPath = ".",
    policy: Policy | StrPath | None = None,
    goldens: StrPath | None = None,
    packages: Sequence[str] = (),
    cache: bool = True,
    python: StrPath | None = None,
    confirm: bool = False,
) -> Diff:
    """Do what `semverguard diff` does in `folder`. Raises SemverguardError if it cannot."""
    request = _request(folder, policy, goldens, packages, cache, python, confirm)
    return diff_sides(request, os.fspath(old), os.fspath(new))


def _request(
    folder: StrPath,
    policy: Policy | StrPath | None,
    goldens: StrPath | None,
    packages: Sequence[str],
    cache: bool,
    python: StrPath | None,
    confirm: bool,
) -> Request:
    names = [packages] if isinstance(packages, str) else packages
    environment = None if python is None else os.fspath(python)
    return Request.at(folder, Options(policy, goldens, names, environment, confirm), Readers(cache))
