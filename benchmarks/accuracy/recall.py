"""Find the public names that vanished at run time, and look for each in a report."""

from collections.abc import Iterator, Sequence

from .judge import REMOVALS, parent, vanished
from .releases import Release
from .tools import Finding


def lineage(name: str) -> Iterator[str]:
    while name:
        yield name
        name = parent(name)


def vanished_names(old: Release, new: Release) -> dict[str, str]:
    """Each vanished name with its evidence, but none whose parent vanished or changed its kind."""
    suspects = set(old.census["names"]) - set(new.census["names"])
    for release in (old, new):
        release.learn({each for name in suspects for each in lineage(name)})
    verdicts = {
        name: vanished(old[name], new[name])
        for name in sorted(suspects)
        if "." not in name or old[parent(name)].get("kind") == new[parent(name)].get("kind")
    }
    gone = {name: each.evidence for name, each in verdicts.items() if each.outcome == "true"}
    return {
        name: why for name, why in gone.items() if gone.keys().isdisjoint(lineage(parent(name)))
    }


def coverage(
    names: Sequence[str], findings: Sequence[Finding], old: Release, *, by_definition: bool
) -> dict[str, str]:
    """Whether each name is "reported", "unverifiable" (and no more than that) or "missed"."""
    removed = _names(findings, *REMOVALS)
    # A class that lost a base lists the members that went with it.
    listed = removed | _names(findings, "base-removed", "record-changed")
    doubted = _names(findings, "unverifiable")
    definitions = set()
    if by_definition:
        old.learn(removed)
        definitions = removed | {old[name].get("definition") for name in removed} - {None}

    def status(name: str) -> str:
        if name in listed or not removed.isdisjoint(lineage(name)):
            return "reported"
        if not definitions.isdisjoint(lineage(old[name].get("definition", ""))):
            return "reported"
        return "missed" if doubted.isdisjoint(lineage(name)) else "unverifiable"

    return {name: status(name) for name in names}


def _names(findings: Sequence[Finding], *rules: str) -> set[str]:
    return {name for each in findings if each.rule in rules for name in (each.symbol, *each.also)}
