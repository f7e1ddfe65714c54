"""When one name appeared, changed, was deprecated and went."""

from collections.abc import Sequence

from semverguard.commands.history import read_history
from semverguard.commands.pairs import Checked
from semverguard.errors import SemverguardError
from semverguard.history.names import (
    State,
    happenings,
    names_in,
    state_of,
    takes_along,
    unwrapped,
    with_deprecation,
)
from semverguard.history.result import Event, Happening, Life
from semverguard.model.api import CONSTRUCTOR
from semverguard.model.facts import Change
from semverguard.model.rules import Rule
from semverguard.policy.report import Finding, changes_behind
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


def read_life(
    request: Request, symbol: str, progress: Progress | None = None, since: str | None = None
) -> Life:
    tracer = _Tracer(unwrapped(symbol))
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
        self.states: dict[str, State] = {}
        self.other_names: set[str] = set()  # Gathered only until the name is found.

    def see(self, checked: Checked) -> None:
        api, report = checked.api, checked.report
        if api is None:
            return
        previous = next(reversed(self.states.values()), None)
        before = self.states[report.old.ref] if report and report.old.ref else previous
        now = self.states[checked.tag.name] = state_of(api, self.name)
        events, inside = [], []
        for finding in report.changes if report else ():
            changes = changes_behind(finding)
            if own := [change for change in changes if self._concerns(change, before, now)]:
                events.append(self._event(checked, finding, own, len(api.surfaces) > 1))
            elif members := list(filter(None, map(self._member, changes))):
                inside.append((members[0], finding))
        told = {event.event for event in events}
        facts = happenings(before, now, told)
        self.events += [*events, *(Event(checked.tag.name, checked.date, *fact) for fact in facts)]
        if inside:
            self.events.append(_summed_up(checked, inside))
        if not self.events:
            self.other_names.update(names_in(api))

    def _member(self, change: Change) -> str:
        """What changed inside it, or inside its result. Empty if the change is elsewhere."""
        for prefix in (f"{self.name}.", f"{self.name}()."):
            if change.symbol.startswith(prefix):
                return change.symbol.removeprefix(prefix)
        return ""

    def _concerns(self, change: Change, before: State | None, now: State) -> bool:
        """Whether it is a change to the name, or one to a holder that takes the name along."""
        if change.symbol in (self.name, f"{self.name}.{CONSTRUCTOR}"):
            return True
        is_within = self.name.startswith(f"{change.symbol}.")
        return before is not None and is_within and takes_along(change, before, now)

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
        message = with_deprecation(message, lead)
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
