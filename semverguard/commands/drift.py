"""Telling when the policy is not the baseline's, since a release can loosen its own gate."""

from collections.abc import Iterator

from msgspec.structs import replace

from semverguard.errors import SemverguardError
from semverguard.policy.load import load_policy
from semverguard.policy.schema import Policy
from semverguard.project.files import POLICY_FILE
from semverguard.project.settings import Settings, read_settings
from semverguard.releases.context import Context
from semverguard.releases.revision import Revision
from semverguard.trees.git import GitError


def policy_drift(context: Context, old: Revision) -> Iterator[str]:
    if old.commit is None:
        return
    top = context.repository.root
    for file in context.policy.files:
        if file.is_relative_to(top):
            path = file.relative_to(top).as_posix()
            try:
                before = context.repository.run("cat-file", "blob", f"{old.commit}:{path}")
            except GitError:
                if _is_default(context.policy) and POLICY_FILE not in old.tree.paths:
                    continue  # A new file that changes nothing, as `init` writes it.
                before = ""
            if _lines(before) != _lines(file.read_text("utf-8", "surrogateescape")):
                yield f"the policy {path} differs from the one at {old.label}."
    if (
        context.options.policy is None
        and not context.policy.files
        and POLICY_FILE in old.tree.paths
    ):
        yield f"the policy differs from the one at {old.label}, which had a {POLICY_FILE}."
    if context.settings != _settings_at(old):
        yield f"[tool.semverguard] differs from the one at {old.label}."


def _is_default(policy: Policy) -> bool:
    return replace(policy, name="default", files=()) == load_policy()


def _lines(text: str) -> list[str]:
    return text.removeprefix("\ufeff").strip().splitlines()


def _settings_at(old: Revision) -> Settings | None:
    try:
        return read_settings(old.project.pyproject)
    except SemverguardError:
        return None
