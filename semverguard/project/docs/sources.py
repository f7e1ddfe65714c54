"""What the source of a rendered name tells a docs builder, beyond what an API records."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from semverguard.trees.tree import Tree

# Most files have neither a directive that names something nor a block, and are never parsed.
_MAY_RENDER = re.compile(
    rb"(?:\.\. +|\{)(?:py:)?(?:auto\w+|\w*method|function|attribute|property|data|class|exception)"
    rb"(?: ?::|\})|::: ?\w+\."
)
_ADOPTS_ALL = re.compile(rb"\.__module__ *=[^=]|\(__name__, *(?:globals|locals)\(\)")
_ADOPTED_BY = re.compile(rb"""module\w*(?:\(| *= *)["']([\w.]+)["']""")


class Sources:
    """Each file is read at most once, and only when something that it defines is asked about."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._contents: dict[str, bytes] = {}

    def docstrings(self, origins: Iterable[str]) -> Iterator[tuple[str, str, str]]:
        """Those that may render further names: each with its origin, and its module."""
        modules = {origin: self._module_of(origin) for origin in origins}
        self._read(modules.values())
        found = {module: _docstrings(self._contents[module]) for module in set(modules.values())}
        for origin, module in modules.items():
            if text := found[module].get(origin[len(module) + 1 :]):
                yield origin, module, text

    def is_adopted(self, origin: str, module: str) -> bool:
        """Whether `__module__` may be set to say that this module defines what it imports."""
        home = self._module_of(origin)
        self._read([module, home])
        is_named = module.encode() in _adopters(self._contents[home])
        return is_named or _adopts_all(self._contents[module])

    def _module_of(self, origin: str) -> str:
        while origin and origin not in self._paths:
            origin = origin.rpartition(".")[0]
        return origin

    def _read(self, modules: Iterable[str]) -> None:
        new = set(modules).difference(self._contents)
        contents = dict(self._tree.read_many({self._paths[m] for m in new if m in self._paths}))
        self._contents |= {module: contents.get(self._paths.get(module, ""), b"") for module in new}

    @cached_property
    def _paths(self) -> dict[str, str]:
        """Each file under every dotted name that it may have. The one nearest the root wins."""
        found: dict[str, str] = {}
        files = (path for path in self._tree.paths if path.endswith(".py"))
        for path in sorted(files, key=lambda path: (path.count("/"), path)):
            words = path.removesuffix(".py").removesuffix("/__init__").split("/")
            for start in range(len(words)):
                if f"{'/'.join(words[:start])}/__init__.py" in self._tree.paths:
                    break  # A name does not start inside a package.
                found.setdefault(".".join(words[start:]), path)
        return found


@lru_cache(maxsize=256)
def _adopts_all(content: bytes) -> bool:
    return _ADOPTS_ALL.search(content) is not None


@lru_cache(maxsize=256)
def _adopters(content: bytes) -> frozenset[bytes]:
    return frozenset(_ADOPTED_BY.findall(content))


def _docstrings(content: bytes) -> dict[str, str]:
    """By the name within the module, which itself is "". Only those that may render a name."""
    if not _MAY_RENDER.search(content):
        return {}
    try:
        module = ast.parse(content)
    except (SyntaxError, ValueError, RecursionError):
        # It is for a later Python. Its directives can still be read, as if they were the module's.
        return {"": content.decode("utf-8-sig", "replace").replace("\r\n", "\n")}
    found = {}
    pending: list[tuple[str, ast.AST]] = [("", module)]
    while pending:
        name, node = pending.pop()
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            name = f"{name}.{node.name}".lstrip(".")
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            text = ast.get_docstring(node) or ""
            if _MAY_RENDER.search(text.encode(errors="replace")):
                found[name] = text + "\n"
        if not isinstance(node, ast.expr | ast.FunctionDef | ast.AsyncFunctionDef):
            pending += ((name, child) for child in ast.iter_child_nodes(node))
    return found
