"""Tools that choose the version and tag it in one step, and how to ask them for it beforehand."""

import re
from typing import NamedTuple

from semverguard.commands.publishing.uploads import commands
from semverguard.commands.publishing.workflows import Step

Fields = dict[str, "str | dict[str, str]"]  # The keys of a step that is to be pasted.

DRY_RUN = "semverguard-next"  # The step's id, which no step of the user's may have.
OUTPUTS = f"steps.{DRY_RUN}.outputs"
_SEMANTIC_RELEASE_ACTION = "python-semantic-release/python-semantic-release"
# The tool of that name for JavaScript has no `version` command.
_SEMANTIC_RELEASE = re.compile(
    r"(.*\bsemantic[-_]release\S*)((?: -\S+(?: \S+)??){0,8} version\b.*)"
)
_COMMITIZEN_ACTION = "commitizen-tools/commitizen-action"
_COMMITIZEN = re.compile(r"(.*\b(?:cz|commitizen))((?: -\S+(?: \S+)??){0,8} bump\b.*)")
_ONLY_ASKS = re.compile(r"--(?:print|noop|dry-run|get-next)")
_PREPARES = re.compile(r"(?:cd|source|\.|export) |.*\b(?:install|sync|venv)\b")
_NOTHING_TO_RELEASE = "3,21"  # The exit codes of `cz bump` for that.


class Bump(NamedTuple):
    tool: str
    dry_run: Fields  # A step that changes nothing, and has the output `version`.
    is_due: str  # The condition that there will be a release.
    tags: bool  # If not, it only stamps the version for a build.


def bump_in(step: Step) -> Bump | None:
    tags = step.inputs.get("tag", "").lower() != "false" and "--no-tag" not in step.run
    if dry_run := _semantic_release(step):
        is_due = f"{OUTPUTS}.released == 'true'"
        return Bump("python-semantic-release", dry_run, is_due, tags)
    if dry_run := _commitizen(step):
        return Bump("commitizen", dry_run, f"{OUTPUTS}.version != ''", tags)
    return None


def _semantic_release(step: Step) -> Fields | None:
    if step.action == _SEMANTIC_RELEASE_ACTION:
        inputs, version = dict(step.inputs), step.uses.partition("@")[2]
        options = inputs.get("root_options", "")
        if inputs.get("no_operation_mode", "").lower() == "true" or "--noop" in options:
            return None
        # The input changed in version 10. An action ignores one that it does not know, and would
        # then release, so a ref that tells no version gets both.
        if not re.match(r"v[89]\b", version):
            inputs["no_operation_mode"] = "true"
        if not re.match(r"v\d\d\b", version):
            inputs["root_options"] = f"{options} --noop".strip()
        return {"uses": step.uses, "with": inputs, "env": step.env}
    if found := _command(step, _SEMANTIC_RELEASE):
        before, program, arguments = found
        return _script(step, [*before, f"{program} --noop{arguments}"])
    return None


def _commitizen(step: Step) -> Fields | None:
    if step.action == _COMMITIZEN_ACTION:
        return None if step.inputs.get("dry_run") == "true" else _commitizen_action(step)
    if found := _command(step, _COMMITIZEN):
        before, program, arguments = found
        return _script(step, [*before, *_ask_commitizen(program, arguments)])
    return None


def _commitizen_action(step: Step) -> Fields:
    """Its own dry run gives the old version, so the command is asked, with the same options."""
    env, arguments = dict(step.env), " bump"
    for name in ("increment", "prerelease", "devrelease", "manual_version"):
        if name in step.inputs:
            variable, option = name.upper(), "" if name == "manual_version" else f"--{name} "
            env[variable] = step.inputs[name]
            arguments += f' ${{{variable}:+{option}"${variable}"}}'
    version = step.inputs.get("commitizen_version", "latest")
    pin = "" if version == "latest" else f"=={version}"
    lines = [
        'python3 -m venv "$RUNNER_TEMP/cz"',
        f'"$RUNNER_TEMP/cz/bin/pip" install commitizen{pin} '
        + step.inputs.get("extra_requirements", ""),
        *_ask_commitizen('"$RUNNER_TEMP/cz/bin/cz"', arguments),
    ]
    return _script(step._replace(env=env, folder=step.inputs.get("working_directory", "")), lines)


def _ask_commitizen(program: str, arguments: str) -> list[str]:
    arguments = re.sub(r" (?:--changelog(?:-to-stdout)?|-ch|--yes)(?!\S)", "", arguments.rstrip())
    arguments = re.sub(r" (?:--no-raise|-nr)[ =]\S+", "", arguments)
    return [
        f"version=$({program} --no-raise {_NOTHING_TO_RELEASE}{arguments} --get-next --yes)",
        'echo "version=$version" >> "$GITHUB_OUTPUT"',
    ]


def _command(step: Step, pattern: re.Pattern[str]) -> tuple[list[str], str, str] | None:
    """The commands that set the tool up, the words that start it, and its arguments."""
    before: list[str] = []
    for command in commands(step.run):
        # `if cz bump` and `out=$(cz bump)` run it too.
        bare = re.sub(r"^(?:(?:if|then|else|!) )+", "", command)
        bare = re.sub(r"""^\w+="?\$\((.*?)(?:\)"?)?$""", r"\1", bare)
        bare = re.sub(r" \d?>.*", "", bare)
        if (match := pattern.match(bare)) and not _ONLY_ASKS.search(command):
            return before, match[1], match[2]
        if _PREPARES.match(bare):
            before.append(bare)
    return None


def _script(step: Step, lines: list[str]) -> Fields:
    run = "\n".join(map(str.strip, lines))
    return {"working-directory": step.folder, "env": step.env, "run": run}
