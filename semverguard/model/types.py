"""One spelling for each type: `Optional[t.List["a.B"]]` is `list[B] | None`.

Names lose their modules, so that a class that moves is still the same type.
"""

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

TYPE_VARIABLE = "T"
_MAX_LENGTH = 2000
_MODERN_NAMES = {
    **{name: name.lower() for name in ("List", "Dict", "Set", "FrozenSet", "Tuple", "Type")},
    **{name: name.lower() for name in ("DefaultDict", "Deque")},
    "Text": "str",
    "NoneType": "None",
    "NoReturn": "Never",
    "ContextManager": "AbstractContextManager",
    "AsyncContextManager": "AbstractAsyncContextManager",
}
# These say how a name is used, and wrap its type.
_QUALIFIERS = {"Annotated", "Final", "ClassVar", "InitVar", "Required", "NotRequired", "ReadOnly"}
_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_STRUCTURE = re.compile(rf"{_STRING}|[\[\]]| \| ")
_NAMES = re.compile(rf"{_STRING}|([^\W\d]\w*)")


@lru_cache(maxsize=4096)
def canonical(text: str) -> str:
    return Speller({}).spell(ast.Constant(text))


def union_members(annotation: str) -> list[str]:
    if " | " not in annotation:
        return [annotation]
    members, depth, start = [], 0, 0
    for token in _STRUCTURE.finditer(annotation):
        depth += (token[0] == "[") - (token[0] == "]")
        if token[0] == " | " and depth == 0:
            members.append(annotation[start : token.start()])
            start = token.end()
    return [*members, annotation[start:]]


def union(annotations: Iterable[str]) -> str:
    members = {member for annotation in annotations for member in union_members(annotation)}
    return " | ".join(sorted(members, key=lambda member: (member == "None", member)))


def substituted(annotation: str, meaning: Callable[[str], str | None]) -> str:
    """The annotation with each alias in it replaced by its meaning."""
    text = _NAMES.sub(lambda match: (match[1] and meaning(match[1])) or match[0], annotation)
    return canonical(text) if text != annotation and "|" in text else text


class Speller:
    """Spells the annotations of one module."""

    def __init__(self, real_names: Mapping[str, str]) -> None:
        self.real_names = real_names  # For names imported with `as`, and for type variables.
        self.seen: dict[str, str] = {}  # The dotted name that each short name was written as.

    def spell(self, node: ast.expr) -> str:
        match node:
            case ast.Name(id=name):
                real = self.real_names.get(name, name)
                self.seen.setdefault(real, name)
                return _MODERN_NAMES.get(real, real)
            case ast.Subscript():
                return self._subscript(node)
            case ast.Attribute(value=owner, attr=name):
                if isinstance(owner, ast.Name):
                    self.seen.setdefault(name, f"{owner.id}.{name}")
                return _MODERN_NAMES.get(name, name)
            case ast.Constant(value=str(text)):
                return self._quoted(text)
            case ast.Constant(value=value):
                return "..." if value is Ellipsis else repr(value)
            case ast.BinOp(op=ast.BitOr()):
                return union((self.spell(node.left), self.spell(node.right)))
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return f"[{', '.join(map(self.spell, items))}]"
            case ast.Starred(value=value):
                return f"Unpack[{self.spell(value)}]"
        return "Any"

    def _quoted(self, text: str) -> str:
        if len(text) > _MAX_LENGTH:
            return "Any"
        try:
            with warnings.catch_warnings(action="ignore"):
                return self.spell(ast.parse(f"({text}\n)", mode="eval").body)
        except (SyntaxError, ValueError):
            return "Any"

    def _subscript(self, node: ast.Subscript) -> str:
        head = self.spell(node.value)
        items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if head == "Literal":
            return union(map(self._literal, items)) or "Never"
        if head in _QUALIFIERS and items:
            return self.spell(items[0])
        arguments = [self.spell(item) for item in items]
        if head == "Optional":
            return union([*arguments, "None"])
        if head == "Union":
            return union(arguments)
        if head in ("Generator", "AsyncGenerator"):  # Their later arguments default to None.
            while len(arguments) > 1 and arguments[-1] == "None":
                arguments.pop()
        if (
            arguments
            and set(arguments) <= {"Any", "..."}
            and (head, arguments) != ("tuple", ["Any"])
        ):
            return head
        return f"{head}[{', '.join(arguments)}]"

    def _literal(self, node: ast.expr) -> str:
        text = repr(node.value) if isinstance(node, ast.Constant) else ast.unparse(node)
        return text if text == "None" else f"Literal[{text}]"
