"""What the event that started the job says: which pull request it is for, or which tag."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from semverguard.action.job import Environment
from semverguard.action.rest import Api, ApiError

_QUEUE_BRANCH = re.compile(r".*/pr-(\d+)-[0-9a-f]+")
_MERGE_SUBJECT = re.compile(r"Merge pull request #\d+ from [^/\s]+/(\S+)\s*(.*)")


class Description(NamedTuple):
    """What a pull request's author says of it."""

    branch: str
    title: str
    labels: tuple[str, ...] = ()
    head: str | None = None  # Its last commit.


class PullRequest(NamedTuple):
    number: int | None  # A merge queue's group has none.
    head: str  # A commit.
    base: str  # A branch's full name, or a commit.
    base_name: str
    description: Description
    is_checked_out: bool = True
    queued: int | None = None  # The last pull request of a merge queue's group.


class EventTag(NamedTuple):
    ref: str
    commit: str | None  # It only counts if it is at this commit, or at "HEAD".


def read_event(environment: Environment) -> dict[str, Any]:
    return dict(json.loads(Path(environment["GITHUB_EVENT_PATH"]).read_bytes()))


def pull_request_of(name: str, event: dict[str, Any]) -> PullRequest | None:
    if group := event.get("merge_group"):
        base_name = group.get("base_ref", "the base branch").removeprefix("refs/heads/")
        told = _from_message((group.get("head_commit") or {}).get("message", ""))
        branch = _QUEUE_BRANCH.fullmatch(group.get("head_ref", ""))
        queued = int(branch[1]) if branch else None
        return PullRequest(
            None, group["head_sha"], group["base_sha"], base_name, told, True, queued
        )
    if pull := event.get("pull_request"):
        # For that event, a default checkout is of the base branch.
        is_checked_out = name != "pull_request_target" or bool(pull.get("merged"))
        base = pull["base"]["ref"]
        number, head = pull["number"], pull["head"]["sha"]
        return PullRequest(
            number, head, f"refs/heads/{base}", base, _described(pull), is_checked_out
        )
    return None


def tag_of(name: str, event: dict[str, Any], ref: str) -> EventTag | None:
    """The tag that the run is for, if it may be for one."""
    if run := event.get("workflow_run"):
        # A default checkout is of the default branch. The first workflow built this commit.
        return EventTag(f"refs/tags/{run.get('head_branch')}", run.get("head_sha"))
    if tag := (event.get("release") or {}).get("tag_name"):
        return EventTag(f"refs/tags/{tag}", None)
    if ref.startswith("refs/tags/"):
        # A manual run may be started on one ref, and check out another.
        return EventTag(ref, None if name in ("push", "release") else "HEAD")
    return None


def ask_about(api: Api, repository: str, numbers: Iterable[int]) -> list[Description]:
    """These pull requests as they are now. Raises ApiError."""
    try:
        return [_described(api.get(f"/repos/{repository}/pulls/{number}")) for number in numbers]
    except (LookupError, TypeError, AttributeError) as error:
        raise ApiError("the answer is no pull request", 200) from error


def _described(pull: dict[str, Any]) -> Description:
    labels = tuple(label["name"] for label in pull.get("labels") or ())
    head = pull.get("head", {})
    return Description(head.get("ref", ""), pull.get("title") or "", labels, head.get("sha"))


def _from_message(message: str) -> Description:
    """By default a merge's message has the branch and the title, and a squash's the title."""
    if merge := _MERGE_SUBJECT.match(message):
        return Description(merge[1], merge[2])
    return Description("", message.partition("\n")[0])
