"""What in a file's text needs a later Python. The answer is the same on any that can parse it."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial

from semverguard.model.stdlib import MINORS
from semverguard.source.install.evaluated import Evaluated, Need, may_use_new_names
from semverguard.source.parsing.fstrings import newer_fstrings
from semverguard.source.parsing.syntax import lines_at, parse_definitions

# By the Python that brought it: what a line with new syntax holds. These only spare the reading.
_NODE_HINTS = {
    8: rb":=|[ ,]/ *[,)]",
    9: rb"with \(",
    10: rb"^[ \t]*case\b.*[:(\[{]",
    11: rb"except *\*|\[(?:[^\[\]()\n]*, *)?\*\w|\*\w+: *\*",
    12: rb"^[ \t]*type +\w+ *=",
    13: rb"^[ \t]*(?:async )?(?:def|class|type) +\w+ *\[",
    14: rb"^[ \t]*except\*? +[\w.]+ *,|[ (=][rR]?[tT][rR]?['\"]",
    15: rb"^lazy |[\[({]\*\w.* for ",
}
_OPEN_FIELD = rb'[fF][rR]?"(?:""|(?>[^"\n{]|\{[^"\\\n}]*+\})*+\{)'
_FSTRING_HINTS = {8: rb"=[!:}]", 12: _OPEN_FIELD + b"|" + _OPEN_FIELD.replace(b'"', b"'")}
_TYPE_HINTS = {9: rb"(?:list|dict|set|tuple|type)\[", 10: rb"\|"}
_REFUSAL_HINT = re.compile(
    rb"\n(?:assert .*version_info|if .*version_info.*(?:\n[ \t].*){0,9}?\braise\b)"
)
_POSTPONED = re.compile(rb"from __future__ import[^\n]*annotations")
_MAY_BE_NO_ANNOTATION = re.compile(rb"(?m)^(?: {0,4}\w+(?:: [\w.]+)? = |class | *[|@]).*")
_MAX_LINE = 1000  # So much of a line is searched for hints.
_BY_CLASS = {
    "NamedExpr": (8, ":="),
    "Match": (10, "match"),
    "TryStar": (11, "except*"),
    "TypeAlias": (12, "type Name = ..."),
    "TemplateStr": (14, 't"..."'),
}
_CLOSES_WITH = re.compile(rb"(?>[\s,]|#[^\n]*+)*+\)\s*:")


def syntax_needs(text: bytes, floor: int, before: bytes = b"") -> list[Need]:
    """Those above the floor. Where the lines gained since `before` show none, none are sought."""
    text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    is_postponed = _POSTPONED.search(text)
    if not is_postponed and _POSTPONED.search(before):
        before = b""  # Every annotation is evaluated now.
    lines = text.split(b"\n")
    gained = b"\n".join(line[:_MAX_LINE] for line in set(lines).difference(before.splitlines()))
    evaluated = b"\n".join(_MAY_BE_NO_ANNOTATION.findall(gained)) if is_postponed else gained

    def shows(hints: dict[int, bytes], among: bytes) -> bool:
        return any(re.search(hints[minor], among, re.M) for minor in hints if minor > floor)

    module = cache(partial(parse_definitions, text))
    needs: list[Need] = []
    # Of a file that does not parse, the reader has told already.
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        if shows(_NODE_HINTS, gained):
            for node in ast.walk(module()):
                if new := _new(node, lines):
                    needs.append(Need(*new, getattr(node, "lineno", 1)))
        if shows(_TYPE_HINTS, evaluated) or may_use_new_names(text, gained, floor):
            needs += Evaluated(module()).needs()
        if b"version_info" in gained and _REFUSAL_HINT.search(text):
            needs += _refusals(module())
        if shows(_FSTRING_HINTS, gained):
            found = list(newer_fstrings(text))
            at = lines_at(text, (offset for offset, _, _ in found))
            needs += (Need(minor, what, n) for (_, minor, what), n in zip(found, at, strict=True))
    return [need for need in needs if need.minor > floor]


def _new(node: ast.AST, lines: list[bytes]) -> tuple[int, str] | None:
    if parameters := getattr(node, "type_params", None):
        has_default = any(getattr(each, "default_value", None) for each in parameters)
        return (13, "[T = default]") if has_default else (12, "[T] after a name")
    if getattr(node, "is_lazy", False):
        return 15, "lazy import"
    match node:
        case ast.FunctionDef(args=arguments) | ast.AsyncFunctionDef(args=arguments):
            if arguments.vararg and isinstance(arguments.vararg.annotation, ast.Starred):
                return 11, "*args: *Ts"
            return (8, "/ among parameters") if arguments.posonlyargs else None
        case ast.Subscript(slice=ast.Tuple(items) as index) if _is_bare(index):
            return (11, "[*items]") if any(isinstance(e, ast.Starred) for e in items) else None
        case ast.ExceptHandler(ast.Tuple() as classes) if _is_bare(classes):
            return 14, "except A, B"
        case ast.With(items) | ast.AsyncWith(items) if last := items[-1].optional_vars:
            rest = b"\n".join(lines[(last.end_lineno or 1) - 1 : node.body[0].lineno])
            return (
                (9, "with (a as b)") if _CLOSES_WITH.match(rest, last.end_col_offset or 0) else None
            )
        case (
            ast.ListComp(ast.Starred())
            | ast.SetComp(ast.Starred())
            | ast.GeneratorExp(ast.Starred())
        ):
            return 15, "* in a comprehension"
    return _BY_CLASS.get(type(node).__name__)


def _is_bare(items: ast.Tuple) -> bool:
    """Whether it has no parentheses, and so starts where its first item does."""
    return any((e.lineno, e.col_offset) == (items.lineno, items.col_offset) for e in items.elts[:1])


def _refusals(module: ast.Module) -> Iterator[Need]:
    """`if sys.version_info < (3, 10): raise ...`, and the same as an assertion."""
    from semverguard.source.summarise.branches import truth_on

    for node in module.body:
        if isinstance(node, ast.Assert):
            refused = [m for m in MINORS if truth_on(m, node.test) is False]
        elif isinstance(node, ast.If) and isinstance(node.body[-1], ast.Raise):
            refused = [m for m in MINORS if truth_on(m, node.test)]
        else:
            continue
        if refused and refused[-1] < MINORS[-1]:
            yield Need(refused[-1] + 1, ast.unparse(node.test), node.lineno)
