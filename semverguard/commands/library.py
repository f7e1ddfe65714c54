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
) -> Report:
    """Do what `semverguard check` does in `folder`. `old` is its --from, and `new` its --to.

    A gate that fails is a report with that verdict. Raises SemverguardError if it cannot check.
    """
    request = _request(folder, policy, goldens, packages, cache)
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
) -> Diff:
    """Do what `semverguard diff` does in `folder`. Raises SemverguardError if it cannot."""
    request = _request(folder, policy, goldens, packages, cache)
    return diff_sides(request, os.fspath(old), os.fspath(new))


def _request(
    folder: StrPath,
    policy: Policy | StrPath | None,
    goldens: StrPath | None,
    packages: Sequence[str],
    cache: bool,
) -> Request:
    names = [packages] if isinstance(packages, str) else packages
    return Request.at(folder, Options(policy, goldens, names), Readers(cache))
