"""What the runner tells a step: the Action's inputs, and the event."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from semverguard.errors import SemverguardError
from semverguard.wording import quoted

Environment = Mapping[str, str]


class Inputs(NamedTuple):
    old: str | None
    new: str | None
    proposed: str | None
    policy: str | None
    packages: tuple[str, ...]
    goldens: str | None
    folder: Path
    first_release: bool
    comment: bool
    fail: bool
    token: str | None


class PullRequest(NamedTuple):
    number: int | None  # A merge queue's group has none.
    head: str  # A commit.
    base: str  # A branch's full name, or a commit.
    is_checked_out: bool = True


def read_inputs(environment: Environment) -> Inputs:
    def text(name: str) -> str | None:
        variable = f"SEMVERGUARD_INPUT_{name.upper().replace('-', '_')}"
        return environment.get(variable, "").strip() or None

    def switch(name: str, default: bool) -> bool:
        word = text(name) or str(default)
        if word.lower() not in ("true", "false"):
            raise SemverguardError(f"the input {name} is {quoted(word)}. Give true or false.")
        return word.lower() == "true"

    return Inputs(
        old=text("from"),
        new=text("to"),
        proposed=text("proposed"),
        policy=text("policy"),
        packages=tuple((text("packages") or "").replace(",", " ").split()),
        goldens=text("goldens"),
        folder=Path(environment["GITHUB_WORKSPACE"], text("working-directory") or "."),
        first_release=switch("first-release", False),
        comment=switch("comment", True),
        fail=switch("fail", True),
        token=text("token"),
    )


def read_pull_request(environment: Environment) -> PullRequest | None:
    event = json.loads(Path(environment["GITHUB_EVENT_PATH"]).read_bytes())
    if group := event.get("merge_group"):
        return PullRequest(None, group["head_sha"], group["base_sha"])
    if pull := event.get("pull_request"):
        # For that event, a default checkout is of a branch of the base repository.
        is_checked_out = environment["GITHUB_EVENT_NAME"] != "pull_request_target"
        base = f"refs/heads/{pull['base']['ref']}"
        return PullRequest(pull["number"], pull["head"]["sha"], base, is_checked_out)
    return None
