"""YAML as located text. No scalar is converted, so `1.10` and `no` stay what was typed."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple, TypeVar

import yaml

from semverguard.errors import SemverguardError
from semverguard.wording import quoted, unknown

MAX_DEPTH = 20
_NULLS = ("", "~", "null", "Null", "NULL")
_QUOTE_PATTERNS = 'Put quotes around a pattern that starts with "*".'
_CURES = {
    b"\n<<<<<<< ": "Resolve the merge conflict.",
    b"\n```": "Remove the Markdown fence.",
    b"\n\t": "Indent with spaces, not tabs.",
    "\N{NO-BREAK SPACE}".encode(): "Replace the no-break spaces with plain ones.",
}
_Word = TypeVar("_Word", bound=str)


class Node(NamedTuple):
    value: "str | list[Node] | tuple[tuple[Node, Node], ...] | None"
    path: str
    line: int

    def error(self, message: str) -> SemverguardError:
        return SemverguardError(message, self.path, self.line)

    def mapping(self, keys: Collection[str], noun: str = "key") -> dict[str, "Node"]:
        if self.value is None:
            return {}
        if not isinstance(self.value, tuple):
            raise self._expected(f'lines such as "{next(iter(keys))}: ..."')
        entries: dict[str, Node] = {}
        for key, value in self.value:
            word = key.choice(keys, noun)
            if word in entries:
                raise key.error(f'the {noun} "{word}" is given twice. Keep one, or merge the two.')
            entries[word] = value
        return entries

    def sequence(self) -> list["Node"]:
        """The items. A lone item may go without its dash or brackets."""
        if self.value is None:
            return []
        return self.value if isinstance(self.value, list) else [self]

    def text(self) -> str:
        if not isinstance(self.value, str) or not self.value.strip():
            raise self._expected("some text")
        return self.value.strip()

    def choice(self, words: Collection[_Word], noun: str) -> _Word:
        """One of `words`, in any letter case."""
        typed = self.text().lower()
        for word in words:
            if word == typed:
                return word
        raise self.error(unknown(noun, self.text(), words))

    def _expected(self, wanted: str) -> SemverguardError:
        if isinstance(self.value, str):
            found = quoted(self.value)
        elif self.value is None:
            found = "nothing"
        else:
            found = "a list" if isinstance(self.value, list) else "a mapping"
        return self.error(f"expected {wanted}, but found {found}. Check the value and its indent.")


def parse(content: bytes, path: str, aliases: bool = False) -> Node:
    """With `aliases`, an alias shares its anchor's value, so never walk the whole result."""
    anchors: dict[str, Node] | None = {} if aliases else None
    try:
        events = yaml.parse(content, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        documents = [
            _node(next(events), events, path, 0, anchors)
            for event in events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        cure = _QUOTE_PATTERNS if "alias" in str(error.context) else _likely_cure(content)
        raise SemverguardError(f"is not valid YAML: {error.problem}. {cure}", path, line) from error
    except yaml.YAMLError as error:
        line = content.count(b"\n", 0, getattr(error, "position", 0)) + 1
        message = "is not plain text. Save it as UTF-8, without control characters."
        raise SemverguardError(message, path, line) from error
    documents = [document for document in documents if document.value is not None]
    if len(documents) > 1:
        raise documents[1].error('a second YAML document starts here. Remove the "---" above it.')
    return documents[0] if documents else Node(None, path, 1)


def _likely_cure(content: bytes) -> str:
    cures = (cure for sign, cure in _CURES.items() if sign in b"\n" + content)
    return next(cures, "Check quotes and indents.")


def _node(
    event: Any, events: Iterator[Any], path: str, depth: int, anchors: dict[str, Node] | None
) -> Node:
    node = Node(None, path, event.start_mark.line + 1)
    if isinstance(event, yaml.AliasEvent):
        if anchors is None:
            raise node.error(
                f"YAML aliases are not allowed. Write the value out. {_QUOTE_PATTERNS}"
            )
        if event.anchor not in anchors:
            raise node.error(
                f"no anchor above is named {quoted(str(event.anchor))}. Check the name."
            )
        return node._replace(value=anchors[event.anchor].value)
    node = _filled(node, event, events, depth, anchors)
    if anchors is not None and event.anchor:
        anchors[event.anchor] = node
    return node


def _filled(
    empty: Node, event: Any, events: Iterator[Any], depth: int, anchors: dict[str, Node] | None
) -> Node:
    if event.tag:
        raise empty.error('YAML tags are not allowed. Put quotes around text that starts with "!".')
    if isinstance(event, yaml.ScalarEvent):
        is_null = not event.style and event.value in _NULLS
        return empty if is_null else empty._replace(value=event.value)
    if depth == MAX_DEPTH:
        raise empty.error(f"is nested over the limit of {MAX_DEPTH} levels. Flatten it.")
    items = []
    while not isinstance(child := next(events), yaml.CollectionEndEvent):
        items.append(_node(child, events, empty.path, depth + 1, anchors))
    if isinstance(event, yaml.SequenceStartEvent):
        return empty._replace(value=items)
    return empty._replace(value=tuple(zip(items[::2], items[1::2], strict=True)))
