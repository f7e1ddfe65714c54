"""Signs that something is deprecated: a warning that is always raised, or a docstring's note."""

import ast
import re
from typing import TypeGuard

from semverguard.model.api import Signature
from semverguard.model.spelling import dotted
from semverguard.source import conventions
from semverguard.source.parsing.syntax import last_name, statements, text_of
from semverguard.source.summarise.summary import Notice

_DIRECTIVE = re.compile(r"^(?:\.\. (?:version-)?deprecated::.*|Deprecated:)(.*(?:\n+ +.*)*)", re.M)
_MARKED_NAME = re.compile(r"(?:[\d.]+ )?(?:The )?[*`]+(\w+)[*`]")
_MAX_MESSAGE = 500


def deprecation_in(body: list[ast.stmt], signature: Signature | None = None) -> str | None:
    """The message of a module, class or function that declares itself deprecated."""
    first = body[0] if body else None
    docstring = text_of(first.value) if isinstance(first, ast.Expr) else None
    if docstring and "eprecated:" in docstring and (note := _note_in(docstring)) is not None:
        subject = _MARKED_NAME.match(note)
        if not (subject and signature and subject[1] in {p.name for p in signature.parameters}):
            return note
    for index, statement in enumerate(body):
        if isinstance(statement, ast.Expr) and (message := warned(statement.value)) is not None:
            return None if _may_return(body[:index]) else message
    return None


def warned(node: ast.expr) -> str | None:
    """The message, if this is a call that raises a deprecation warning."""
    if not may_warn(node):
        return None
    notice = _notice(node)
    if conventions.DEPRECATION_WARNER.fullmatch(last_name(node.func)) or any(
        map(conventions.DEPRECATION_CATEGORY.search, notice.arguments)
    ):
        return notice.message
    return None


def may_warn(node: ast.expr) -> TypeGuard[ast.Call]:
    callee = last_name(node.func) if isinstance(node, ast.Call) else ""
    return "warn" in callee or "deprecat" in callee


def notice_in(block: list[ast.stmt], parameter: str = "") -> tuple[Notice, ...]:
    """The first call that may warn, if all who enter the block get to it."""
    for index, statement in enumerate(block):
        if type(statement) is ast.Expr and may_warn(call := statement.value):
            return () if _may_return(block[:index]) else (_notice(call, parameter),)
    return ()


def _may_return(block: list[ast.stmt]) -> bool:
    return any(isinstance(each, ast.Return) for each in statements(block))


def _notice(call: ast.Call, parameter: str = "") -> Notice:
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    names = (dotted(each.func if isinstance(each, ast.Call) else each) for each in arguments)
    message = tidied(max(map(wording_of, arguments), key=len, default=""))
    return Notice(dotted(call.func), tuple(filter(None, names)), message, parameter)


def tidied(message: str) -> str:
    return " ".join(message.split())[:_MAX_MESSAGE]


def wording_of(node: ast.expr) -> str:
    match node:
        case ast.JoinedStr(values=parts):
            return "".join(text_of(part) or _gap(part) for part in parts)
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return wording_of(left) + wording_of(right)
        case ast.BinOp(left=text) | ast.Call(func=ast.Attribute(value=text, attr="format")):
            return wording_of(text)
        case ast.Call(args=[text, *_]):
            return wording_of(text)
    return text_of(node) or ""


def _gap(part: ast.expr) -> str:
    return f"{{{dotted(getattr(part, 'value', None)) or '...'}}}"


def _note_in(docstring: str) -> str | None:
    """A directive that is indented belongs to one parameter, and so does one that says so."""
    import inspect

    found = _DIRECTIVE.search(inspect.cleandoc(docstring))
    if found is None:
        return None
    message = tidied(found[1]) or tidied(" ".join(found[0].split()[3:]))
    return (
        None if conventions.NOTE_ABOUT_A_PARAMETER.search(message.partition(". ")[0]) else message
    )
