"""The gate: from two sides and a proposed version to a verdict."""

import dataclasses
import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache

from msgspec.structs import asdict, replace
from packaging.version import Version

from semverguard.commands.diff import Compared, compare_sides, describe
from semverguard.commands.drift import policy_drift
from semverguard.commands.restored import (
    earlier_release,
    needs_minor_for_additions,
    with_left_out_modules,
)
from semverguard.errors import NotPublishedError, SemverguardError
from semverguard.model.rules import RULES
from semverguard.policy.classify import Classified, NoticeOf, classify
from semverguard.policy.gate import ClassifyFor, Judgement, Proposal, Verdict, judge
from semverguard.policy.report import Finding, Report, worst
from semverguard.policy.schema import Policy, is_pattern
from semverguard.policy.waivers import without_lapsed
from semverguard.project.files import POLICY_FILE
from semverguard.releases.baseline import (
    find_baseline,
    parted_versions,
    rival_of,
    taken_versions,
    version_of_baseline,
)
from semverguard.releases.first_release import confirm_first_release
from semverguard.releases.notice import DeprecationHistory
from semverguard.releases.request import Request
from semverguard.releases.side import NEWEST, Side, resolve, wanted_beside
from semverguard.releases.tag_job import as_tagged
from semverguard.releases.untagged import untagged_release
from semverguard.versions import BUMPS, parse_version, release_of, skips_a_release, spell, step
from semverguard.wording import quoted

_FIRST_VERSION = Version("0.1.0")
# Makes the policy that a pull request is judged by, from the project's.
Adapt = Callable[[Policy], Policy]


def check_release(
    request: Request,
    old: str | None = None,
    new: str | None = None,
    proposed: str | None = None,
    first_release: bool = False,
    adapt: Adapt | None = None,
    seeks_lowest: bool = False,
) -> Report:
    """Judge the side `new`, by default the working tree, against `old` or the last release.

    With `seeks_lowest`, a patch is considered in full even where a larger release is proposed.
    """
    _ = request.policy  # A bad policy is told before any slow work.
    proposal = parse_proposal(proposed) if proposed is not None else None
    after = resolve(request, new)
    if old in (None, NEWEST):
        after = as_tagged(after)
    _require_version_file(request, after, proposal)
    if proposal is None:
        proposal = after.version
        after.warnings.extend(_mismatched_tag(after))
    if old is not None:
        before = _named_baseline(request, old, after, proposal, first_release)
        if before is None or _is_new_since(before, after):
            return check_sides(request, None, after, proposal)
    else:
        before = find_baseline(request, after, proposal)
    if before is None:
        confirm_first_release(request, after, first_release)
    if before and first_release:
        after.warnings.append(f"--first-release has no effect, since there is {before.label}.")
    if before is None:
        return check_sides(request, None, after, proposal)
    if proposed is None:
        proposal = _as_built(before, after) or proposal
    doubts = (
        list(_doubts_about_baseline(request, before, proposal)) if old in (None, NEWEST) else []
    )
    after.warnings.extend(doubts)
    after.warnings.extend(parted_versions(before, after))
    taken = taken_versions(request, before, after)
    report = check_sides(request, before, after, proposal, taken, adapt, seeks_lowest)
    if old is None and report.verdict != "fail" and (untagged := untagged_release(before, after)):
        # Nothing tells whether it was released, so the release has to be right after either.
        second = check_sides(request, untagged, after, proposal, taken, adapt, seeks_lowest)
        is_no_better = second.verdict == worst((report.verdict, second.verdict))
        if is_no_better and (second.verdict != "pass" or second.bump != report.bump):
            report = replace(second, warnings=tuple(w for w in second.warnings if w not in doubts))
    if isinstance(proposal, Version) and (
        rival := rival_of(request, after, proposal, bool(proposed))
    ):
        reason = f"{spell(proposal)} is taken: {rival.name} is a release of other code."
        cure = f"Release {report.next_version or 'another version'}."
        return replace(report, verdict="fail", reason=reason, advice=(cure,))
    return report


def check_sides(
    request: Request,
    old: Side | None,
    new: Side,
    proposal: Proposal,
    taken: Collection[Version] = (),
    adapt: Adapt | None = None,
    seeks_lowest: bool = False,
) -> Report:
    """Judge sides that are already known. `old` is None for a first release."""
    compared = compare_sides(request, old, new)
    if old is None:
        return _report(request, compared, None, _first_release(proposal), ())
    old_version = version_of_baseline(request, old)
    if old_version is None and isinstance(proposal, Version):
        raise SemverguardError(
            f"{old.label} has no version to compare {spell(proposal)} with. Name a release tag "
            "with --from, or give the kind of release: --proposed major, minor or patch."
        )

    def judge_for(asking: Request) -> Judgement:
        same = asking.settings == request.settings
        seen = compared if same else _compared_anew(asking, old, new)
        policy = without_lapsed(_with_own_waivers(asking, seen), old_version)
        policy = adapt(policy) if adapt else policy
        classify_for = _classifier(policy, seen, _notice_source(asking, seen, old_version))
        judged = judge(old_version, proposal, policy, classify_for, taken)
        # A third release is only read where it can change the answer.
        is_in_question = seeks_lowest or judged.verdict.word == "fail"
        if not (old_version and is_in_question and needs_minor_for_additions(judged.classified)):
            return judged
        earlier = earlier_release(asking, seen, old_version)

        def with_mends(version: Version | None) -> Classified:
            classified = with_left_out_modules(classify_for(version), seen)
            return earlier.applied_to(classified) if earlier else classified

        return judge(old_version, proposal, policy, with_mends, taken)

    judgement = judge_for(request)
    # A history is judged by today's policy on purpose.
    warnings = [] if new.is_past else list(policy_drift(request, old, judgement, judge_for))
    warnings += _unchecked_notice(
        request, judgement, _notice_source(request, compared, old_version)
    )
    judgement = _with_cap_advised(request, compared, judgement)
    return _report(request, compared, old_version, judgement, warnings)


def parse_proposal(text: str) -> Proposal:
    for level in BUMPS:
        if text.strip().lower() == level:
            return level
    version = parse_version(text)
    if version is None:
        raise SemverguardError(
            f"the proposed {quoted(text)} is not a PEP 440 version. "
            "Give one such as 1.4.0 or 2.0.0rc1, or major, minor or patch."
        )
    return version


def _named_baseline(
    request: Request, name: str, new: Side, proposal: Proposal, first_release: bool
) -> Side | None:
    version = proposal if isinstance(proposal, Version) else None
    try:
        return resolve(request, name, wanted_beside(new, name, version))
    except NotPublishedError:
        if first_release:
            return None
        raise


def _as_built(old: Side, new: Side) -> Version | None:
    """A new declared version that is below the tag's. The wheel will carry it, so it is judged."""
    with suppress(SemverguardError):
        if new.tag and new.declared and old.version and new.version:
            built = new.declared.version
            is_between = old.version < built < new.version and not built.is_devrelease
            return built if is_between and step(built, new.version) != "none" else None
    return None


def _doubts_about_baseline(request: Request, old: Side, proposal: Proposal) -> Iterator[str]:
    if not (old.version and isinstance(proposal, Version)):
        return
    if (
        proposal == old.version
        and os.getenv("CI")
        and old.commit
        and old.commit == request.repository.resolve("HEAD")
    ):
        yield (
            f"the working tree has edits, so it is compared with {old.label}, which is at HEAD. "
            f"To judge that release itself, pass --to {old.label}."
        )
    if request.policy.versioning.scheme == "semantic" and skips_a_release(old.version, proposal):
        yield (
            f"{spell(proposal)} does not follow straight on {old.label}. If there was a release "
            "between them, its tag is missing: fetch it, or name it with --from."
        )


def _is_new_since(old: Side, new: Side) -> bool:
    """Whether a monorepo had no such project yet."""
    return bool(old.commit and not old.tree.paths and new.request.monorepo)


def _require_version_file(request: Request, new: Side, proposal: Proposal) -> None:
    """An old side may lack the file, but on the new one that is a mistake in the setting."""
    path = request.settings.version_file
    if path and proposal is None and new.is_in_repository and not (request.root / path).is_file():
        raise SemverguardError("no such file. Correct version-file in [tool.semverguard].", path)


def _mismatched_tag(new: Side) -> Iterator[str]:
    """The tag is what is judged, but a build would carry the declared version."""
    with suppress(SemverguardError):
        tag, declared = new.tag, new.tag and new.declared
        if tag and declared and step(new.version or tag.version, declared.version) != "none":
            yield f"the tag is {tag.name}, but {declared.path} declares {declared.version}."


def _compared_anew(request: Request, old: Side, new: Side) -> Compared:
    """Under other settings, which make other names public."""
    before, after = (
        dataclasses.replace(side, request=request, warnings=[], sources={}, promises={})
        for side in (old, new)
    )
    return compare_sides(request, before, after)


def _classifier(policy: Policy, compared: Compared, notice_of: NoticeOf | None) -> ClassifyFor:
    """Classifies once for all the releases that no waiver names."""
    named = {Version(waiver.release) for waiver in policy.waivers if waiver.release}

    @cache
    def classify_once(release: Version | None) -> Classified:
        return classify(
            compared.comparison.causes, policy, release, notice_of, compared.docs.covers
        )

    def classify_for(version: Version | None) -> Classified:
        release = version and release_of(version)
        return classify_once(release if release in named else None)

    return classify_for


def _with_own_waivers(request: Request, compared: Compared) -> Policy:
    """In a monorepo one file may serve all, and another project's waiver is not an unused one."""
    policy = request.policy
    if not (policy.waivers and (request.members or request.monorepo)):
        return policy
    surfaces = [surface for api in compared.reading.apis for surface in api.surfaces.values()]

    def may_match(symbol: str) -> bool:
        names = (symbol, symbol.rpartition(".")[0])
        return is_pattern(symbol) or any(name in surface for name in names for surface in surfaces)

    named = {change.symbol for cause in compared.comparison.causes for change in cause}
    own = (w for w in policy.waivers if w.symbol in named or may_match(w.symbol))
    return replace(policy, waivers=tuple(own))


def _notice_source(request: Request, compared: Compared, old: Version | None) -> NoticeOf | None:
    if request.policy.notice and old and compared.reading.marks_deprecation:
        return DeprecationHistory(request, compared.reading.apis[0], old).notice
    return None


def _unchecked_notice(
    request: Request, judgement: Judgement, notice_of: NoticeOf | None
) -> Iterator[str]:
    removes = any(RULES[f.rule].section == "Removed" for f in judgement.classified.standing)
    if request.policy.notice and notice_of is None and removes:
        yield (
            "deprecation.notice was not checked: it needs a baseline with a version, "
            "and source or goldens that record deprecation."
        )


def _with_cap_advised(request: Request, compared: Compared, judgement: Judgement) -> Judgement:
    verdict, policy = judgement.verdict, request.policy
    if not verdict.blocking or any(finding.documented is not False for finding in verdict.blocking):
        return judgement
    promises = compared.docs.at(0)
    if not (promises and promises.has_reference) or policy.undocumented == "patch":
        return judgement
    advice = (
        "No name that blocks is in the docs. To promise only what they have, add the line "
        f"`undocumented: patch` to {policy.name if policy.files else POLICY_FILE}."
    )
    return judgement._replace(verdict=verdict._replace(advice=(advice, *verdict.advice)))


def _first_release(proposal: Proposal) -> Judgement:
    version = proposal if isinstance(proposal, Version) else None
    verdict = Verdict(True, "This is the first release, so there is nothing to compare it with.")
    lowest = version or _FIRST_VERSION
    return Judgement(verdict, "none", version, lowest, Classified((), ()), lowest)


def _with_page(finding: Finding, compared: Compared) -> Finding:
    """A name that a page renders or uses is likelier to be in use than one that only exports."""
    if not (finding.blocking and finding.documented and (promises := compared.docs.at(0))):
        return finding
    from semverguard.project.docs.promises import How

    promise = promises.of(finding.symbol)
    return replace(finding, _is_on_a_page=bool(promise and promise.how in (How.RENDERED, How.USED)))


def _report(
    request: Request,
    compared: Compared,
    old_version: Version | None,
    judgement: Judgement,
    warnings: Sequence[str],
) -> Report:
    verdict = judgement.verdict
    diff = describe(request, compared, judgement.classified, old_version, judgement.version)
    diff = replace(diff, changes=tuple(_with_page(each, compared) for each in diff.changes))
    return Report(
        **asdict(replace(diff, warnings=(*verdict.warnings, *warnings, *diff.warnings))),
        verdict=verdict.word,
        bump=judgement.bump,
        next_version=spell(judgement.next_version) if judgement.next_version else None,
        reason=verdict.reason,
        advice=verdict.advice,
        safe_version=spell(judgement.safe_version) if judgement.safe_version else None,
    )
