"""What little is read of Cython, C, C++ and Rust: enough to tell whether a module has changed."""

import hashlib
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

import msgspec

from semverguard.errors import SemverguardError
from semverguard.source.cache import extractor_id
from semverguard.trees.cache import Cache
from semverguard.trees.tree import CYTHON, NATIVE_SOURCES, Tree

# In each, group 1 is a string, which stays. All else that matches is a comment or a docstring.
_C_PROSE = re.compile(
    rb"""("(?>[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)')|//[^\n]*|/\*.*?(?:\*/|\Z)""", re.S
)
_CYTHON_PROSE = re.compile(
    rb"""^[ \t]*[rRuU]?(?:\"{3}.*?(?:\"{3}|\Z)|'{3}.*?(?:'{3}|\Z))"""
    rb"""|(\"{3}.*?(?:\"{3}|\Z)|'{3}.*?(?:'{3}|\Z)|"(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+'"""
    rb"""|\#\ *(?:cython|distutils)\ *:[^\n]*)|\#[^\n]*""",
    re.S | re.M,
)
_VERSION = re.compile(rb"""(["'])\d+(?:\.\d+)+[\w.+-]*\1""")  # Each release may write its own.
_INCLUDE = re.compile(rb"""include[ \t]*["'<]([^"'>\n]+)""")
_CIMPORT = re.compile(rb"(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?cimport[ \t]+(\([^()]*\)|[^\n]+)")
_ENTRY = re.compile(
    rb"\bPyInit_(\w+)\s*\([^;{()]*\)\s*\{|\b(?:PYBIND11|NB|BOOST_PYTHON)_MODULE\s*\(\s*(\w+)"
)


class NativeFile(msgspec.Struct, array_like=True):
    digest: str  # The same after an edit to comments, docstrings or blank lines.
    includes: list[str] = []  # How their paths end.
    modules: list[str] = []  # The last names of those whose entry point it defines.


def summarise(path: str, content: bytes) -> NativeFile:
    content = b"\n".join(content.removeprefix(b"\xef\xbb\xbf").splitlines())
    is_cython = path.endswith(CYTHON)
    code = (_CYTHON_PROSE if is_cython else _C_PROSE).sub(rb"\1", content)
    lines = map(bytes.rstrip if is_cython else bytes.strip, _VERSION.sub(b"", code).split(b"\n"))
    digest = hashlib.sha256(b"\n".join(filter(None, lines))).hexdigest()
    includes = [name.decode(errors="replace") for name in _INCLUDE.findall(code)]
    for source, names in _CIMPORT.findall(code) if is_cython else ():
        # What follows `cimport` may be modules too.
        dotted = [source, *(source + b"." + name for name in re.findall(rb"[\w.]+", names))]
        stems = (name.decode().strip(".").replace(".", "/") for name in dotted if name.strip(b"."))
        includes += (stem + end for stem in stems for end in (".pxd", "/__init__.pxd"))
    may_define = b"PyInit_" in code or b"_MODULE" in code  # Spares most files a slow search.
    modules = [b"".join(found).decode() for found in _ENTRY.findall(code)] if may_define else []
    return NativeFile(digest, list(dict.fromkeys(includes)), modules)


class NativeFiles:
    """Summarises each distinct file once."""

    def __init__(self, store: Cache | None) -> None:
        self._store = store
        self._known: dict[str, NativeFile] = {}

    def of(self, tree: Tree, paths: Iterable[str]) -> dict[str, NativeFile]:
        keys = {path: f"native {tree.content_id(path)}" for path in paths}
        missing = [key for key in keys.values() if key not in self._known]
        if self._store and missing:
            for key, encoded in self._store.get_many(extractor_id(), missing).items():
                self._known[key] = msgspec.msgpack.decode(encoded, type=NativeFile)
        unread = [path for path, key in keys.items() if key not in self._known]
        # A file that is too large to be read is known by its id alone.
        fresh = {keys[path]: NativeFile(keys[path]) for path in unread}
        read = {keys[path]: summarise(path, text) for path, text in _read(tree, unread) if text}
        self._known |= fresh | read
        if self._store and read:
            encoded_files = {key: msgspec.msgpack.encode(each) for key, each in read.items()}
            self._store.put_many(extractor_id(), encoded_files)
        return {path: self._known[key] for path, key in keys.items()}


def _read(tree: Tree, paths: Sequence[str]) -> Iterable[tuple[str, bytes]]:
    with suppress(SemverguardError):
        return list(tree.read_many(paths))
    found = []
    for path in paths:
        with suppress(SemverguardError):
            found.append((path, tree.read(path)))
    return found


class Includes:
    """Follows `#include`, `include` and `cimport` within one tree."""

    def __init__(self, tree: Tree, files: NativeFiles) -> None:
        self._tree, self._files = tree, files
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in tree.paths:
            if path.endswith((*NATIVE_SOURCES, ".inc")):
                self._by_name[_made_by(path).rpartition("/")[2]].append(path)

    def digests(self, sources: Sequence[str]) -> dict[str, str]:
        """Of the sources and all that they include."""
        found: dict[str, str] = {}
        while sources:
            files = self._files.of(self._tree, sources)
            found |= {path: file.digest for path, file in files.items()}
            wanted = [(path, name) for path, file in files.items() for name in file.includes]
            own = (path for path in files if _made_by(path).endswith(".pyx"))
            wanted += ((path, posixpath.basename(_made_by(path))[:-3] + "pxd") for path in own)
            sources = sorted({each for pair in wanted for each in self._find(*pair)} - found.keys())
        return found

    def lacks_a_part(self, sources: Iterable[str]) -> bool:
        """Whether Cython would miss a file that one of them includes."""
        files = self._files.of(self._tree, sources)
        wanted = ((path, name) for path, file in files.items() for name in file.includes)
        return any(name.endswith(".pxi") and not self._find(path, name) for path, name in wanted)

    def _find(self, includer: str, name: str) -> list[str]:
        """The one beside the includer. Else any that a search path might lead to."""
        namesakes = self._by_name.get(name.rpartition("/")[2], [])
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(includer), name))
        end = "/" + name.lstrip("./")
        return [path for path in namesakes if _made_by(path) == beside] or [
            path for path in namesakes if f"/{_made_by(path)}".endswith(end)
        ]


def _made_by(path: str) -> str:
    """The file that a template gives. Any other gives itself."""
    return path.rpartition(".")[0] if path.endswith((".in", ".tp", ".src")) else path
