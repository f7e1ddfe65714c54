"""Where the build back ends' settings say that the packages are."""

import posixpath
from typing import Any

from msgspec import Struct

from semverguard.python.project import Project


class Declared(Struct):
    """What the settings say. Any part may be empty, or name something that is not there."""

    roots: list[str] = []  # Folders that hold top-level packages.
    names: list[str] = []  # Import names, to be found under a root.
    places: dict[str, str] = {}  # Import names whose path is given outright.
    include: list[str] = []  # Patterns of dotted package names.
    exclude: list[str] = []


def declared_layout(project: Project) -> Declared:
    declared = Declared()
    _setuptools(project, declared)
    _poetry(project, declared)

    def tool(key: str) -> list[str]:
        return _texts(project.setting("tool", *key.split(".")))

    for path in (
        *(tool("hatch.build.targets.wheel.packages") or tool("hatch.build.packages")),
        *tool("scikit-build.wheel.packages"),
        *tool("pdm.build.includes"),
    ):
        declared.places[posixpath.basename(_folder(path)).removesuffix(".py")] = _folder(path)
    for key in (
        "hatch.build.targets.wheel.sources",
        "hatch.build.sources",
        "pdm.build.package-dir",
        "maturin.python-source",
        "uv.build-backend.module-root",
    ):
        declared.roots += map(_folder, tool(key))
    declared.names += tool("flit.module.name") + tool("uv.build-backend.module-name")
    return declared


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
            included = _folder(str(entry.get("include", "")).partition("*")[0])
            path = _folder(posixpath.join(str(entry.get("from", "")), included))
            declared.places[included.removesuffix(".py").replace("/", ".")] = path


def _texts(value: Any) -> list[str]:
    values = value if isinstance(value, list | tuple) else [value]
    return [item for item in values if isinstance(item, str)]


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _folder(path: str) -> str:
    normal = posixpath.normpath(path).strip("/")
    return "" if normal == "." else normal
