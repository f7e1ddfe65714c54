"""Matching waivers to changes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace
from packaging.version import Version

from semverguard.model.facts import Change
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.policy.report import Finding
from semverguard.policy.schema import Policy, Waiver, any_of, is_pattern
from semverguard.versions import release_of
from semverguard.wording import some

# For changes that lead to no new value, but can happen to one name in several ways. Users store
# these words in `to`, so they stay as they are when a phrase is reworded.
_RESULTS = {
    Phrase.BASE_REMOVED: "without {bases}",
    Phrase.FORM_LOST: "without {form}",
    Phrase.TYPES_LOST: "without {old}",
    Phrase.MATCH_CHANGED: "not matching {old}",
    Phrase.POSITIONAL_ONLY: "positional-only",
    Phrase.KEYWORD_ONLY: "keyword-only",
    Phrase.UNHASHABLE: "unhashable",
    Phrase.NOT_CHECKABLE: "not runtime-checkable",
    Phrase.NO_DICTIONARY: "no dictionary",
    Phrase.IMPORTS_MISSING: "needs {target}",
    Phrase.IMPORTS_FOREIGN: "needs {target}",
    Phrase.IMPORTS_DROPPED: "needs {target}",
    Phrase.IMPORTS_TOO_NEW: "needs Python {needed}",
    Phrase.IMPORT_RAISES: "raises",
    Phrase.ENTRY_POINT: "not in {group}",
}


def describe(waiver: Waiver) -> str:
    return f"{waiver.location.path}:{waiver.location.line}: the waiver for {waiver.symbol}"


def result_of(change: Change) -> str | None:
    """What tells this change from a later one of the same rule, to the same name."""
    fact, signature = change.fact, change.new and change.new.signature
    if fact.rule is Rule.PARAMETER_MOVED and signature:
        names = [parameter.name for parameter in signature.parameters]
        return str(names.index(fact.parameter) + 1) if fact.parameter in names else None
    slots = dict(fact.said.slots)
    if template := _RESULTS.get(fact.said.phrase):
        return template.format_map(slots).strip()
    return str(slots.get("new", "")).strip() or None


def without_lapsed(policy: Policy, old: Version | None) -> Policy:
    """The policy for changes since `old`. A waiver from before that release has been used up."""
    if old is None:
        return policy
    held = (w for w in policy.waivers if w.baseline is None or old <= Version(w.baseline))
    return replace(policy, waivers=tuple(held))


class Waivers:
    """The waivers that hold for one release, and which of them have been of use."""

    def __init__(self, waivers: Iterable[Waiver], version: Version | None) -> None:
        release = version and release_of(version)
        self._held = [w for w in waivers if w.release is None or Version(w.release) == release]
        self._used: set[Waiver] = set()
        self._by_name: dict[tuple[str, str], list[Waiver]] = defaultdict(list)
        self._by_pattern: dict[str, list[tuple[re.Pattern[str], Waiver]]] = defaultdict(list)
        for waiver in self._held:
            if not is_pattern(waiver.symbol):
                self._by_name[waiver.rule, waiver.symbol].append(waiver)
            else:
                self._by_pattern[waiver.rule].append((any_of([waiver.symbol]), waiver))

    def cover(self, changes: Sequence[Change]) -> list[Waiver | None]:
        """The waiver, if any, of each change of one cause."""
        if not self._held:
            return [None] * len(changes)
        matches = [self._matching(change) for change in changes]
        self._used.update(*matches)
        extended = next((waiver for found in matches for waiver in found if waiver.also), None)
        return [found[0] if found else extended for found in matches]

    def unused(self, findings: Sequence[Finding]) -> Iterator[str]:
        """A warning for each waiver that matched nothing."""
        idle = [waiver for waiver in self._held if waiver not in self._used]
        unwaived: dict[str, dict[str, None]] = defaultdict(dict)
        for finding in findings if idle else ():
            change = finding.rule + (f" of {finding.parameter}" if finding.parameter else "")
            for name in () if finding.waiver else (finding.symbol, *finding.also):
                unwaived[name][change] = None
        for waiver in idle:
            others = list(unwaived.get(waiver.symbol, ()))
            cure = f"That name has {some(others)}." if others else "Correct it or remove it."
            yield f"{describe(waiver)} is unused: it matches no {waiver.rule}. {cure}"

    def _matching(self, change: Change) -> list[Waiver]:
        """Whoever accepts a break has accepted the suspicion of it too."""
        found = self._for_its_rule(change)
        if change.fact.suspected:
            found += self._for_its_rule(replace(change, fact=change.fact.suspected))
        return found

    def _for_its_rule(self, change: Change) -> list[Waiver]:
        rule, names = change.fact.rule, change.policy_names
        named = [w for name in names for w in self._by_name.get((rule, name), ())]
        patterns = self._by_pattern.get(rule, ())
        matched = [w for pattern, w in patterns if any(map(pattern.match, names))]
        return [
            waiver
            for waiver in named + matched
            if waiver.parameter in (None, change.fact.parameter)
            and (waiver.to is None or waiver.to == result_of(change))
        ]
