"""setuptools, as pyproject.toml, setup.cfg and the literal arguments of `setup()` set it up."""

import posixpath
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from typing import Any

from semverguard.project.backends.protocol import (
    FromTags,
    InAttribute,
    InFile,
    Offers,
    Stated,
    VersionSource,
)
from semverguard.project.convention import by_convention
from semverguard.project.files import UNREADABLE, Project
from semverguard.project.selection import (
    Shipped,
    globbing,
    ignoring,
    join,
    normal,
    placed,
    relative,
    table,
    texts,
    top_name,
    under,
    without_accessories,
)

MODULES = ("setuptools",)
TABLES = ("setuptools",)

_TAG_TOOLS = ("setuptools_scm", "versioneer", "versioningit", "setuptools-git-versioning")
_GIT_FILE_FINDER = re.compile(r"(?i)setuptools[-_](scm|git)\b")


def shipped(project: Project) -> Shipped | None:
    options = _options(project)
    folders = {str(name): normal(at) for name, at in table(options.get("package_dir")).items()}
    packages, modules = options.get("packages"), options.get("py_modules")
    if packages is UNREADABLE or (packages is None and modules in (None, UNREADABLE)):
        found = _discovered(project, folders, is_automatic=packages is None)
    else:
        if isinstance(packages, dict):
            places = _searched(project, table(packages.get("find", packages)), folders)
        else:
            places = {name: _folder_of(name, folders) for name in texts(packages)}
        found = _package_files(project, places, options)
        if isinstance(packages, dict):
            named = texts(table(packages.get("find", packages)).get("include"))
            listed = {text.partition(".")[0].rstrip("*") for text in named}
            found = without_accessories(project, found) | {
                name: path for name, path in found.items() if top_name(name) in listed
            }
    for name in texts(modules):
        found |= placed(project, f"{_folder_of(name, folders)}.py", name.replace(".", "/"))
    return found or None


def version(project: Project) -> VersionSource | None:
    dynamic = table(project.tool("setuptools.dynamic.version"))
    if text := project.setup_cfg.get("metadata", {}).get("version"):
        directive, _, target = map(str.strip, text.partition(":"))
        if directive not in ("attr", "file"):
            return Stated(text, "setup.cfg")
        dynamic = {directive: target}
    elif (text := project.setup_keywords.get("version")) and isinstance(text, str):
        return Stated(text, "setup.py")
    elif (
        any(project.tool(name) is not None for name in _TAG_TOOLS)
        or project.setup_keywords.get("use_scm_version")
        or "versioneer" in project.setup_cfg
    ):
        return FromTags()
    for module, _, name in (text.rpartition(".") for text in texts(dynamic.get("attr"))):
        return InAttribute(module, name)
    return next(map(InFile, texts(dynamic.get("file"))), None)


def offers(project: Project) -> Offers:
    sections, given = project.setup_cfg, project.setup_keywords
    written = sections.get("options", {})
    dynamic = table(project.tool("setuptools.dynamic"))
    extras = sections.get("options.extras_require", {})
    extras = table(dynamic.get("optional-dependencies")) or extras
    lines = {name: _requirements(project, value) for name, value in extras.items()}
    required = dynamic.get("dependencies") or written.get("install_requires", "")
    groups = UNREADABLE if "entry_points" in written else sections.get("options.entry_points")
    stated = Offers(lines, groups, _requirements(project, required))
    # Where `setup()` is given what cannot be read, it may be given these too.
    is_open = "setup.py" in project.tree.paths and (not given or "**" in given)
    keys = ("extras_require", "entry_points", "install_requires")
    pairs = zip(keys, stated, strict=True)
    return Offers(
        *(given.get(key, value or (UNREADABLE if is_open else None)) for key, value in pairs)
    )


def _requirements(project: Project, value: Any) -> Any:
    """Its lines, or those of the files that `{file = ...}` or `file:` names."""
    if isinstance(value, str) and not value.strip().startswith("file:"):
        return value.strip().splitlines()
    if isinstance(value, str):
        named = [path.strip() for path in value.strip().removeprefix("file:").split(",")]
    else:
        named = list(texts(table(value).get("file")))
    paths = list(map(normal, named))
    if not paths or not all(path in project.tree.paths for path in paths):
        return UNREADABLE
    return [f"{project.text(path)}\n" for path in paths]  # An empty file is known to be so.


def _options(project: Project) -> dict[str, Any]:
    """The settings of all three files, spelled as the arguments of `setup()`."""
    sections = project.setup_cfg
    written = sections.get("options", {})
    options: dict[str, Any] = {
        key: _words(written[key]) for key in ("packages", "py_modules") if key in written
    }
    if finder := next((word for word in options.get("packages", ()) if word[-1] == ":"), None):
        search = sections.get("options.packages.find", {})
        options["packages"] = {key: _words(value) for key, value in search.items()}
        options["packages"]["namespaces"] = finder != "find:"
    lines = (line.rpartition("=") for line in re.split("[\n,]", written.get("package_dir", "")))
    options["package_dir"] = {name.strip(): at.strip() for name, _, at in lines if at.strip()}
    data = sections.get("options.package_data", {})
    options["package_data"] = {name: _words(patterns) for name, patterns in data.items()}
    default = str(project.setting("project") is not None)
    is_on = written.get("include_package_data", default).lower() in ("true", "1", "yes")
    options["include_package_data"] = is_on
    in_toml = table(project.tool("setuptools"))
    return options | project.setup_keywords | {k.replace("-", "_"): v for k, v in in_toml.items()}


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _folder_of(package: str, folders: dict[str, str]) -> str:
    parts = package.split(".")
    for size in range(len(parts), 0, -1):
        if (name := ".".join(parts[:size])) in folders:
            return join(folders[name], "/".join(parts[size:]))
    return join(folders.get("", ""), "/".join(parts))


def _discovered(project: Project, folders: dict[str, str], is_automatic: bool) -> Shipped:
    found: Shipped = {}
    for name in filter(None, folders):
        found |= placed(project, folders[name], name.replace(".", "/"))
    root = folders.get("", "src")
    if not found and is_automatic and root and not project.setup_keywords and under(project, root):
        found = without_accessories(project, placed(project, root, ""))
    return found or (by_convention(project, [root]) if "" in folders else {})


def _searched(project: Project, search: dict[str, Any], folders: dict[str, str]) -> dict[str, str]:
    """The folder of each package that `find` gives."""
    include, exclude = texts(search.get("include")) or ["*"], texts(search.get("exclude"))
    places = {}
    for root in map(normal, texts(search.get("where", "."))):
        inner = {posixpath.dirname(relative(path, root)) for path in under(project, root)}
        for folder in sorted({above for each in inner for above in _with_parents(each)}):
            name = folder.replace("/", ".")
            chain = (join(root, f"{above}/__init__.py") for above in _with_parents(folder))
            is_package = search.get("namespaces", True) or all(
                p in project.tree.paths for p in chain
            )
            if (
                is_package
                and "." not in folder
                and _matches(name, include)
                and not _matches(name, exclude)
            ):
                mapped = _folder_of(name, folders)
                places[name] = mapped if folders and under(project, mapped) else join(root, folder)
    return places


def _with_parents(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = posixpath.dirname(folder)


def _matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _package_files(project: Project, places: dict[str, str], options: dict[str, Any]) -> Shipped:
    """A package is one folder. Deeper files ship only as another package, or as data."""
    in_sdist = _manifest(project) if options["include_package_data"] else ignoring(())
    data = table(options.get("package_data"))
    found: Shipped = {}
    taken = set(places.values())
    for name, folder in places.items():
        is_data = globbing(p for key in (name, "*", "") for p in texts(data.get(key)))
        for path in under(project, folder):
            inner = relative(path, folder)
            is_anothers = "/" in inner and posixpath.dirname(path) in taken
            if "/" not in inner or (not is_anothers and (in_sdist(path) or is_data(inner))):
                found[join(name.replace(".", "/"), inner)] = path
    return found


def _manifest(project: Project) -> Callable[[str], bool]:
    """Matches what MANIFEST.in, or a plug-in that asks git, adds to the sdist."""
    plugins = (
        project.setting("build-system", "requires"),
        project.setup_keywords.get("setup_requires"),
    )
    lines = ["*"] if _GIT_FILE_FINDER.search(str(plugins)) else []
    for line in project.text("MANIFEST.in").replace("\\\n", " ").splitlines():
        command, *words = line.partition("#")[0].split() or [""]
        sign = "" if command == "graft" or command.endswith("include") else "!"
        if command in ("graft", "prune"):
            lines += (f"{sign}/{join(normal(folder), '**')}" for folder in words)
        elif command.startswith("recursive-"):
            lines += (f"{sign}/{join(normal(words[0]), '**')}/{word}" for word in words[1:])
        elif command.startswith("global-"):
            lines += (f"{sign}**/{word}" for word in words)
        else:
            lines += (f"{sign}/{normal(word)}" for word in words)
    return ignoring(lines)
