"""When one name appeared, changed, was deprecated and went."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semverguard.commands.history import read_history
from semverguard.commands.pairs import Checked
from semverguard.errors import SemverguardError
from semverguard.history.result import Event, Happening, Life, Status
from semverguard.model.api import CONSTRUCTOR, Api, Kind, Surface
from semverguard.model.facts import Change
from semverguard.model.rules import OF_DISTRIBUTION, Rule
from semverguard.policy.report import Finding, changes_behind
from semverguard.releases.notice import is_deprecated
from semverguard.releases.readers import Progress
from semverguard.releases.request import Request
from semverguard.versions import rank
from semverguard.wording import count, quoted, some

_HAPPENINGS: dict[str, Happening] = {
    Rule.MEMBER_ADDED: "added",
    Rule.DEPRECATED: "deprecated",
    Rule.MEMBER_REMOVED: "removed",
    Rule.DEPRECATED_MEMBER_REMOVED: "removed",
}
_SUGGESTIONS = 3


class _State(NamedTuple):
    status: Status
    surfaces: frozenset[str] = frozenset()  # Those that have the name.


def read_life(
    request: Request, symbol: str, progress: Progress | None = None, since: str | None = None
) -> Life:
    tracer = _Tracer(symbol.strip().removesuffix("()"))
    history = read_history(request, progress, tracer.see, since)
    if not tracer.events:
        unread = sum(release.symbols is None for release in history.releases)
        but = f" ({unread:,} cannot be read)" if unread else ""
        raise SemverguardError(
            f"no release of {history.project} has the public name {quoted(symbol, 200)}{but}. "
            + _cure(tracer.name, tracer.other_names)
        )
    latest, state = next(reversed(tracer.states.items()))
    return Life(history, tracer.name, tuple(tracer.events), state.status, latest)


class _Tracer:
    def __init__(self, name: str) -> None:
        self.name = name
        self.events: list[Event] = []
        self.states: dict[str, _State] = {}
        self.other_names: set[str] = set()  # Gathered only until the name is found.

    def see(self, checked: Checked) -> None:
        api, report = checked.api, checked.report
        if api is None:
            return
        previous = next(reversed(self.states.values()), None)
        before = self.states[report.old.ref] if report and report.old.ref else previous
        now = self.states[checked.tag.name] = _state(api, self.name)
        events, inside = [], []
        for finding in report.changes if report else ():
            changes = changes_behind(finding)
            if own := [change for change in changes if self._concerns(change, before, now)]:
                events.append(self._event(checked, finding, own, len(api.surfaces) > 1))
            elif names := [c.symbol for c in changes if c.symbol.startswith(f"{self.name}.")]:
                inside.append((names[0].removeprefix(f"{self.name}."), finding))
        told = {event.event for event in events}
        facts = _unreported(before, now, told)
        self.events += [*events, *(Event(checked.tag.name, checked.date, *fact) for fact in facts)]
        if inside:
            self.events.append(_summed_up(checked, inside))
        if not self.events:
            self.other_names.update(_names(api))

    def _concerns(self, change: Change, before: _State | None, now: _State) -> bool:
        """Whether it is a change to the name, or one to a holder that takes the name along."""
        if change.symbol in (self.name, f"{self.name}.{CONSTRUCTOR}"):
            return True
        is_within = self.name.startswith(f"{change.symbol}.")
        if before is None or not is_within or change.fact.rule in OF_DISTRIBUTION:
            return False
        # A lone set of goldens, which is called "", may have become several, or the reverse.
        had = change.surface in before.surfaces or (
            bool(before.surfaces) and "" in {change.surface, *before.surfaces}
        )
        has = change.surface in now.surfaces
        if change.fact.rule is Rule.DEPRECATED:
            return has
        return has and not had if change.fact.rule == Rule.MEMBER_ADDED else had and not has

    def _event(
        self, checked: Checked, finding: Finding, changes: Sequence[Change], has_surfaces: bool
    ) -> Event:
        lead = next((change for change in changes if change.symbol == self.name), changes[0])
        message, happening = str(lead.fact.said), _HAPPENINGS.get(lead.fact.rule, "changed")
        if lead.symbol.startswith(f"{self.name}."):
            message, happening = f"constructor: {message}", "changed"
        elif lead.symbol != self.name:
            message = f"{lead.symbol}: {message}"
        elif lead.follows:
            message += f": its class {lead.follows.said}"
        elif lead.successor:
            message += f"; probably now {lead.successor}"
        if lead.fact.parameter:
            happening = "changed"  # A deprecated parameter leaves its function as it was.
        if lead.fact.deprecation and lead.fact.rule is Rule.DEPRECATED:
            message += "" if lead.fact.deprecation in message else f": {lead.fact.deprecation}"
        if has_surfaces and len({change.surface for change in changes}) == 1:
            message += f" ({lead.surface} only)"
        return Event(
            checked.tag.name,
            checked.date,
            happening,
            message,
            finding.level,
            lead.fact.rule.value,
            finding.symbol,
            finding.waiver is not None,
        )


def _summed_up(checked: Checked, inside: Sequence[tuple[str, Finding]]) -> Event:
    """One event for the changes to its members, at the highest level that is not waived."""
    members = some(list(dict.fromkeys(member for member, _ in inside)))
    message = f"{count(len(inside), 'change')} inside it: {members}"
    level = max((f.level for _, f in inside if not f.waiver), key=rank, default=None)
    return Event(checked.tag.name, checked.date, "changed", message, level, waived=level is None)


def _unreported(
    before: _State | None, now: _State, told: set[Happening]
) -> Iterator[tuple[Happening, str]]:
    """What the APIs show and no finding says: there is no baseline, or the policy ignores it."""
    had, was_deprecated = bool(before and before.surfaces), before and before.status == "deprecated"
    if now.surfaces and not had and "added" not in told:
        if before is None:
            yield "present", "is in the earliest release that can be read"
        elif before.status == "unknown":
            yield "present", "is recorded from here on"
        else:
            yield "added", "added"
    elif had and not now.surfaces and not told:
        is_gone = now.status == "absent"
        yield ("removed", "removed") if is_gone else ("changed", "is no longer recorded")
    if now.status == "deprecated" and not was_deprecated and "deprecated" not in told:
        yield "deprecated", "is deprecated"
    elif now.status == "present" and was_deprecated:
        yield "changed", "is no longer deprecated"


def _state(api: Api, name: str) -> _State:
    found = {label: _has(surface, name) for label, surface in api.surfaces.items()}
    found |= {"": True} if _has(api.eclipsed, name) else {}
    if surfaces := frozenset(label for label, has in found.items() if has):
        return _State("deprecated" if is_deprecated(api, name) else "present", surfaces)
    return _State("unknown" if None in found.values() else "absent")


def _has(surface: Surface, name: str) -> bool | None:
    """None where a holder is listed, but what it holds is not."""
    if name in surface:
        return True
    holder, _, step = name.rpartition(".")
    if holder in surface:
        return step in surface[holder].members
    while holder and holder not in surface:
        holder, _, step = holder.rpartition(".")
    listed = surface[holder].members.get(step) if holder else None
    return None if listed and listed.kind in (Kind.MODULE, Kind.CLASS, Kind.UNKNOWN) else False


def _names(api: Api) -> Iterator[str]:
    for surface in api.surfaces.values():
        for path, scope in surface.items():
            yield path
            yield from (f"{path}.{name}" for name in scope.members)


def _cure(name: str, known: set[str]) -> str:
    """The names that end most like `name`, so that `Model.save` and `tf.matmul` are found."""
    from difflib import SequenceMatcher, get_close_matches

    wanted = name[-200:].lower()
    leaf = wanted.rpartition(".")[2]
    leaves = {other.lower().rpartition(".")[2] for other in known}
    close = {leaf} if leaf in leaves else set(get_close_matches(leaf, leaves, cutoff=0.75))
    candidates = [other for other in known if other.lower().rpartition(".")[2] in close]
    if not candidates:
        roots = sorted({other.partition(".")[0] for other in known})
        return f"Give its whole dotted name, starting with {some(roots)}."

    def distance(other: str) -> tuple[float, int, str]:
        ending = ".".join(other.lower().split(".")[-1 - wanted.count(".") :])
        return -SequenceMatcher(None, wanted, ending).ratio(), other.count("."), other

    return f"Did you mean {' or '.join(sorted(candidates, key=distance)[:_SUGGESTIONS])}?"
