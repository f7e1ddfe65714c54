"""The places where workflows release, each with what must stand before it."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from semverguard.commands.publishing.bumps import DRY_RUN, OUTPUTS, Bump, Fields, bump_in
from semverguard.commands.publishing.uploads import commands, uploader
from semverguard.commands.publishing.workflows import Job, Step, Workflow

CHECKOUT = "actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1"
CHECKOUT_VERSION = "v7.0.1"
JOB = "semverguard"
_VERSION_INPUT = re.compile(
    r"(?i)(?:(?:new|next|release|package|target)[-_]?)?version(?:.?number)?"
)
_MAY_PUBLISH = re.compile(r"(?i)publish|pypi|release")
_OF_ONE_JOB = re.compile(r"(?<![\w.-])(?:steps|env|matrix|runner|strategy)[.\[]")
_FOR_PULL_REQUESTS = re.compile(r"[^|]*event_name *== *'pull_request[^|]*")
_DESPITE_FAILURE = re.compile(r"\b(?:always|cancelled|failure)\(\)")


class Subject(NamedTuple):
    """The project that is to be gated."""

    root: Path  # The repository's.
    folder: str
    declares_version: bool
    uses: str


class Place(NamedTuple):
    """A step or job that releases. With no `steps`, the gate stands before it already."""

    workflow: Workflow
    job: Job
    step: Step | None
    tool: str
    steps: Sequence[Fields] = ()
    is_own_job: bool = False  # The gate is in another job, which `job` must wait for.
    needs: Sequence[str] = ()
    is_unread: bool = False  # `tool` is a workflow of another repository.
    is_unnumbered: bool = False  # Nothing tells the gate which version goes out.
    is_tagged_first: bool = False
    is_numbered_by_commits: bool = False

    @property
    def outlasts_failure(self) -> bool:
        """Whether its condition lets it run after the gate has failed."""
        guarded = self.job if self.is_own_job or self.step is None else self.step
        return "success" not in guarded.condition and bool(
            _DESPITE_FAILURE.search(guarded.condition)
        )


def find_places(workflows: Sequence[Workflow], subject: Subject) -> list[Place]:
    own = {workflow.path: list(_places_in(workflow, subject)) for workflow in workflows}
    places, moved = [], set()
    for workflow in workflows:
        for job in workflow.jobs.values():
            called = own.get(posixpath.normpath(job.calls), []) if job.calls else []
            # A called workflow gets no permission that its caller lacks, so a new job goes here.
            if inner := next((place for place in called if place.is_own_job and place.steps), None):
                places.append(_before_job(workflow, job, None, inner.tool, subject))
                if inner.workflow.events == {"workflow_call"}:
                    moved.add(inner.workflow.path)
    places += [p for path in own for p in own[path] if not (path in moved and p.is_own_job)]
    # In a repository of several projects, a workflow that names this one's folder is its own.
    named = [place for place in places if subject.folder in place.workflow.text]
    return sorted(named or places, key=lambda place: (place.workflow.path, place.job.line))


def is_action(step: Step, subject: Subject) -> bool:
    return step.action.endswith("/semverguard") or step.uses == subject.uses


def _is_gate(step: Step, subject: Subject) -> bool:
    """Whether the step judges this project, and stops the job if it fails."""
    if step.may_fail or step.inputs.get("fail", "").lower() == "false":
        return False
    if _FOR_PULL_REQUESTS.fullmatch(step.condition):
        return False
    if is_action(step, subject):
        folder = posixpath.normpath(step.inputs.get("working-directory", "."))
        return folder == "." or "${{" in folder or folder.endswith(subject.folder)
    return any("semverguard check" in c and "--base" not in c for c in commands(step.run))


def _places_in(workflow: Workflow, subject: Subject) -> Iterator[Place]:
    bumping = {job.name for job in workflow.jobs.values() if any(map(bump_in, job.steps))}
    for job in workflow.jobs.values():
        if place := _in_steps(workflow, job, subject):
            # Where a tool chooses the version, the gate before it covers the later uploads.
            if job.name in bumping or bumping.isdisjoint(j.name for j in workflow.before(job)):
                yield place
        elif "@" in job.calls and _MAY_PUBLISH.search(job.calls.partition("@")[0].split("/")[-1]):
            yield _before_job(workflow, job, None, job.calls, subject)._replace(is_unread=True)


def _in_steps(workflow: Workflow, job: Job, subject: Subject) -> Place | None:
    for index, step in enumerate(job.steps):
        if (bump := bump_in(step)) and (bump.tags or _uploads(workflow, subject)):
            return _before_bump(Place(workflow, job, step, bump.tool), index, bump, subject)
    for index, step in enumerate(job.steps):
        if tool := uploader(step, subject.root):
            place = Place(workflow, job, step, tool)
            if gated := _gated(place, index, subject):
                return gated
            if checkout := _last_checkout(job.steps[:index]):
                return _before_step(place, checkout, subject)
            return _before_job(workflow, job, step, tool, subject)
    return None


def _uploads(workflow: Workflow, subject: Subject) -> bool:
    return any(uploader(step, subject.root) for job in workflow.jobs.values() for step in job.steps)


def _before_bump(place: Place, index: int, bump: Bump, subject: Subject) -> Place:
    """The tool pushes its tag at once, so a gate that waited for the upload would be too late."""
    if gated := _gated(place, index, subject):
        return gated
    checkout = _last_checkout(place.job.steps[:index])
    dry_run: Fields = {"id": DRY_RUN, "if": place.job.steps[index].condition, **bump.dry_run}
    gate = _gate(subject, bump.is_due, checkout, "${{ " + OUTPUTS + ".version }}")
    return place._replace(steps=[dry_run, gate], is_numbered_by_commits=True)


def _before_step(place: Place, checkout: Step, subject: Subject) -> Place:
    proposed = "" if subject.declares_version else _version_input(place.workflow)
    condition = place.step.condition if place.step else ""
    gate = _gate(subject, condition, checkout, proposed)
    return _with_version(place._replace(steps=[gate]), proposed, checkout.inputs, subject)


def _before_job(
    workflow: Workflow, job: Job, step: Step | None, tool: str, subject: Subject
) -> Place:
    """For a job with no checkout. The right to upload stays with that job alone."""
    place = Place(workflow, job, step, tool)
    if gated := _gated(place, 0, subject):
        return gated
    ref = _ref_built(workflow, job)
    inputs = {"persist-credentials": "false", "ref": ref}
    # With no checkout of its own to read, what an earlier job stamped is known by the input alone.
    proposed = _version_input(workflow)
    condition = step.condition if step and not _OF_ONE_JOB.search(step.condition) else ""
    if not (step or job.condition) and workflow.runs_for_tags and "pull_request" in workflow.events:
        condition = "github.ref_type == 'tag'"  # On other events it can only be building.
    needs = dict.fromkeys([*job.needs, *re.findall(r"\bneeds\.([\w-]+)", ref)])
    steps: list[Fields] = [
        {"uses": CHECKOUT, "with": inputs},
        _gate(subject, condition, None, proposed),
    ]
    place = place._replace(steps=steps, is_own_job=True, needs=list(needs))
    return _with_version(place, proposed, inputs, subject)


def _with_version(place: Place, proposed: str, checkout: dict[str, str], subject: Subject) -> Place:
    workflow = place.workflow
    follows_please = any(
        step.action.endswith("/release-please-action")
        for job in (place.job, *workflow.before(place.job))
        for step in job.steps
    )
    is_tagged_first = workflow.runs_for_tags or follows_please
    is_known = subject.declares_version or proposed or is_tagged_first or checkout.get("ref")
    is_unnumbered = not is_known and "workflow_call" not in workflow.events
    return place._replace(is_unnumbered=is_unnumbered, is_tagged_first=is_tagged_first)


def _gate(subject: Subject, condition: str, checkout: Step | None, proposed: str) -> Fields:
    path = checkout.inputs.get("path", "") if checkout else ""
    folder = posixpath.join(path, subject.folder).rstrip("/")
    inputs = {"working-directory": folder, "proposed": proposed}
    return {"uses": subject.uses, "if": condition, "with": inputs}


def _gated(place: Place, index: int, subject: Subject) -> Place | None:
    """The place, if a gate runs before its job's step of that index."""
    if any(_is_gate(step, subject) for step in place.job.steps[:index]):
        return place
    for job in place.workflow.before(place.job):
        is_run = not _FOR_PULL_REQUESTS.fullmatch(job.condition)
        if is_run and any(_is_gate(step, subject) for step in job.steps):
            return place._replace(is_own_job=True)
    return None


def _last_checkout(steps: Sequence[Step]) -> Step | None:
    """One of this repository, in full."""
    for step in reversed(steps):
        is_other = "github.repository" not in step.inputs.get("repository", "github.repository")
        if step.action == "actions/checkout" and not (is_other or "sparse-checkout" in step.inputs):
            return step
    return None


def _ref_built(workflow: Workflow, job: Job) -> str:
    """The ref that the uploaded files were built from. Empty for the event's own."""
    for earlier in workflow.before(job):
        checkout = _last_checkout(earlier.steps)
        ref = checkout.inputs.get("ref", "") if checkout else ""
        if ref and not _OF_ONE_JOB.search(ref):
            return ref
    return "${{ github.event.workflow_run.head_sha }}" if "workflow_run" in workflow.events else ""


def _version_input(workflow: Workflow) -> str:
    name = next(filter(_VERSION_INPUT.fullmatch, workflow.inputs), None)
    return f"${{{{ inputs.{name} }}}}" if name else ""
