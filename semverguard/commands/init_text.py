"""What `init` found and wrote, for a terminal."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from semverguard.commands.calibrate import Calibration
from semverguard.commands.publishing.address import OWNER
from semverguard.commands.publishing.placement import Place
from semverguard.commands.publishing.text import advice_for
from semverguard.errors import SemverguardError
from semverguard.render.plain import one_line
from semverguard.wording import count, some

_CONFIRM = (
    "To check the compiled code, build a wheel before each upload, and import both releases:",
    "  semverguard check --confirm --from pypi --to dist/NAME.whl",
    "That runs their code. In the Action, it is the inputs `confirm: true`, `from` and `to`.",
    "",
)


class Survey(NamedTuple):
    project: str
    folder: str
    packages: Mapping[str, str]  # The place of each.
    has_goldens: bool
    version: str | None
    version_file: str | None
    is_versioned_by_tags: bool
    releases: int
    last_tag: str | None
    spelling: str | None  # Of the last release tag. With none, of the tags that were not read.
    is_shallow: bool
    calibration: Calibration
    has_compiled_code: bool


class Setup(NamedTuple):
    projects: tuple[Survey, ...]
    others: str | None  # The setting that would take in the repository's other projects.
    policy: str
    is_policy_new: bool
    workflow: str
    is_workflow_new: bool
    blanks: Sequence[str]  # The placeholders in the Action's address.
    places: Sequence[tuple[str, Place]]  # Each with the path of its workflow.
    unread: Sequence[SemverguardError]  # Workflows that could not be searched.


def render_setup(setup: Setup) -> str:
    lines = [*(line for survey in setup.projects for line in _found(survey)), *_done(setup)]
    return "".join(f"{one_line(line)}\n" for line in lines)


def _found(survey: Survey) -> Iterator[str]:
    yield survey.project + (f" ({survey.folder})" if survey.folder else "")
    packages = [name if name == at else f"{name} ({at})" for name, at in survey.packages.items()]
    yield f"  packages  {some(packages, 10) or 'none'}"
    if survey.has_goldens:
        yield "  goldens   found: they are compared where both sides have them"
    yield f"  version   {_version(survey)}"
    yield f"  tags      {_tags(survey)}"
    if survey.has_compiled_code:
        yield "  compiled  yes: reading cannot see into that code, but importing can"
    yield from _replay(survey.calibration)
    yield ""


def _version(survey: Survey) -> str:
    if survey.version:
        return f"{survey.version}, from {survey.version_file}"
    if survey.is_versioned_by_tags:
        return "from the tags. Until a release is tagged, name it with --proposed"
    return "not found. Name it with --proposed, or set version-file in [tool.semverguard]"


def _tags(survey: Survey) -> str:
    if survey.last_tag:
        releases = count(survey.releases, "release")
        spelled = f', spelled "{survey.spelling}"' if survey.spelling else ""
        return f"{releases}, the last {survey.last_tag}{spelled}"
    if survey.is_shallow:
        return "none in this shallow clone. Run `git fetch --unshallow --tags`"
    if survey.spelling:
        setting = f'tag-pattern = "{survey.spelling}"'
        return f"none known as a release. If these are, set {setting} in [tool.semverguard]"
    return "no final release yet"


def _replay(fit: Calibration) -> Iterator[str]:
    if fit.has_reference:
        yield f"  docs      found, with the most names in {fit.page}"
        yield from _unguarded(fit)
    else:
        yield f"  docs      {'found, but no API reference' if fit.page else 'none found'}"
    if fit.is_calendar:
        yield "  scheme    calendar versions"
    if fit.replayed:
        capped = (
            f", or {fit.refused_with_cap} with `undocumented: patch`"
            if fit.has_reference and fit.refused
            else ""
        )
        releases = count(fit.replayed, "release")
        yield f"  replay    of the last {releases}, {fit.refused} would have been refused{capped}"
    for names, modules in (
        ("documented" if fit.page else "public", fit.documented),
        ("undocumented", fit.undocumented),
    ):
        if modules:
            ranked = sorted(modules, key=lambda module: (-modules[module], module))
            places = some([f"{module} ({modules[module]})" for module in ranked], 4)
            yield f"            for {names} names in {places}"
    if fit.incomplete:
        yield f"            {fit.incomplete} could not be checked in full, as `history` shows"


def _unguarded(fit: Calibration) -> Iterator[str]:
    if fit.unguarded:
        share = f"{len(fit.unguarded)} of {count(fit.definitions, 'public definition')}"
        modules = Counter(name.rpartition(".")[0] for name in fit.unguarded)
        places = some([f"{module} ({size})" for module, size in modules.most_common()], 4)
        yield f"            `undocumented: patch` leaves {share} unguarded,"
        yield f"            in {places}"


def _done(setup: Setup) -> Iterator[str]:
    if setup.others:
        yield "There are more projects here. To check all in one run, add to [tool.semverguard]:"
        yield f"  {setup.others}"
        yield ""
    yield f"Wrote {setup.policy}" if setup.is_policy_new else f"Kept the policy {setup.policy}"
    yield f"{'Wrote' if setup.is_workflow_new else 'Kept'} {setup.workflow}"
    yield ""
    yield from _publishing(setup)
    if setup.blanks and (setup.is_workflow_new or any(place.steps for _, place in setup.places)):
        yield _fill_in(setup)
    if any(survey.has_compiled_code for survey in setup.projects):
        yield from _CONFIRM
    is_unnumbered = any(survey.version is None for survey in setup.projects)
    yield "Next: semverguard check" + (" --proposed minor" if is_unnumbered else "")


def _publishing(setup: Setup) -> Iterator[str]:
    for path, place in setup.places:
        advice = list(advice_for(place, path))
        yield from advice
        if advice[-1]:
            yield ""
    for problem in setup.unread:
        yield f"Could not look for an upload in {problem}"
    if not setup.places:
        yield "Found no workflow that publishes. Run `semverguard check` before each upload."
    if setup.unread or not setup.places:
        yield ""


def _fill_in(setup: Setup) -> str:
    where = f"in {setup.workflow}" if setup.is_workflow_new else "above"
    if setup.is_workflow_new and any(place.steps for _, place in setup.places):
        where += " and above"
    if OWNER in setup.blanks:
        what = "OWNER and COMMIT {}: the GitHub account that hosts semverguard, and a commit there"
    else:
        what = "COMMIT {}: the commit of semverguard to run"
    return f"Fill in {what.format(where)}."
