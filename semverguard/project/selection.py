"""Choosing and renaming a project's code files, in the ways that back ends have in common."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from typing import Any

from semverguard.project.files import COMPILED, SUFFIXES, Project

Shipped = dict[str, str]  # The path in the tree of each code file, by its path in the wheel.

# Top-level names that serve the project and not its users, though a search may ship them.
_ACCESSORY = re.compile(
    r"tests?|testing|testsuite|docs?|documentation|examples?|benchmarks?|bench|perf|samples?|demos?"
    r"|scripts?|tools?|bin|ci|build|dist|venv|env|news|debian|fuzz(ing)?|stubs|typings|notebooks"
    r"|tutorials?|site|setup|conftest|noxfile|tasks|fabfile|dodo|manage|pavement|versioneer"
    r"|runtests|conf|(hatch|pdm)_build|ez_setup|__.*__",
    re.IGNORECASE,
)
_ACCESSORY_BY_AFFIX = re.compile(
    r".*_(tests?|testing|docs?|examples?|benchmarks?)|tests?_.*|.*tests", re.IGNORECASE
)


def is_accessory(name: str) -> bool:
    return bool(_ACCESSORY.fullmatch(name))


def is_unshipped(name: str) -> bool:
    """Whether a folder or module of that name usually serves the project and not its users."""
    return is_accessory(name) or bool(_ACCESSORY_BY_AFFIX.fullmatch(name))


def without_accessories(project: Project, shipped: Shipped) -> Shipped:
    """For what a search found, as opposed to what was listed."""
    names = set(map(top_name, shipped))
    kept = {n for n in names if n.lower() == project.import_name or not is_accessory(n)}
    return {name: path for name, path in shipped.items() if top_name(name) in kept}


def under(project: Project, folder: str) -> list[str]:
    """The code files in a folder, at any depth."""
    if not folder:
        return project.code
    # "0" is the character after "/", so these bounds hold the folder's paths.
    first, last = (bisect_left(project.code, folder + end) for end in "/0")
    return project.code[first:last]


def placed(project: Project, place: str, name: str) -> Shipped:
    """A folder or a module, under a path in the wheel. A module brings its stub."""
    if files := under(project, place):
        return {join(name, relative(path, place)): path for path in files}
    place, name = stem(place), stem(name)
    first, last = (bisect_left(project.code, place + end) for end in "./")
    files = [path for path in project.code[first:last] if stem(path) == place]
    return {name + path[len(place) :]: path for path in files}


def by_name(project: Project, name: str, roots: Iterable[str]) -> Shipped:
    """A package or module, by its import name, from the first root that has it."""
    path = name.replace(".", "/")
    found = (placed(project, join(root, path), path) for root in roots if name)
    return next(filter(None, found), {})


def ignoring(patterns: Iterable[str]) -> Callable[[str], bool]:
    """Matches paths as the lines of a .gitignore do."""
    lines = list(patterns)
    if not lines:
        return lambda _: False
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            return GitIgnoreSpec.from_lines([line]) is not None
        except (ValueError, re.error):
            return False

    try:
        return GitIgnoreSpec.from_lines(lines).match_file
    except (ValueError, re.error):  # Git passes over a line that it cannot read.
        return GitIgnoreSpec.from_lines(filter(is_valid, lines)).match_file


def globbing(patterns: Iterable[str]) -> Callable[[str], bool]:
    """Matches the files that globs name from the project's root, and those in such folders."""
    return ignoring(f"/{normal(pattern) or '*'}" for pattern in patterns)


def without(shipped: Shipped, is_excluded: Callable[[str], bool]) -> Shipped:
    return {name: path for name, path in shipped.items() if not is_excluded(path)}


def top_name(wheel_path: str) -> str:
    return stem(wheel_path.partition("/")[0]).removesuffix("-stubs")


def stem(path: str) -> str:
    """The path without its suffix, which for a compiled module holds the platform too."""
    if path.endswith(COMPILED):
        folder, slash, name = path.rpartition("/")
        return folder + slash + name.partition(".")[0]
    return path.rpartition(".")[0] if path.endswith(SUFFIXES) else path


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def relative(path: str, folder: str) -> str:
    return path.removeprefix(f"{folder}/")


def normal(path: object) -> str:
    """A path from the settings, as a tree spells it."""
    text = posixpath.normpath(str(path or "")).strip("/")
    return "" if text == "." else text


def texts(value: Any) -> list[str]:
    """A setting that should be a list of strings, or one string."""
    values = value if isinstance(value, list | tuple) else [value]
    return [item for item in values if isinstance(item, str)]


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
