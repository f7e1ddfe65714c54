"""Setting a project up: a policy and a workflow, where it has none."""

import json
import os
import re
from pathlib import Path

from semverguard.about import __version__
from semverguard.commands.init_text import Setup
from semverguard.commands.monorepo import is_monorepo, naming, open_projects
from semverguard.commands.survey import survey
from semverguard.errors import SemverguardError
from semverguard.files import write_atomically
from semverguard.policy.edit import scalar
from semverguard.project.files import POLICY_FILE
from semverguard.project.workspace import unlisted_projects
from semverguard.releases.context import Context

_POLICY = """\
# What each change to the public API costs. `semverguard explain` lists the rules.
extends: default  # or strict, scientific, tensorflow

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
on: pull_request
permissions:
  contents: read
jobs:
  api:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # For the comment.
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # OWNER is a placeholder: put in the account that hosts semverguard.
      - uses: OWNER/semverguard@v{version}
"""


def set_up(context: Context) -> Setup:
    """Nothing is written unless every project could be checked, and no file is replaced."""
    projects = open_projects(context)
    others = [] if context.members else unlisted_projects(context.repository, context.prefix)
    if is_monorepo(context):
        surveys = []
        for project in projects:
            with naming(project):
                surveys.append(survey(project))
    else:
        try:
            surveys = [survey(context)]
        except SemverguardError as error:
            if error.path or not others:
                raise
            raise SemverguardError(
                "found no package here, but projects in other folders. Run this in one, or list "
                f"them in pyproject.toml under [tool.semverguard]: {_projects_setting(others)}"
            ) from None
    has_policy = context.policy.files or context.policy.name != "default" or context.settings.policy
    policy = None if has_policy else _create(context, context.root / POLICY_FILE, _POLICY)
    workflow = _workflow_path(context)
    is_new = not os.path.lexists(workflow)
    if is_new:
        _create(context, workflow, _workflow(context))
    return Setup(
        projects=tuple(surveys),
        others=_projects_setting([".", *others]) if others else None,
        policy=policy or context.policy.name,
        is_policy_new=policy is not None,
        workflow=_shown(context, workflow),
        is_workflow_new=is_new,
    )


def _projects_setting(folders: list[str]) -> str:
    return f"projects = {json.dumps(folders, ensure_ascii=False)}"


def _workflow_path(context: Context) -> Path:
    """The workflow that already runs the Action on this project, or the place for one."""
    folder = context.repository.root / ".github" / "workflows"
    for path in sorted(folder.glob("*.y*ml")):
        text = path.read_text("utf-8", "replace") if path.is_file() else ""
        if re.search(r"uses: *\S+/semverguard@", text) and (
            context.prefix.rstrip("/") in text
            if context.prefix
            else "working-directory" not in text
        ):
            return path
    suffix = "-" + re.sub(r"\W+", "-", context.name) if context.prefix else ""
    return folder / f"semverguard{suffix}.yml"


def _workflow(context: Context) -> str:
    text = _WORKFLOW.format(version=__version__)
    if folder := context.prefix.rstrip("/"):
        text += f"        with:\n          working-directory: {scalar(folder)}\n"
    return text


def _create(context: Context, path: Path, text: str) -> str:
    write_atomically(path, text.encode())
    return _shown(context, path)


def _shown(context: Context, path: Path) -> str:
    return Path(os.path.relpath(path, context.folder)).as_posix()
