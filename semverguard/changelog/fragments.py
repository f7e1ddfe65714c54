"""Writing fragments for towncrier and scriv, which make a release's heading themselves."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from semverguard.changelog.blocks import checksum
from semverguard.changelog.categories import Category, category_for
from semverguard.changelog.collectors import Collector, Section
from semverguard.changelog.entries import ALSO_REMOVED, Entry
from semverguard.changelog.markup import Line
from semverguard.changelog.notes import Notes
from semverguard.changelog.syntax import MARKDOWN, RST
from semverguard.errors import SemverguardError
from semverguard.files import relative_path, write_atomically
from semverguard.wording import count

_OURS = re.compile(r"semverguard-(?:([\w-]+)-)?([0-9a-f]{8})\.")


class _Fragment(NamedTuple):
    folder: str
    text: str
    category: str = ""  # In its name, for towncrier.
    number: str = ""  # Of its pull request, which towncrier then links.
    as_listed: str = ""  # Its text as under a heading, which is how some stored fragments have it.


class Fragments(NamedTuple):
    """One project's fragments."""

    collector: Collector
    root: Path  # Where the collector's paths start.
    member: str | None = None  # The project, if those of a monorepo share the folders.
    member_folder: str = ""

    def write(self, notes: Notes, here: Path) -> Iterator[str]:
        """Replace our earlier ones, and tell what happened. One that a person has edited stays."""
        filed, left_out = self._filed(notes)
        fragments = self._entries(filed) if self.collector.tool == "towncrier" else self._one(filed)
        untouched, edited = self._stored()
        wanted = {
            self.root / each.folder / self._name(each): each.text
            for each in fragments
            if edited.isdisjoint(map(checksum, (each.text, each.as_listed)))
        }
        fresh = [path for path in wanted if not path.exists()]
        stale = [path for path in untouched if path not in wanted]
        for path in fresh:
            write_atomically(path, wanted[path].encode("utf-8", "backslashreplace"))
        for path in stale:
            path.unlink()
        whose = f" of {self.member}" if self.member else ""
        done = f"wrote the API changes{whose} as fragments for {self.collector.tool}"
        if not fresh:
            done = f"removed {count(len(stale), 'fragment')}{whose} that no longer held"
        for folder in sorted({path.parent for path in fresh or stale}):
            yield f"{relative_path(folder, here)}: {done}."
        if not (fresh or stale):
            folder = min((p.parent for p in wanted), default=self.root / self.collector.folder)
            yield f"{relative_path(folder, here)}: already up to date."
        if left_out:
            yield (
                f"Left out {count(len(left_out), 'change')}{whose}, as towncrier has no type for "
                f"what is {' or '.join(dict.fromkeys(left_out)).lower()}. "
                'Add one with the name "Changes".'
            )

    def _name(self, fragment: _Fragment) -> str:
        digits = checksum(fragment.text)
        ours = "-".join(filter(None, ("semverguard", self.member, digits)))
        if fragment.number:
            # The counter tells it from the request's other fragments of that type.
            parts = [fragment.number, fragment.category, str(int(digits, 16)), ours]
        else:
            parts = [self.collector.prefix + ours, fragment.category]
        return ".".join(filter(None, (*parts, self.collector.suffix)))

    def _stored(self) -> tuple[list[Path], set[str]]:
        """Our files that are as we wrote them, and the checksums in the names of the others."""
        untouched, edited = [], set()
        for folder in self.collector.folders:
            for path in sorted((self.root / folder).glob("*semverguard-*")):
                own = _OURS.search(path.name)
                if not own or own[1] != self.member or not path.is_file():
                    continue
                if own[2] == checksum(path.read_text("utf-8", "replace")):
                    untouched.append(path)
                else:
                    edited.add(own[2])
        return untouched, edited

    def _filed(self, notes: Notes) -> tuple[list[tuple[str, Entry]], list[str]]:
        """Each entry with its category, and the section of each that fits none."""
        filed, left_out = [], []
        categories = self.collector.categories
        for heading, entries in notes.sections.items():
            section = "Removed" if heading == ALSO_REMOVED else heading
            for entry in entries:
                category = category_for(categories, section, entry.is_breaking, entry.is_packaging)
                if category is None and self.collector.tool == "scriv":
                    category = Category(section if categories else "")  # It takes any heading.
                if category:
                    filed.append((category.name, entry))
                elif entry.is_breaking:
                    raise SemverguardError(
                        "towncrier has no type that shows a breaking change. Add one to its "
                        'settings, with the name "Breaking changes", or name a file after --write.'
                    )
                else:
                    left_out.append(section)
        return filed, left_out

    def _entries(self, filed: list[tuple[str, Entry]]) -> Iterator[_Fragment]:
        """towncrier makes one entry of each file, and supplies its bullet."""

        def text(line: Line, entry: Entry) -> str:
            return "\n".join(each[2:] for each in self._item(line, entry)).strip() + "\n"

        for category, entry in filed:
            request = entry.request if self.collector.takes_requests else None
            number = request[1:] if request and request.startswith("#") else ""
            yield _Fragment(
                self._section(entry.symbol).folder,
                text([*(entry.alone or entry.text), *(() if number else entry.credit)], entry),
                category,
                number,
                text(entry.text, entry),
            )

    def _one(self, filed: list[tuple[str, Entry]]) -> Iterator[_Fragment]:
        """scriv takes one file, with a heading for each category."""
        grouped: dict[str, list[str]] = {}
        for category, entry in filed:
            line = [*(entry.alone or entry.text), *entry.credit]
            grouped.setdefault(category, []).extend(self._item(line, entry))
        parts = []
        for category, lines in grouped.items():
            if category and self.collector.suffix == "md":
                parts.append(f"### {category}")
            elif category:
                parts.append(f"{category}\n{self.collector.rule * len(category)}")
            parts.append("\n".join(lines).strip())
        if parts:
            yield _Fragment(self.collector.folder, "\n\n".join(parts) + "\n")

    def _item(self, line: Line, entry: Entry) -> list[str]:
        syntax = MARKDOWN if self.collector.suffix == "md" else RST
        return syntax.list_item(line, entry.details, "- ")

    def _section(self, symbol: str) -> Section:
        """That of the symbol's nearest package, else the project's, else the main one."""
        names = tuple(symbol.split("."))

        def depth(section: Section) -> int:
            """How much of the symbol the path spells, from its package on or from below that."""
            parts = PurePosixPath(section.path).parts
            for start in (1, 0):
                if parts and names[start : start + len(parts)] == parts:
                    return start + len(parts)
            own = (self.member, self.member_folder, PurePosixPath(self.member_folder).name)
            is_members = self.member and ("/".join(parts) in own or section.name.lower() in own)
            return 1 if is_members else 0

        return max(self.collector.sections, key=depth)
