"""Telling when the policy is not the baseline's, since a release can loosen its own gate."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from semverguard.errors import SemverguardError
from semverguard.model.api import Location
from semverguard.policy.gate import Judgement
from semverguard.policy.load import load_from, load_policy
from semverguard.policy.report import changes_behind
from semverguard.policy.schema import Policy
from semverguard.project.files import POLICY_FILE, Project
from semverguard.project.settings import Settings, read_settings
from semverguard.releases.request import Request
from semverguard.releases.side import Side
from semverguard.wording import some

_REFUSALS_NAMED = 10


def policy_drift(
    request: Request, old: Side, judgement: Judgement, judge_for: Callable[[Request], Judgement]
) -> Iterator[str]:
    """`judge_for` judges the same sides and version under another policy and other settings."""
    if old.commit is None:
        return
    try:
        settings = read_settings(old.project.pyproject)
        policy = _policy_at(request, old.commit, settings)
    except SemverguardError as error:
        yield f"the policy cannot be compared with the one at {old.label}: {error}"
        return
    is_same_policy = _meaning(policy) == _meaning(request.policy)
    if not is_same_policy:
        if request.policy.files:
            yield f"the policy {request.policy.name} differs from the one at {old.label}."
        else:
            had = f"had a {policy.name}" if policy.files else f"was {policy.name}"
            yield f"the policy differs from the one at {old.label}, which {had}."
    if settings != request.settings:
        yield f"[tool.semverguard] differs from the one at {old.label}."
    # These say what is API. The other settings only say where things are.
    settings = replace(request.settings, packages=settings.packages, private=settings.private)
    if is_same_policy and settings == request.settings:
        return
    try:
        former = judge_for(request.with_options(policy=policy, settings=settings))
    except SemverguardError as error:
        yield f"cannot tell what the policy at {old.label} would have refused: {error}"
        return
    if refused := _only_refused_by(former, judgement):
        yield f"the policy at {old.label} would have refused {some(refused, _REFUSALS_NAMED)}."
    elif judgement.verdict.passed and not (former.verdict.passed or former.verdict.blocking):
        yield f"the policy at {old.label} would have refused this: {former.verdict.reason}"


def _only_refused_by(former: Judgement, present: Judgement) -> list[str]:
    """A waived change is left out, since the report has it with its reason."""
    told = {
        (change.symbol, change.fact)
        for finding in present.classified.findings
        if finding.blocking or finding.waiver
        for change in changes_behind(finding)
    }
    names = []
    for finding in former.verdict.blocking:
        untold = [c.symbol for c in changes_behind(finding) if (c.symbol, c.fact) not in told]
        if untold:
            names.append(f"{untold[0]} ({finding.rule})")
    return list(dict.fromkeys(names))


def _policy_at(request: Request, commit: str, settings: Settings) -> Policy:
    """The policy that the same command would have read at that commit."""
    repository = request.repository

    @cache
    def committed(file: Path) -> str | None:
        if not file.is_relative_to(repository.root):
            return None
        return repository.text_at(commit, file.relative_to(repository.root).as_posix())

    def read(file: Path) -> bytes:
        """A file that was named but not in git, as in a submodule, can only be read as it is."""
        text = committed(file)
        return file.read_bytes() if text is None else text.encode("utf-8", "surrogateescape")

    if (given := request.options.policy) is not None:
        files = request.policy.files
        if isinstance(given, Policy) or not (files and files[-1].is_relative_to(repository.root)):
            return request.policy
        if committed(files[-1]) is not None:
            return load_from(request.folder, given, read)
    places = [(request.root, settings.policy)]
    if root := request.monorepo:
        then = Project(root.tree(commit, commit[:12]))
        places.append((root.root, read_settings(then.pyproject).policy))
    for folder, named in places:
        if named or committed(folder / POLICY_FILE) is not None:
            return load_from(folder, named or POLICY_FILE, read)
    return load_policy()


def _meaning(policy: Policy) -> Policy:
    """Without what comments, layout and the names of files change."""
    waivers = (replace(waiver, location=Location(""), reason="") for waiver in policy.waivers)
    return replace(
        policy,
        name="",
        files=(),
        ignore=tuple(sorted(policy.ignore)),
        waivers=tuple(sorted(waivers, key=repr)),
    )
