"""Where the build back ends' settings say that the packages are."""

import posixpath
from itertools import takewhile
from typing import Any

from msgspec import Struct

from semverguard.project.files import Project

SOURCE_ROOTS = ("src", "lib", "python")


class Declared(Struct):
    """What the settings say. Any part may be empty, or name something that is not there."""

    roots: list[str] = []  # Folders that hold top-level packages.
    names: list[str] = []  # Import names, to be found under a root.
    places: dict[str, str] = {}  # Import names whose path is given outright.
    include: list[str] = []  # Patterns of dotted package names.
    exclude: list[str] = []
    omitted: list[str] = []  # Patterns of paths that are left out of the wheel.
    ships_no_code: bool = False


def declared_layout(project: Project) -> Declared:
    declared = Declared()
    _setuptools(project, declared)
    _poetry(project, declared)
    _hatch(project, declared)

    def tool(*keys: str) -> list[str]:
        return [text for key in keys for text in _texts(project.setting("tool", *key.split(".")))]

    declared.roots += map(
        _folder,
        tool("pdm.build.package-dir", "maturin.python-source", "uv.build-backend.module-root"),
    )
    _add_packages(declared, tool("scikit-build.wheel.packages"))
    _add_paths(declared, tool("pdm.build.includes"))
    declared.omitted += (f"/{path}" for path in tool("poetry.exclude", "pdm.build.excludes"))
    declared.names += tool(
        "flit.module.name",
        "flit.metadata.module",
        "uv.build-backend.module-name",
        "maturin.python-packages",
    )
    declared.names += (name.partition(".")[0] for name in tool("maturin.module-name"))
    for name in _texts(project.setting("project", "import-names")):
        declared.names.append(name.partition(";")[0].strip())
    return declared


def _hatch(project: Project, declared: Declared) -> None:
    def setting(key: str) -> Any:
        wheel = project.setting("tool", "hatch", "build", "targets", "wheel", key)
        return project.setting("tool", "hatch", "build", key) if wheel is None else wheel

    sources = setting("sources")
    if isinstance(sources, dict):
        for path, name in sources.items():
            if folder := _folder(str(name)):
                declared.places[folder.replace("/", ".")] = _folder(path)
            else:
                declared.roots.append(_folder(path))
    declared.roots += map(_folder, _texts(sources))
    _add_packages(declared, _texts(setting("packages")))
    _add_paths(declared, _texts(setting("only-include")) or _texts(setting("include")))
    declared.omitted += _texts(setting("exclude"))
    declared.ships_no_code = setting("bypass-selection") is True and not declared.places


def _add_packages(declared: Declared, paths: list[str]) -> None:
    """Paths to ship. Each is imported by its last part."""
    for path in map(_folder, paths):
        declared.places[posixpath.basename(path).removesuffix(".py")] = path


def _add_paths(declared: Declared, patterns: list[str]) -> None:
    """Paths to ship. Each is imported by what follows its root."""
    for path in filter(None, map(_before_wildcard, patterns)):
        roots = [root for root in (*declared.roots, *SOURCE_ROOTS) if path.startswith(f"{root}/")]
        name = path.removeprefix(f"{roots[0]}/") if roots else path
        if path not in (*declared.roots, *declared.places.values()):
            declared.places[name.removesuffix(".py").replace("/", ".")] = path


def _setuptools(project: Project, declared: Declared) -> None:
    options = project.setup_cfg.get("options", {})
    listed = _words(options.get("packages", ""))
    search = project.setup_cfg.get("options.packages.find", {})
    mappings = (line.rpartition("=") for line in options.get("package_dir", "").splitlines())
    from_cfg = {
        "package_dir": {name.strip(): path.strip() for name, _, path in mappings if path.strip()},
        "py_modules": _words(options.get("py_modules", "")),
        "packages": (
            {key: _words(value) for key, value in search.items()}
            if any(word.endswith(":") for word in listed)
            else listed
        ),
    }
    from_toml = {
        key.replace("-", "_"): project.setting("tool", "setuptools", key)
        for key in ("package-dir", "py-modules", "packages")
    }
    for settings in (from_toml, from_cfg, project.setup_keywords):
        folders = settings.get("package_dir")
        for name, path in folders.items() if isinstance(folders, dict) else ():
            if name:
                declared.places[str(name)] = _folder(str(path))
            else:
                declared.roots.append(_folder(str(path)))
        packages = settings.get("packages")
        if isinstance(packages, dict):
            find = packages["find"] if isinstance(packages.get("find"), dict) else packages
            declared.roots += map(_folder, _texts(find.get("where", ".")))
            declared.include += _texts(find.get("include")) or ["*"]
            declared.exclude += _texts(find.get("exclude"))
        declared.names += _texts(packages) + _texts(settings.get("py_modules"))


def _poetry(project: Project, declared: Declared) -> None:
    packages = project.setting("tool", "poetry", "packages")
    for entry in packages if isinstance(packages, list) else ():
        if isinstance(entry, dict) and entry.get("format") not in ("sdist", ["sdist"]):
            root = _folder(str(entry.get("from", "")))
            included = _before_wildcard(str(entry.get("include", "")))
            if name := _folder(posixpath.join(str(entry.get("to", "")), included)):
                path = _folder(posixpath.join(root, included))
                declared.places[name.removesuffix(".py").replace("/", ".")] = path
            else:
                declared.roots.append(root)


def _before_wildcard(pattern: str) -> str:
    """The folder that holds all that the pattern matches, or the plain path that it is."""
    return _folder("/".join(takewhile(lambda part: "*" not in part, pattern.split("/"))))


def _texts(value: Any) -> list[str]:
    values = value if isinstance(value, list | tuple) else [value]
    return [item for item in values if isinstance(item, str)]


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _folder(path: str) -> str:
    normal = posixpath.normpath(path).strip("/")
    return "" if normal == "." else normal
