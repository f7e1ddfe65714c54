"""Which definitions have a docstring, or what doc generators take for one."""

import ast
import re

from semverguard.model.api import Doc
from semverguard.source.parsing.syntax import FunctionNode, lines_at, text_of
from semverguard.source.summarise.summary import Class

_COMMENT_OR_STRING = re.compile(rb"""(?s)#[^\n]*|("{3}|'{3}|"|')(?>[^"'\\]+|\\.|(?!\1).)*+\1""")
_PRIVATE = ":meta private:"
_WORD = re.compile(r"[A-Za-z]\w*")


def docstring_at(block: list[ast.stmt], index: int = 0) -> str:
    statement = block[index] if index < len(block) else None
    return (text_of(statement.value) or "") if isinstance(statement, ast.Expr) else ""


def doc_of(text: str) -> Doc:
    return Doc.PRIVATE if _PRIVATE in text else Doc.GIVEN if text else Doc.NONE


def commented_lines(source: bytes) -> dict[int, Doc]:
    """The lines that a `#:` comment stands on, or above."""
    found: dict[int, Doc] = {}
    if b"#:" not in source:
        return found
    comments = [each for each in _COMMENT_OR_STRING.finditer(source) if each[0].startswith(b"#:")]
    for line, comment in zip(
        lines_at(source, map(re.Match.start, comments)), comments, strict=True
    ):
        is_private = _PRIVATE.encode() in comment[0] or found.get(line) is Doc.PRIVATE
        code = source[source.rfind(b"\n", 0, comment.start()) + 1 : comment.start()].strip()
        found[line if code else line + 1] = Doc.PRIVATE if is_private else Doc.GIVEN
    return found


def mark_attributes(node: ast.ClassDef, summary: Class, comments: dict[int, Doc]) -> None:
    """An attribute is most often described by its class, or by the constructor that takes it."""
    bodies = [
        each.body
        for each in node.body
        if isinstance(each, FunctionNode) and each.name == "__init__"
    ]
    words = set(_WORD.findall(" ".join(map(docstring_at, (node.body, *bodies)))))
    described = {
        statement.lineno: doc_of(text)
        for body in bodies
        for index, statement in enumerate(body, 1)
        if (text := docstring_at(body, index))
    }
    for name in words.intersection(summary.names):
        for definition in summary.names[name]:
            definition.doc = Doc.GIVEN if definition.doc is Doc.NONE else definition.doc
    for attributes in summary.assigned.values():
        for name, attribute in attributes.items():
            by_class = Doc.GIVEN if name in words else Doc.NONE
            attribute.doc = comments.get(attribute.line) or described.get(attribute.line, by_class)
