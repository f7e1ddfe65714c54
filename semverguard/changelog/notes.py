"""What there is to say of one release, in no format yet."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from packaging.version import Version

from semverguard.changelog.entries import Credits, Entry, entries_by_section
from semverguard.changelog.markup import Line
from semverguard.changelog.syntax import Syntax
from semverguard.policy.report import Diff

FIRST_RELEASE = "First release."


class Notes(NamedTuple):
    version: Version | None  # None: it is still that of the baseline.
    baseline: Version | None
    date: str | None  # As 2024-05-31.
    sections: Mapping[str, list[Entry]]
    otherwise: str  # What stands in the place of entries, where there are none.
    footnotes: Sequence[Line] = ()

    @property
    def release(self) -> Version | None:
        """The version for a heading. None: the changes are unreleased."""
        return None if self.version is None or self.version.is_devrelease else self.version

    @property
    def has_news(self) -> bool:
        return bool(self.sections) or self.otherwise == FIRST_RELEASE

    def blocks(self, syntax: Syntax, heading: Callable[[str], str], bullet: str) -> Iterator[str]:
        """The headings and lists, which blank lines are to part."""
        for section, entries in self.sections.items():
            yield heading(section)
            lines = (
                line
                for entry in entries
                for line in syntax.list_item(entry.text, entry.details, bullet)
            )
            yield "\n".join(lines).rstrip("\n")
        yield from map(syntax.spell, self.footnotes) if self.sections else [self.otherwise]

    def breaking(self) -> "Notes":
        kept = {
            name: [e for e in entries if e.is_breaking] for name, entries in self.sections.items()
        }
        otherwise = self.otherwise if self.otherwise == FIRST_RELEASE else "No breaking changes."
        return self._replace(
            sections={name: each for name, each in kept.items() if each}, otherwise=otherwise
        )


def notes_on(report: Diff, date: str | None = None, credits: Credits | None = None) -> Notes:
    old, new = (
        Version(side.version) if side.version else None for side in (report.old, report.new)
    )
    if report.old.ref is None:
        otherwise = FIRST_RELEASE
    else:
        otherwise = f"No {'certain ' * bool(report.changes)}changes to the public API."
    sections, footnotes = entries_by_section(report, credits or {})
    return Notes(None if new == old else new, old, date, sections, otherwise, footnotes)
