"""Which changes belong to a name. `history --symbol` and the page's search both go by this."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semverguard.history.result import Happening, Move, Status
from semverguard.model.api import Api, Kind, Scope, Surface
from semverguard.model.facts import Change
from semverguard.model.rules import OF_DISTRIBUTION, Rule
from semverguard.policy.report import Finding, changes_behind
from semverguard.releases.notice import is_deprecated

# What surrounds a name that is pasted from code or docs: `a.b()`, "a.b", @a.b(1), :func:`~a.b`.
# In `a.b().c`, a member of a result, the call is part of the name.
# The page's script uses this too, so it must mean the same in JavaScript.
WRAPPING = r"""^(?::[a-z:]+:)?[`'"~@]+|\((?!\)\.).*|[`'"][`'".,:;]*$"""


class State(NamedTuple):
    status: Status
    surfaces: frozenset[str] = frozenset()  # Those that have the name.


def unwrapped(text: str) -> str:
    return re.sub(WRAPPING, "", text.strip())


def state_of(api: Api, name: str) -> State:
    found = {label: _has(surface, name) for label, surface in api.surfaces.items()}
    found |= {"": True} if _has(api.eclipsed, name) else {}
    if surfaces := frozenset(label for label, has in found.items() if has):
        return State("deprecated" if is_deprecated(api, name) else "present", surfaces)
    return State("unknown" if None in found.values() else "absent")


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


def takes_along(change: Change, before: State, now: State) -> bool:
    """Whether a change to a class or module is also one to a name inside it, in these states."""
    if change.fact.rule in OF_DISTRIBUTION:
        return False
    # A lone set of goldens, which is called "", may have become several, or the reverse.
    had = change.surface in before.surfaces or (
        bool(before.surfaces) and "" in {change.surface, *before.surfaces}
    )
    has = change.surface in now.surfaces
    if change.fact.rule is Rule.DEPRECATED:
        return has
    return has and not had if change.fact.rule == Rule.MEMBER_ADDED else had and not has


def taken_along(findings: Sequence[Finding], old: Api, new: Api) -> list[tuple[str, ...]]:
    """For each finding, all the names that it takes along."""
    changes: dict[str, list[tuple[int, Change]]] = defaultdict(list)
    for at, finding in enumerate(findings):
        for change in changes_behind(finding):
            changes[change.symbol].append((at, change))
    found: list[dict[str, None]] = [{} for _ in findings]
    for path, scope in (*_scopes(old), *_scopes(new)) if findings else ():
        steps = path.split(".")
        holders = (".".join(steps[: end + 1]) for end in range(len(steps)))
        above = [each for holder in holders for each in changes.get(holder, ())]
        if not above:
            continue
        for name in (path, *(f"{path}.{member}" for member in scope.members)):
            before, now = state_of(old, name), state_of(new, name)
            for at, change in above:
                if name != change.symbol and takes_along(change, before, now):
                    found[at][name] = None
    return list(map(tuple, found))


def happenings(
    before: State | None, now: State, told: set[Happening]
) -> Iterator[tuple[Happening, str]]:
    """What two states show, besides what findings have `told`. A policy may ignore the name."""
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


def moves(old: Api | None, new: Api) -> dict[str, Move]:
    """The names that came, went, or gained or lost a deprecation. With no `old`, all names."""
    found = {}
    for name, _ in sorted(_marked(new) ^ (_marked(old) if old else set())):
        before, now = state_of(old, name) if old else None, state_of(new, name)
        said = (text for what, text in happenings(before, now, set()) if what != "present")
        found[name] = Move(now.status, tuple(said))
    return found


def names_in(api: Api) -> set[str]:
    return {name for name, _ in _marked(api)}


def _marked(api: Api) -> set[tuple[str, bool]]:
    """Each name, and whether it is deprecated."""
    found = set()
    for path, scope in _scopes(api):
        is_marked = is_deprecated(api, path)
        found.add((path, is_marked))
        for name, member in scope.members.items():
            found.add((f"{path}.{name}", is_marked or member.deprecation is not None))
    return found


def _scopes(api: Api) -> Iterator[tuple[str, Scope]]:
    for surface in (*api.surfaces.values(), api.eclipsed):
        yield from surface.items()


def with_deprecation(message: str, change: Change) -> str:
    """The message, and what the library tells users where it deprecates a name."""
    told = change.fact.deprecation if change.fact.rule is Rule.DEPRECATED else None
    return f"{message}: {told}" if told and told not in message else message
