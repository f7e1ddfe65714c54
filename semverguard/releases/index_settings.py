"""The package indexes that pip and uv are told of.

Any part of an index's URL but its host may be a secret. So may any line of these files.
"""

import configparser
import os
import re
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from packaging.utils import canonicalize_name
from platformdirs import site_config_dir, user_config_path

from semverguard.errors import SemverguardError
from semverguard.files import relative_path
from semverguard.project.selection import table, texts
from semverguard.project.settings import project_at
from semverguard.project.workspace import NOT_FOR_PYPI
from semverguard.wording import quoted

# Not at a space within a password.
_BETWEEN_URLS = re.compile(r"\s+(?![^/]*@)")
_NAMED = re.compile(r"([\w.-]+)=(.*)", re.DOTALL)
_HOST = re.compile(r"localhost|[a-z\d-]+(\.[a-z\d-]+)+")


@dataclass(frozen=True)
class Location:
    """Where an index is."""

    url: str = field(repr=False)
    setting: str  # What names it: a variable, or a key and its file.
    name: str | None = None
    is_default: bool = False  # It takes PyPI's place.
    is_explicit: bool = False  # uv uses it only for the projects that are pinned to it.
    is_flat: bool = False  # One page lists the files of all projects.
    takes_uploads: bool = False
    absent_codes: tuple[str, ...] = ()  # Besides 404, what it says for "no such project".

    @property
    def host(self) -> str | None:
        """None for a folder, and where a "/" in a password may make a part of it look like one."""
        try:
            parts = urlsplit(self.url)
            host, _ = parts.hostname or "", parts.port
        except ValueError:
            return None
        is_sure = "@" not in parts.path + parts.query + parts.fragment
        return host if is_sure and _HOST.fullmatch(host) else None

    def __str__(self) -> str:
        if not self.setting:
            return "PyPI"
        kind = "a folder" if self.url.startswith("file:") else "an index"
        return f"{self.host or kind} (from {self.setting})"


_PYPI = Location("https://pypi.org/simple", "", is_default=True)


def locations_of(project: str, folder: Path, pip: dict[str, tuple[str, str]]) -> list[Location]:
    """The indexes that may hold `project`, for someone who works in `folder`."""
    own = project_at(folder)
    is_own = canonicalize_name(own.name or "") == project
    uv = list(_uv_locations(folder))
    sources = {canonicalize_name(k): v for k, v in table(own.tool("uv.sources")).items()}
    pin = table(sources.get(canonicalize_name(project))).get("index")
    if pinned := [each for each in uv if pin and each.name == pin]:
        return pinned[:1]
    # TestPyPI holds trials, and strangers' projects under well-known names.
    uv = [e for e in uv if not e.is_explicit or (is_own and e.host != "test.pypi.org")]
    found = [*_pip_locations(pip), *uv]
    if not any(each.is_default for each in found):
        found.insert(0, _PYPI)
    if is_own and NOT_FOR_PYPI in texts(own.setting("project", "classifiers")):
        found = [each for each in found if each.host != "pypi.org"] or found
    distinct: dict[str, Location] = {}
    for each in found:
        # Of two spellings of one index, the one with credentials serves.
        key = re.sub(r"(?<=://)[^/]*@", "", each.url).rstrip("/")
        first = distinct.setdefault(key, each)
        distinct[key] = replace(
            first if first.url.count("@") >= each.url.count("@") else each,
            is_default=first.is_default or each.is_default,
            absent_codes=first.absent_codes + each.absent_codes,
            takes_uploads=is_own and (first.takes_uploads or each.takes_uploads),
        )
    return list(distinct.values())


def pip_options() -> dict[str, tuple[str, str]]:
    """Each option that `pip install` would have, with the name of what sets it."""
    sections: dict[str, dict[str, tuple[str, str]]] = {"global": {}, "install": {}}
    for file in filter(os.path.isfile, _pip_files()):
        parser = configparser.RawConfigParser(strict=False)
        try:
            parser.read_string(_text(file))
        except configparser.Error:
            raise SemverguardError("is not in INI format. Mend it.", str(file)) from None
        for section in filter(parser.has_section, sections):
            for typed, value in parser.items(section):
                key = typed.replace("_", "-").removeprefix("--")
                if value:
                    sections[section][key] = value, f"{key} in {file}"
    options = sections["global"] | sections["install"]
    for variable, value in os.environ.items():
        if variable.startswith("PIP_") and value.strip():
            options[variable[4:].lower().replace("_", "-")] = value, variable
    return options


def _pip_files() -> list[Path]:
    """A later one overrides an earlier."""
    named = os.getenv("PIP_CONFIG_FILE")
    if named == os.devnull:
        return []
    name, legacy = ("pip.ini", "pip") if os.name == "nt" else ("pip.conf", ".pip")
    shared = site_config_dir("pip", False, multipath=True).split(os.pathsep)
    folders = [*map(Path, shared), Path("/etc")]
    if not (named and Path(named).exists()):
        home = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home raises where there is none.)
        folders += [
            home / legacy,
            _xdg_home() / "pip",
            user_config_path("pip", False, roaming=True),
        ]
    folders.append(Path(os.getenv("VIRTUAL_ENV") or sys.prefix))
    files = [folder / name for folder in folders]
    return [*files, Path(named)] if named else files


def _xdg_home() -> Path:
    return Path(os.getenv("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"))  # noqa: PTH111


def _pip_locations(options: dict[str, tuple[str, str]]) -> Iterator[Location]:
    if "index-url" in options:
        url, setting = options["index-url"]
        yield Location(_as_url(url, Path.cwd()), setting, is_default=True)
    yield from _listed(*options.get("extra-index-url", ("", "")))


def _listed(urls: str, setting: str, is_default: bool = False) -> Iterator[Location]:
    """Those of one value. uv takes `name=url` too."""
    entries = [urls.strip()] if is_default else _BETWEEN_URLS.split(urls.strip())
    for entry in filter(None, entries):
        named = _NAMED.fullmatch(entry)
        name, url = named.groups() if named else (None, entry)
        yield Location(_as_url(url, Path.cwd()), setting, name, is_default)


def _uv_locations(folder: Path) -> Iterator[Location]:
    """Of several defaults, or several of one name, uv takes the first."""
    found = [
        *_listed(os.getenv("UV_DEFAULT_INDEX", ""), "UV_DEFAULT_INDEX", is_default=True),
        *_listed(os.getenv("UV_INDEX_URL", ""), "UV_INDEX_URL", is_default=True),
        *_listed(os.getenv("UV_INDEX", ""), "UV_INDEX"),
        *_listed(os.getenv("UV_EXTRA_INDEX_URL", ""), "UV_EXTRA_INDEX_URL"),
    ]
    for file, settings in _uv_settings(folder):
        found += _in_uv_table(file, settings)
        found += _in_uv_table(file, table(settings.get("pip")))
    names, has_default = set(), False
    for each in found:
        if each.name in names or (each.is_default and has_default and not each.name):
            continue
        if each.name:
            names.add(each.name)
        has_default |= each.is_default
        yield _with_credentials(each)


def _uv_settings(folder: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """The project's, those of the workspace around it, the user's and the system's."""
    if named := os.getenv("UV_CONFIG_FILE"):
        files = [Path(named)]
    elif os.getenv("UV_NO_CONFIG", "").lower() in ("1", "true", "yes", "on"):
        files = []
    else:
        folders = [folder, *folder.parents]
        top = next((index for index, path in enumerate(folders) if (path / ".git").exists()), 0)
        files = [
            path / name for path in folders[: top + 1] for name in ("uv.toml", "pyproject.toml")
        ]
        if os.name == "nt":
            homes = [os.getenv("APPDATA"), os.getenv("PROGRAMDATA")]
        else:
            homes = [str(_xdg_home()), *os.getenv("XDG_CONFIG_DIRS", "/etc/xdg").split(":"), "/etc"]
        files += (Path(home, "uv", "uv.toml") for home in homes if home)
    for file in filter(os.path.isfile, files):
        try:
            settings = tomllib.loads(_text(file))
        except tomllib.TOMLDecodeError as error:
            line = re.search(r"\(at line (\d+)", str(error))
            message = "is not valid TOML. Mend it."
            raise SemverguardError(message, str(file), int(line[1]) if line else None) from None
        if file.name == "pyproject.toml":
            settings = table(table(settings.get("tool")).get("uv"))
        yield file, settings


def _in_uv_table(file: Path, settings: dict[str, Any]) -> Iterator[Location]:
    shown = relative_path(file) if file.is_relative_to(Path.cwd()) else file
    entries = settings.get("index")
    for number, entry in enumerate(map(table, entries if isinstance(entries, list) else ()), 1):
        name, codes = entry.get("name"), entry.get("ignore-error-codes")
        if isinstance(url := entry.get("url"), str):
            yield Location(
                _as_url(url, file.parent),
                f"index {quoted(name) if isinstance(name, str) else number} in {shown}",
                name if isinstance(name, str) else None,
                is_default=entry.get("default") is True,
                is_explicit=entry.get("explicit") is True,
                is_flat=entry.get("format") == "flat",
                takes_uploads="publish-url" in entry,
                absent_codes=tuple(map(str, codes)) if isinstance(codes, list) else (),
            )
    for key in ("index-url", "extra-index-url"):
        for url in texts(settings.get(key)):
            yield Location(_as_url(url, file.parent), f"{key} in {shown}", None, key == "index-url")


def _with_credentials(location: Location) -> Location:
    """uv keeps those of an index called "own" in UV_INDEX_OWN_USERNAME and ..._PASSWORD."""
    stem = re.sub(r"\W", "_", location.name or "").upper()
    user, password = (os.getenv(f"UV_INDEX_{stem}_{part}", "") for part in ("USERNAME", "PASSWORD"))
    if not (user or password) or location.url.startswith("file:"):
        return location
    login = f"://{quote(user, safe='')}:{quote(password, safe='')}@"
    return replace(location, url=re.sub(r"://([^/]*@)?", login, location.url, count=1))


def _as_url(text: str, folder: Path) -> str:
    text = text.strip()
    return (
        text if "://" in text or text.startswith("file:") else (folder / text).absolute().as_uri()
    )


def _text(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", "replace")
    except OSError as error:
        message = f"cannot be read ({error.strerror}). Check its permissions."
        raise SemverguardError(message, str(file)) from None
