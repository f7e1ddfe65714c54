"""What a release's edits say of a name that has left an open scope.

A `__getattr__`, a `setattr` or a write to `globals()` that stood beside the name's own definition
was there for other names. It supplies this one only if the release tells it to, or if the
definition did no more than it does. Both leave signs in the code.
"""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Enum
from functools import cache, cached_property

from semverguard.model.api import Form, Member, Role, Scope
from semverguard.model.doubts import Doubt, MayBeServed
from semverguard.model.spelling import dotted
from semverguard.settle.answers import Answer, Question
from semverguard.settle.mentions import Mentions
from semverguard.source.importable import Source
from semverguard.source.parsing.syntax import last_name, leaves, parse_definitions, text_of

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Assign | ast.AnnAssign
_PATH = re.compile(r"[\w.:]+")
_PREFIX = re.compile(r"\^?([A-Za-z]\w*_)(?:[{(%]|\Z)")
# It only tells which files are worth parsing for a word.
_MAY_BE_QUOTED = re.compile(rb"""["']([\w.:]++)(?=["'])""")


class _Sign(Enum):
    """What a release shows of still supplying a name that an open scope has lost."""

    NONE = "none"
    DEFINED = "defined"  # Somewhere else, which helps only where other objects are asked for it.
    NAMED = "named"  # In a table, or as the key or attribute that its old definition read.


class Edits:
    def __init__(self, old: Source, new: Source) -> None:
        self._old, self._new = old, new
        self._file = cache(_File)

    def answer(self, doubt: Doubt, question: Question) -> Answer | Doubt:
        scope = question.new
        if isinstance(doubt, MayBeServed) and self._is_refused(question.name, scope):
            return Answer.BREAKS
        if isinstance(doubt, MayBeServed) and doubt.is_old and scope.bases_complete:
            sign = self._sign(question.name, question.old, scope)
            if sign is _Sign.NONE or (sign is _Sign.DEFINED and doubt.opening.is_inward):
                return Answer.BREAKS
        return doubt

    def _is_refused(self, name: str, scope: Scope) -> bool:
        """Whether a helper for many modules' `__getattr__` raises for this very name."""
        paths = self._files_by_word.get(name.encode(), ()) if scope.form is Form.MODULE else ()
        files = (self._file(self._new, self._new.tree.prefix + path) for path in paths)
        return any(f"{scope.origin}.{name}" in file.refused for file in files)

    def _sign(self, name: str, before: Scope, scope: Scope) -> _Sign:
        member = before.members.get(name)
        if member is None or scope.location is None:
            return _Sign.NAMED
        if member.role is Role.SERVED:
            gains = self._gains(name)
            return _Sign.NONE if min(gains) < 0 == max(gains) else _Sign.NAMED
        was, home = (self._file(side, scope.location.path) for side in (self._old, self._new))
        if scope.has_all and before.has_all and before.open_because:  # It only loads lazily.
            return _Sign.NAMED if home.words[name] else _Sign.NONE
        if scope.form is Form.MODULE:  # Its own table may have held it all along, or any other.
            is_quoted = home.words[name] > 0 or max(self._gains(name)) > 0
        else:
            is_quoted = home.words[name] > was.words[name]
        if (
            is_quoted
            or name in self._mentions.tabled
            or any(name[: end.end()] in home.prefixes for end in re.finditer("_", name))
            or self._passed_on(name, member)
        ):
            return _Sign.NAMED
        is_elsewhere = name in self._mentions.defined or name not in self._mentions.undefined
        return _Sign.DEFINED if is_elsewhere else _Sign.NONE

    def _gains(self, word: str) -> list[int]:
        """How many more strings have the word in each changed file. 0 stands for all others."""
        gains = [0]
        for path in self._files_by_word.get(word.encode(), ()):
            old, new = (
                self._file(side, side.tree.prefix + path) for side in (self._old, self._new)
            )
            gains.append(new.words[word] - old.words[word])
        return gains

    def _passed_on(self, name: str, member: Member) -> bool:
        """Whether the definition asked another object for the name, or used it as a key."""
        if member.location is None:
            return False
        statements = self._file(self._old, member.location.path).statements
        statement = statements.get((member.location.line, (member.origin or name).split(".")[-1]))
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
    def _files_by_word(self) -> dict[bytes, set[str]]:
        files = defaultdict(set)
        for tree in (self._old.tree, self._new.tree):
            for path, text in tree.read_many(
                [each for each in self._changed if each in tree.paths]
            ):
                for word in re.findall(rb"\w+", b" ".join(_MAY_BE_QUOTED.findall(text))):
                    files[word].add(path)
        return files


class _File:
    """What one file's code, without its comments and docstrings, says of names."""

    def __init__(self, side: Source, path: str) -> None:
        try:
            nodes = list(ast.walk(parse_definitions(side.text(path))))
        except SyntaxError:  # An old release's stub or module, which is excused.
            nodes = []
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        strings = [text for node in nodes if node not in docstrings and (text := text_of(node))]
        paths = " ".join(filter(_PATH.fullmatch, strings))
        self.words = Counter(re.findall(r"\w+", paths))
        self.refused = _only_refused(nodes)
        self.prefixes = {found[1] for text in strings if (found := _PREFIX.match(text))}
        # Those that may define a name which only passes something on, by line and name.
        self.statements = {
            (node.lineno, name): node
            for node in nodes
            if isinstance(node, _Definition)
            for name in _names_bound(node)
        }


def _only_refused(nodes: list[ast.AST]) -> set[str]:
    """The strings that only serve tests such as `if path in REMOVED: raise`. ":" reads as "."."""
    tested: set[ast.AST] = set()
    for node in nodes:
        match node:
            case ast.If(ast.Compare(_, [ast.In() | ast.Eq()], [entries]), [ast.Raise()]):
                tested.update(ast.walk(entries))
    if not tested:
        return set()
    names = [node for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Load]
    tables = {n.id for n in names if n in tested} - {n.id for n in names if n not in tested}
    for node in nodes:
        if isinstance(node, ast.Assign | ast.AnnAssign) and tables.intersection(_names_bound(node)):
            tested.update(ast.walk(node))
    strings = [
        (text.replace(":", "."), node in tested) for node in nodes if (text := text_of(node))
    ]
    return {text for text, is_tested in strings if is_tested} - {
        text for text, is_tested in strings if not is_tested
    }


def _names_bound(node: _Definition) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return [node.name]
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    return [last_name(leaf) for target in targets for leaf in leaves(target)]


def _without_decorators(statement: ast.stmt) -> Iterator[ast.AST]:
    for part in getattr(statement, "body", [statement]):
        yield from ast.walk(part)
