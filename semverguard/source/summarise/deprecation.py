"""Signs that something is deprecated: a warning that is always raised, or a docstring's note."""

import ast
import re

from semverguard.model.api import Signature
from semverguard.model.spelling import dotted
from semverguard.source import conventions
from semverguard.source.parsing.syntax import last_name, statements, text_of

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
            may_have_left = any(isinstance(s, ast.Return) for s in statements(body[:index]))
            return None if may_have_left else message
    return None


def warned(node: ast.expr) -> str | None:
    """The message, if this is a call that raises a deprecation warning."""
    if not isinstance(node, ast.Call):
        return None
    callee = last_name(node.func)
    if "warn" not in callee and "deprecat" not in callee:
        return None
    arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
    categories = (dotted(a.func if isinstance(a, ast.Call) else a) for a in arguments)
    if not conventions.DEPRECATION_WARNER.fullmatch(callee) and not any(
        map(conventions.DEPRECATION_CATEGORY.search, categories)
    ):
        return None
    return tidied(max(map(wording_of, arguments), key=len, default=""))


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
