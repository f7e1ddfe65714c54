"""What a release's edits say of a name that has left an open scope.

A `__getattr__`, a `setattr` or a write to `globals()` that stood beside the name's own definition
was there for other names. It supplies this one only if the release tells it to, or if the
definition did no more than it does. Both leave signs in the code.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, partial

from semverguard.model.api import Api, Form, Member, Opening, Role, Scope, Sign
from semverguard.model.spelling import dotted
from semverguard.source.completion import Source
from semverguard.source.mentions import Mentions
from semverguard.source.resolve.models import described_base
from semverguard.source.summarise.syntax import parse_definitions, text_of

_QUOTED = re.compile(rb"""["']([\w.:]++)["']""")
_PREFIX = re.compile(rb"""["']\^?([A-Za-z]\w*_)["'{(%]""")


def signs_of_lost_names(
    old: Api, new: Api, sources: tuple[Source, Source]
) -> Mapping[tuple[str, str], Sign]:
    """By the origin of an open scope, and a name that it has lost."""
    edits = _Edits(*sources)
    return {
        (after.origin or "", name): edits.sign(name, before, after)
        for before, after in _open_scopes(old, new)
        for name, member in before.members.items()
        if _is_lost(name, member, after)
    }


def _open_scopes(old: Api, new: Api) -> Iterator[tuple[Scope, Scope]]:
    surface = new.as_imported()
    named = (
        (before, surface.get(path) or new.stand_in(surface, path))
        for path, before in old.as_imported().items()
    )
    defined = ((before, new.definitions.get(name)) for name, before in old.definitions.items())
    pairs = ((was, now) for was, now in (*named, *defined) if now and now.open_because)
    for before, after in dict.fromkeys(pairs):
        why = after.open_because
        is_described = why and why.how is Opening.FOREIGN_BASE and described_base(why.subject)
        if after.location and after.bases_complete and not is_described:
            yield before, after


def _is_lost(name: str, member: Member, scope: Scope) -> bool:
    if (now := scope.members.get(name)) is None:
        return name not in scope.importable
    return member.role is Role.ORDINARY and now.role is Role.DECLARED


class _Edits:
    def __init__(self, old: Source, new: Source) -> None:
        self._old, self._new = old, new
        self._old_quotes, self._new_quotes = (
            cache(partial(_quotes_at, side)) for side in (old, new)
        )
        self._prefixes = cache(lambda path: set(_PREFIX.findall(new.text(path))))
        self._statements = cache(partial(_statements, old))

    def sign(self, name: str, before: Scope, scope: Scope) -> Sign:
        assert scope.location
        member = before.members[name]
        home, word, is_module = scope.location.path, name.encode(), scope.form is Form.MODULE
        if member.role is Role.SERVED:
            is_gone = word in self._unquoted and word not in self._quoted
            return Sign.NONE if is_gone else Sign.NAMED
        quotes, had = self._new_quotes(home)[word], self._old_quotes(home)[word]
        if scope.has_all and before.has_all and before.open_because:  # It only loads lazily.
            return Sign.NAMED if quotes else Sign.NONE
        if (
            # A module's own table may have held it all along, and any other may take it.
            (quotes or word in self._quoted if is_module else quotes > had)
            or name in self._mentions.tabled
            or any(word[: end.end()] in self._prefixes(home) for end in re.finditer(b"_", word))
            or self._passed_on(name, member)
        ):
            return Sign.NAMED
        is_elsewhere = name in self._mentions.defined or name not in self._mentions.undefined
        return Sign.DEFINED if is_elsewhere else Sign.NONE

    def _passed_on(self, name: str, member: Member) -> bool:
        """Whether the definition asked another object for the name, or used it as a key."""
        where = member.location
        statement = self._statements(where.path).get(where.line) if where else None
        if statement is None or text_of(getattr(statement, "value", None)) is not None:
            return False
        return any(
            text_of(node) == name
            or (
                isinstance(node, ast.Attribute)
                and isinstance(node.ctx, ast.Load)
                and node.attr == name
                and dotted(node.value) not in ("self", "cls")
            )
            for node in _without_decorators(statement)
        )

    @cached_property
    def _changed(self) -> list[str]:
        sides = (self._old, self._new)
        before, after = ({p: side.tree.content_id(p) for p in side.paths} for side in sides)
        return sorted({path for path, _ in before.items() ^ after.items()})

    @cached_property
    def _mentions(self) -> Mentions:
        return Mentions(self._old.summaries(self._changed), self._new.summaries(self._changed))

    @cached_property
    def _quote_changes(self) -> list[tuple[Counter[bytes], Counter[bytes]]]:
        old, new = (
            dict(tree.read_many([path for path in self._changed if path in tree.paths]))
            for tree in (self._old.tree, self._new.tree)
        )
        return [
            (_quotes(old.get(path, b"")), _quotes(new.get(path, b""))) for path in self._changed
        ]

    @cached_property
    def _quoted(self) -> set[bytes]:
        return {word for old, new in self._quote_changes for word in new - old}

    @cached_property
    def _unquoted(self) -> set[bytes]:
        return {word for old, new in self._quote_changes for word in old - new}


def _quotes(text: bytes) -> Counter[bytes]:
    return Counter(re.findall(rb"\w+", b" ".join(_QUOTED.findall(text))))


def _quotes_at(side: Source, path: str) -> Counter[bytes]:
    return _quotes(side.text(path))


def _statements(side: Source, path: str) -> dict[int, ast.stmt]:
    """Those that may define a name which only passes something on, by line."""
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Assign, ast.AnnAssign)
    try:
        nodes = ast.walk(parse_definitions(side.text(path)))
    except SyntaxError:  # An old release's stub or module, which is excused.
        return {}
    return {node.lineno: node for node in nodes if isinstance(node, kinds)}


def _without_decorators(statement: ast.stmt) -> Iterator[ast.AST]:
    for part in getattr(statement, "body", [statement]):
        yield from ast.walk(part)
