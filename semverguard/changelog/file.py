"""The project's changelog file: finding it, reading it and saving it."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from semverguard.changelog.blocks import EditedError
from semverguard.changelog.document import Document
from semverguard.changelog.excerpt import Excerpt
from semverguard.changelog.notes import Notes
from semverguard.changelog.place import USUAL_NAME, Place, find_place
from semverguard.changelog.syntax import MARKDOWN, RST, Syntax
from semverguard.changelog.writer import write_notes
from semverguard.errors import SemverguardError
from semverguard.files import relative_path, write_atomically
from semverguard.releases.request import Request
from semverguard.wording import count

MAX_BYTES = 8 * 2**20
_BATCH = 20  # Of the releases that are written into one excerpt of the file.
_SYNTAXES = {".md": MARKDOWN, ".markdown": MARKDOWN, ".rst": RST, ".txt": None, "": None}
_OURS = re.compile(r"#|- (`|\*\*)|  |<!--|$")


class ChangelogFile:
    """The file that is `given`, else the project's own or its monorepo's."""

    def __init__(self, request: Request, given: Path | None = None) -> None:
        self._request = request
        place = Place(request.folder / given) if given else find_place(request)
        self._path, self._fragments, self._member = place
        self._is_of_monorepo = not given and bool(request.monorepo or request.members)
        self._name = str(given or relative_path(self._path, request.folder))
        if self._path.suffix.lower() not in _SYNTAXES:
            cure = "Name a .md or .rst file."
            raise SemverguardError(f"is not Markdown or reStructuredText. {cure}", self._name)
        self._read()  # What is wrong with it is told before any slow work.

    def write(self, releases: Sequence[Notes], is_history: bool = False) -> Iterator[str]:
        """Save the notes all at once, and tell what happened.

        Of a whole history, a release is left alone if it has a heading and no changes to tell,
        or if a person has edited its section. In a monorepo, nothing is added without changes.
        """
        original = document = self._read()
        released = {tag.version for tag in self._request.tags.ordered}
        last = releases[-1] if releases else None
        if (
            self._fragments
            and last
            and not (original.home(last, released) or (is_history and last.release in released))
        ):
            yield from self._fragments.write(last, self._request.folder)
            if not (releases := releases[:-1]):
                return
        lines: list[int] = []  # Of each release that was written.
        told: list[str] = []
        for start in range(0, len(releases), _BATCH):
            batch = releases[start : start + _BATCH]
            excerpt = Excerpt(
                document, [notes.release for notes in batch] if releases[_BATCH:] else [None]
            )
            part = excerpt.document
            for notes in batch:
                home = part.home(notes, released)
                if is_history and not notes.sections and home and not part.block_under(home):
                    continue
                if self._is_of_monorepo and not notes.has_news:
                    is_stale = any(block.baseline == notes.baseline for block in part.blocks)
                    if not is_stale:
                        continue
                dated = notes._replace(date=notes.date or date.today().isoformat())
                try:
                    written = write_notes(part, dated, released)
                except SemverguardError as error:
                    if is_history and isinstance(error, EditedError):
                        told.append(
                            f"{self._name}: left {_title(notes)}, which was edited by hand."
                        )
                        continue
                    write_notes(
                        original, dated, released
                    )  # Its lines are those of the file on disk.
                    raise
                lines += [written.line] * (written.document.text != part.text)
                part = written.document
                told += [
                    f'{self._name}: took the same changes from under "{release.heading.text}", '
                    "which has no tag. Delete that heading if it is not needed."
                    for release in written.left
                    if release.version
                ]
            document = excerpt.put_back(part)
        if document.text == original.text:
            if self._is_of_monorepo and not any(notes.has_news for notes in releases):
                told.append(f"{self._request.name}: no API changes to write.")
            yield from told or [f"{self._name}: already up to date."]
            return
        write_atomically(self._path, document.text.encode("utf-8", "backslashreplace"))
        whose = f" in {self._member.name}" if self._member else ""
        if len(releases) == 1:
            yield f"{self._name}:{lines[0]}: wrote the API changes of {_title(releases[0])}{whose}."
        else:
            yield f"{self._name}: wrote the API changes of {count(len(lines), 'release')}{whose}."
        yield from told

    def _read(self) -> Document:
        content = b""
        try:
            if self._path.exists():
                if not self._path.is_file():
                    raise SemverguardError("is not a file. Name the changelog.", self._name)
                with self._path.open("rb") as file:
                    content = file.read(MAX_BYTES + 1)
        except OSError as error:
            cure = "Check the path and its permissions."
            message = f"cannot be read ({error.strerror}). {cure}"
            raise SemverguardError(message, self._name) from error
        if len(content) > MAX_BYTES:
            cure = "Move the old releases to another file."
            raise SemverguardError(
                f"is over the limit of {MAX_BYTES >> 20} MiB. {cure}", self._name
            )
        if b"\0" in content:
            line = content.count(b"\n", 0, content.index(b"\0")) + 1
            raise SemverguardError("is UTF-16 or not text. Save it as UTF-8.", self._name, line)
        try:
            text = content.decode()
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise SemverguardError("is not UTF-8. Save it as UTF-8.", self._name, line) from error
        syntax = _SYNTAXES[self._path.suffix.lower()] or _syntax_of(text)
        return Document(text, syntax, self._name, self._request.name, self._member)


def refuse_to_replace(request: Request, output: Path, text: str) -> None:
    """`--output` is one word away from `--write`, and would drop what people wrote."""
    named = request.settings.changelog
    is_changelog = USUAL_NAME.fullmatch(output.name) or (
        named and (request.root / named).resolve() == output.resolve()
    )
    if is_changelog and output.is_file():
        lines = set(output.read_text("utf-8-sig", "replace").splitlines()) - set(text.splitlines())
        if not all(map(_OURS.match, lines)):
            cure = "Use --write to add to it, or give another file."
            raise SemverguardError(f"holds text that --output would replace. {cure}", str(output))


def _syntax_of(text: str) -> Syntax:
    """For a file whose name does not say. Underlined headings alone read the same in both."""
    is_markdown = re.search(r"(?m)^\ufeff?(#+ |<!--)", text)
    return RST if not is_markdown and re.search(r"(?m)^([-=~^*+])\1\1+\s*$", text) else MARKDOWN


def _title(notes: Notes) -> str:
    return str(notes.release) if notes.release else "the unreleased work"
