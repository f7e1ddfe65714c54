"""The client's files: parsing them, and finding the one that an import means."""

import ast
import posixpath
import sys
from collections.abc import Iterable
from functools import cached_property
from importlib.util import decode_source

from semverguard.impact.report import Unread
from semverguard.model.spelling import dotted
from semverguard.source.parsing.syntax import parse, text_of

_LONGEST_CODE = 200
CURE = "or leave it out with --exclude."


class Source:
    """One file. `path` is how reports name it, and `absolute` how imports find it."""

    def __init__(self, path: str, absolute: str, content: bytes) -> None:
        self.path = path
        self.folder = posixpath.dirname(absolute)
        self.is_package = posixpath.basename(absolute) == "__init__.py"
        self.stem = self.folder if self.is_package else posixpath.splitext(absolute)[0]
        self.tree = parse(content)
        self._content = content

    def locate(self, node: ast.AST) -> tuple[int, int, str]:
        """Line, column and code. A chain that spans lines is where its last name is."""
        while isinstance(node, ast.Call):
            node = node.func
        assert isinstance(node, ast.expr | ast.stmt | ast.alias)
        line, offset = node.lineno, node.col_offset
        if isinstance(node, ast.Attribute) and node.end_lineno and node.end_col_offset:
            line, offset = node.end_lineno, node.end_col_offset - len(node.attr.encode())
        text = self._lines[line - 1]
        column = offset if text.isascii() else len(text.encode()[:offset].decode(errors="ignore"))
        return line, column + 1, text[: 2 * _LONGEST_CODE].strip()[:_LONGEST_CODE]

    @cached_property
    def evaluates_annotations(self) -> bool:
        return not any(
            isinstance(statement, ast.ImportFrom)
            and statement.module == "__future__"
            and any(alias.name == "annotations" for alias in statement.names)
            for statement in self.tree.body
        )

    @cached_property
    def listed_names(self) -> frozenset[str]:
        """Its `__all__`, where that is one plain list."""
        values = [
            statement.value
            for statement in self.tree.body
            if isinstance(statement, ast.Assign | ast.AugAssign)
            and dotted(next(ast.iter_child_nodes(statement))) == "__all__"
        ]
        if len(values) != 1 or not isinstance(values[0], ast.List | ast.Tuple):
            return frozenset()
        return frozenset(filter(None, map(text_of, values[0].elts)))

    @cached_property
    def _lines(self) -> list[str]:
        return decode_source(self._content).split("\n")


def read_source(path: str, absolute: str, content: bytes) -> Source | Unread:
    try:
        decode_source(content)
        return Source(path, absolute, content)
    except SyntaxError as error:
        cause, line = error.msg, error.lineno or None
    except (ValueError, LookupError) as error:
        cause, line = str(error), None
    except (RecursionError, MemoryError):
        return too_deep(path)
    python = f"Python 3.{sys.version_info.minor}"
    cure = f"Mend it, run semverguard on the Python that it is written for, {CURE}"
    return Unread(path, line, f"cannot be parsed by {python} ({cause}). {cure}")


def too_deep(path: str) -> Unread:
    return Unread(path, None, f"is nested too deeply to follow. Split it, {CURE}")


class Modules:
    """The client's modules, by their stems. `top` is the folder that the client was found in."""

    def __init__(self, sources: Iterable[Source], top: str) -> None:
        ordered = sorted(sources, key=lambda source: source.is_package)
        self.sources = {source.stem: source for source in ordered}
        self._packages = {source.stem for source in ordered if source.is_package}
        self._stems: set[str] = set()
        for stem in self.sources:
            while stem not in self._stems:
                self._stems.add(stem)
                stem = posixpath.dirname(stem)
        self._roots = [top, posixpath.join(top, "src"), posixpath.dirname(top)]
        self._top_packages: dict[str, list[str]] = {}
        for stem in sorted(self._packages):
            if posixpath.dirname(stem) not in self._packages:
                self._top_packages.setdefault(posixpath.basename(stem), []).append(stem)

    def child(self, stem: str, name: str) -> str | None:
        child = posixpath.join(stem, name)
        return child if child in self._stems else None

    def top_level(self, name: str, importer: Source) -> str | None:
        """As if the importer were run as a script, or its project were installed."""
        root = importer.folder
        while root in self._packages and root != posixpath.dirname(root):
            root = posixpath.dirname(root)
        stems = [self.child(folder, name) for folder in (root, *self._roots)]
        stems += self._top_packages.get(name, ())
        found = [stem for stem in stems if stem]
        # A plain folder is a package only where no real module, here or standard, has its name.
        real = next((stem for stem in found if stem in self.sources), None)
        return real or (found[0] if found and name not in sys.stdlib_module_names else None)

    def above(self, importer: Source, level: int) -> str:
        folder = importer.folder
        for _ in range(level - 1):
            folder = posixpath.dirname(folder)
        return folder
