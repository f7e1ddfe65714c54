"""Setting a project up: a policy and a workflow where it has none, and where to gate releases."""

import json
import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from semverguard.commands.init_text import Setup, Survey
from semverguard.commands.monorepo import is_monorepo, naming, open_projects
from semverguard.commands.publishing.address import find_address
from semverguard.commands.publishing.placement import (
    CHECKOUT,
    CHECKOUT_VERSION,
    Subject,
    find_places,
    is_action,
)
from semverguard.commands.publishing.workflows import FOLDER, Workflow, read_workflows
from semverguard.commands.survey import survey
from semverguard.errors import SemverguardError
from semverguard.files import relative_path, write_atomically
from semverguard.policy.edit import scalar
from semverguard.project.files import POLICY_FILE
from semverguard.project.workspace import unlisted_projects
from semverguard.releases.readers import Progress
from semverguard.releases.request import Request
from semverguard.render.plain import one_line
from semverguard.wording import some

_POLICY = """\
# What each change to the public API costs. `semverguard explain` lists the rules.
{fitted}
# Names that promise nothing:
# ignore: ["*.internal"]

# Names that may break in a minor release:
# overrides:
#   - symbols: ["*experimental*"]
#     max: minor

# To accept a change that fails the gate, run: semverguard check --waive "REASON"
"""
_WORKFLOW = """\
name: semverguard
on:
  pull_request:
    # A label or the title can declare a break.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:{tags}
permissions:
  contents: read
jobs:
  api:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # For the comment.
    steps:
      - uses: {checkout}
        with:
          persist-credentials: false
      - uses: {uses}
"""


def set_up(request: Request, progress: Progress | None = None) -> Setup:
    """Nothing is written unless every project could be checked, and no file is replaced."""
    projects = open_projects(request)
    others = [] if request.members else unlisted_projects(request.repository, request.prefix)
    if is_monorepo(request):
        surveys = []
        for project in projects:
            with naming(project):
                surveys.append(survey(project, progress))
    else:
        try:
            surveys = [survey(request, progress)]
        except SemverguardError as error:
            if error.path or not others:
                raise
            raise SemverguardError(
                "found no package here, but projects in other folders. Run this in one, or list "
                f"them in pyproject.toml under [tool.semverguard]: {_projects_setting(others)}"
            ) from None
    has_policy = request.policy.files or request.policy.name != "default" or request.settings.policy
    text = _POLICY.format(fitted="".join(f"{line}\n" for line in _fitted(surveys)))
    policy = None if has_policy else _create(request, request.root / POLICY_FILE, text)
    root = request.repository.root
    workflows, unread = read_workflows(root)
    address = find_address(request.repository, workflows)
    is_declared = all(survey.version for survey in surveys)
    subject = Subject(root, request.prefix.rstrip("/"), is_declared, address.uses)
    workflow = root / _workflow_path(request, workflows, subject)
    is_new = not os.path.lexists(workflow)
    if is_new:
        _create(request, workflow, _workflow(subject))
    return Setup(
        projects=tuple(surveys),
        others=_projects_setting([".", *others]) if others else None,
        policy=policy or request.policy.name,
        is_policy_new=policy is not None,
        workflow=_shown(request, workflow),
        is_workflow_new=is_new,
        blanks=address.blanks,
        places=[
            (_shown(request, root / place.workflow.path), place)
            for place in find_places(workflows, subject)
        ],
        unread=unread,
    )


def _fitted(surveys: list[Survey]) -> Iterator[str]:
    """The lines of the policy that the projects' histories call for, each with its reason."""
    fits = [survey.calibration for survey in surveys]
    if all(fit.preset == "tensorflow" for fit in fits):
        yield "extends: tensorflow  # The goldens are TensorFlow's kind, so its exemptions apply."
    else:
        yield "extends: default  # or strict, scientific, tensorflow"
    replayed, refused = sum(fit.replayed for fit in fits), sum(fit.refused for fit in fits)
    freed = refused - sum(fit.refused_with_cap for fit in fits)
    yield "# A change to a name that the docs do not have counts as a patch."
    if any(fit.wants_cap for fit in fits) and all(
        fit.has_reference or not fit.page for fit in fits
    ):
        if freed:
            yield f"# Without it, {refused} of the last {replayed} releases would be refused,"
            yield f"# and {freed} of them for such names alone."
        if unguarded := [name for fit in fits for name in fit.unguarded]:
            total = sum(fit.definitions for fit in fits)
            yield f"# It leaves {len(unguarded)} of {total} public definitions unguarded, such as"
            yield f"# {one_line(some(unguarded, 3))}."
        yield "undocumented: patch"
    else:
        has_docs = all(fit.has_reference for fit in fits)
        why = (
            "no recent release was refused for such names alone"
            if has_docs
            else "the docs have no API reference"
        )
        yield f"# It is off, since {why}."
        yield "# undocumented: patch"
    if all(fit.is_calendar for fit in fits):
        yield "# The versions are dates and promise nothing, so a break needs a deprecation first."
        yield "versioning: {scheme: calendar}"


def _projects_setting(folders: list[str]) -> str:
    return f"projects = {json.dumps(folders, ensure_ascii=False)}"


def _workflow_path(request: Request, workflows: list[Workflow], subject: Subject) -> str:
    """The workflow that already runs the Action on this project's pull requests, or a new one."""
    for workflow in workflows:
        if workflow.events.isdisjoint({"pull_request", "pull_request_target"}):
            continue
        for step in (step for job in workflow.jobs.values() for step in job.steps):
            folder = posixpath.normpath(step.inputs.get("working-directory", "."))
            is_here = folder == (subject.folder or ".") or (
                "${{" in folder and subject.folder in workflow.text
            )
            if is_here and is_action(step, subject):
                return workflow.path
    suffix = "-" + re.sub(r"\W+", "-", request.name) if request.prefix else ""
    return f"{FOLDER}/semverguard{suffix}.yml"


def _workflow(subject: Subject) -> str:
    tags = '\n  push:\n    tags: ["**"] # The version comes from the tag.'
    text = _WORKFLOW.format(
        tags="" if subject.declares_version else tags,
        checkout=f"{CHECKOUT} # {CHECKOUT_VERSION}",
        uses=subject.uses,
    )
    if subject.folder:
        text += f"        with:\n          working-directory: {scalar(subject.folder)}\n"
    return text


def _create(request: Request, path: Path, text: str) -> str:
    write_atomically(path, text.encode())
    return _shown(request, path)


def _shown(request: Request, path: Path) -> str:
    return relative_path(path, request.folder)
