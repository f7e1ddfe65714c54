"""Requirements that are added, dropped, narrowed or moved to an extra."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from packaging.requirements import Requirement
from packaging.version import InvalidVersion, Version

from semverguard.model.api import Api, Distribution
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase, Said
from semverguard.model.requirements import Machine, by_name, machines, only_under
from semverguard.model.rules import Rule


def requirement_facts(old: Api, new: Api) -> Iterator[Fact]:
    before = by_name(old.distribution.requirements or ())
    after = by_name(new.distribution.requirements or ())
    earlier = machines(old.requires_python)
    shared = [machine for machine in machines(new.requires_python) if machine in earlier]
    for name in sorted({*before, *after}):
        was, now = before.get(name, []), after.get(name, [])
        if said := _said(name, was, now, shared, new.distribution):
            yield Fact(Rule.REQUIREMENT_CHANGED, said, name, _text(was) or None, _text(now) or None)


def _said(
    name: str, was: list[Requirement], now: list[Requirement], on: list[Machine], new: Distribution
) -> Said | None:
    if not was:
        return Phrase.REQUIRES(new=_text(now))
    if not now:
        holders = [
            (len(texts), extra) for extra, texts in new.by_extra.items() if name in by_name(texts)
        ]
        if holders:  # The smallest, since another is often the sum of them all.
            return Phrase.REQUIRES_WITH_EXTRA(name=name, extra=min(holders)[1])
        return Phrase.REQUIRES_NO_LONGER(old=name)
    if _text(was) == _text(now):
        return None
    has_moved = only_under(was, now, on) or only_under(now, was, on)
    pairs = {
        (tuple(filter(machine.installs, was)), tuple(filter(machine.installs, now)))
        for machine in on
    }
    if has_moved or any(_asks_more(*pair) for pair in pairs):
        return Phrase.REQUIRES_INSTEAD(new=_text(now), old=_text(was))
    return None


def _asks_more(was: tuple[Requirement, ...], now: tuple[Requirement, ...]) -> bool:
    """Whether a version is shut out, or other extras or another address are asked for."""

    def besides(lines: tuple[Requirement, ...]) -> set[str | None]:
        return {part for line in lines for part in (line.url, *line.extras)}

    def allow(lines: tuple[Requirement, ...], version: Version) -> bool:
        return all(line.specifier.contains(version, prereleases=True) for line in lines)

    bounds = (clause.version for line in (*was, *now) for clause in line.specifier)
    is_narrower = any(allow(was, each) and not allow(now, each) for each in _around(bounds))
    return is_narrower or besides(was) != besides(now)


def _around(bounds: Iterable[str]) -> Iterator[Version]:
    """A version in each stretch that these bounds can mark off. `~=1.4` also ends at 2."""
    yield Version("0.0.0.1")
    for bound in bounds:
        with suppress(InvalidVersion):
            version = Version(bound.removesuffix(".*"))
            yield version
            release = version.release
            raised = [(*release[:at], number + 1) for at, number in enumerate(release)]
            for numbers in (release, (*release, 0, 0, 1), *raised):
                yield Version(".".join(map(str, numbers)))


def _text(lines: list[Requirement]) -> str:
    return " or ".join(sorted(map(str, lines)))
