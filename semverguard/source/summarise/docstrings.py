"""Which definitions have a docstring, or what doc generators take for one."""

import ast
import re
from collections.abc import Iterator

from semverguard.model.api import Doc
from semverguard.model.spelling import dotted
from semverguard.source.parsing.syntax import FunctionNode, lines_at, text_of
from semverguard.source.summarise.summary import Class, Definition, Function

_COMMENT_OR_STRING = re.compile(rb"""(?s)#[^\n]*|("{3}|'{3}|"|')(?>[^"'\\]+|\\.|(?!\1).)*+\1""")
_PRIVATE = ":meta private:"
_WORD = re.compile(r"[A-Za-z]\w*")


def docstring_at(block: list[ast.stmt], index: int = 0) -> str:
    statement = block[index] if index < len(block) else None
    return (text_of(statement.value) or "") if isinstance(statement, ast.Expr) else ""


def doc_of(text: str) -> Doc:
    return Doc.PRIVATE if _PRIVATE in text else Doc.GIVEN if text else Doc.NONE


def mark_borrowed(statement: ast.stmt, names: dict[str, list[Definition]]) -> None:
    """Note the docstrings that a statement gives at run time, to the names of its block."""
    for path in _borrowers(statement, names):
        *holders, name = path.removesuffix(".__func__").split(".")
        scope = names
        for holder in holders:
            value = scope[holder][-1].value if holder in scope else None
            scope = value.names if isinstance(value, Class) else {}
        if name in scope and scope[name][-1].doc is Doc.NONE:
            scope[name][-1].doc = Doc.GIVEN


def _borrowers(statement: ast.stmt, names: dict[str, list[Definition]]) -> Iterator[str]:
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            if any(_calls(each, "wraps") for each in statement.decorator_list):
                yield statement.name
        case ast.ClassDef(name=name) if name in names:
            value = names[name][-1].value
            if isinstance(value, Class) and "__doc__" in value.names:
                yield name
        case ast.Expr(ast.Call(args=[wrapper, *_]) as call) if _calls(call, "update_wrapper"):
            yield dotted(wrapper)
        case ast.Assign(targets=targets, value=value):
            for target in targets:
                if isinstance(target, ast.Attribute) and target.attr == "__doc__":
                    yield dotted(target.value)
                elif isinstance(value, ast.Call) and _has_docstring(value, names):
                    yield dotted(target)


def _has_docstring(call: ast.Call, names: dict[str, list[Definition]]) -> bool:
    """Whether its result has one: `property(doc=...)`, or `cache(f)` where `f` has one."""
    if _calls(call.func, "wraps") or _calls(call, "update_wrapper"):
        return True
    keywords = {each.arg: each.value for each in call.keywords}
    if _calls(call, "property") and ("doc" in keywords or len(call.args) == 4):
        return True
    first = call.args[0] if call.args else keywords.get("fget")
    wrapped = names.get(first.id) if isinstance(first, ast.Name) else None
    return any(d.doc is Doc.GIVEN and isinstance(d.value, Function) for d in wrapped or ())


def _calls(node: ast.expr, name: str) -> bool:
    return isinstance(node, ast.Call) and dotted(node.func).rpartition(".")[2] == name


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
