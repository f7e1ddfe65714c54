"""Telling when the policy is not the baseline's, since a release can loosen its own gate."""

from collections.abc import Iterator

from msgspec.structs import replace

from semverguard.errors import SemverguardError
from semverguard.policy.load import load_policy
from semverguard.policy.schema import Policy
from semverguard.project.files import POLICY_FILE
from semverguard.project.settings import Settings, read_settings
from semverguard.releases.request import Request
from semverguard.releases.side import Side


def policy_drift(request: Request, old: Side) -> Iterator[str]:
    if old.commit is None:
        return
    top = request.repository.root
    for file in request.policy.files:
        if file.is_relative_to(top):
            path = file.relative_to(top).as_posix()
            before = request.repository.text_at(old.commit, path)
            if before is None and _is_default(request.policy) and POLICY_FILE not in old.tree.paths:
                continue  # A new file that changes nothing, as `init` writes it.
            if _lines(before or "") != _lines(file.read_text("utf-8", "surrogateescape")):
                yield f"the policy {path} differs from the one at {old.label}."
    if (
        request.options.policy is None
        and not request.policy.files
        and POLICY_FILE in old.tree.paths
    ):
        yield f"the policy differs from the one at {old.label}, which had a {POLICY_FILE}."
    if request.settings != _settings_at(old):
        yield f"[tool.semverguard] differs from the one at {old.label}."


def _is_default(policy: Policy) -> bool:
    return replace(policy, name="default", files=()) == load_policy()


def _lines(text: str) -> list[str]:
    return text.removeprefix("\ufeff").strip().splitlines()


def _settings_at(old: Side) -> Settings | None:
    try:
        return read_settings(old.project.pyproject)
    except SemverguardError:
        return None
