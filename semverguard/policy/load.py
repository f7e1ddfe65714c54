"""Reading a policy: a preset or a file, with all that it extends."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import get_args

from msgspec.structs import replace
from packaging.version import Version

from semverguard.errors import SemverguardError
from semverguard.model.api import Location
from semverguard.model.rules import RULES, Rule
from semverguard.policy import schema
from semverguard.policy.document import Node, parse
from semverguard.policy.schema import INCOMPLETE, LEVEL_WORDS, Override, Policy, Waiver
from semverguard.versions import BUMPS, Level, parse_version, release_of
from semverguard.wording import quoted, unknown

PRESETS = ("default", "strict", "scientific", "tensorflow")
MAX_POLICY_BYTES = 4 * 2**20
MAX_EXTENDS = 20
MAX_NOTICE = 100

KEYS = (
    "extends",
    "rules",
    "overrides",
    "ignore",
    "undocumented",
    "versioning",
    "deprecation",
    "waivers",
)
OVERRIDE_KEYS = ("symbols", "parameters", "max", "rules")
WAIVER_KEYS = ("symbol", "rule", "reason", "parameter", "release", "baseline", "to", "also")
VERSIONING = {
    "zero": get_args(schema.Zero),
    "overbump": get_args(schema.Overbump),
    "prerelease": get_args(schema.Prerelease),
    "scheme": get_args(schema.Scheme),
}

Read = Callable[[Path], bytes]  # The content of one of the user's files. Raises OSError.


def load_policy(source: str | os.PathLike[str] = "default") -> Policy:
    """Load a preset by its name, or a policy file by its path."""
    return load_from(Path(), source)


def load_from(folder: Path, source: str | os.PathLike[str], read: Read | None = None) -> Policy:
    """Load a policy whose path is relative to `folder`. Messages give the path as it is typed."""
    return _load(source, folder, Path(), (), None, read or _from_disk)


def presets_folder() -> Path:
    """The wheel holds the presets inside the package; a checkout has them beside it."""
    package = Path(__file__).parents[1]
    return package / "presets" if (package / "presets").is_dir() else package.parent / "policies"


def _load(
    source: str | os.PathLike[str],
    folder: Path,
    beside: Path,
    chain: tuple[Path, ...],
    named_by: Node | None,
    read: Read,
) -> Policy:
    is_preset = isinstance(source, str) and source.lower() in PRESETS
    name = str(source).lower() if is_preset else (beside / source).as_posix()
    if "\0" in name:
        message = f"{quoted(name)} is no path. Check it."
        raise named_by.error(message) if named_by else SemverguardError(message)
    file = presets_folder() / f"{name}.yaml" if is_preset else Path(os.path.realpath(folder / name))
    if named_by and (file in chain or len(chain) > MAX_EXTENDS):
        raise named_by.error(
            f"extends goes in a circle, or through over {MAX_EXTENDS} files. End it at a preset."
        )
    content = _content(file, name, named_by, _from_disk if is_preset else read)
    entries = parse(content, name).mapping(KEYS)
    if extends := entries.get("extends"):
        base = _load(extends.text(), folder, Path(name).parent, (*chain, file), extends, read)
    else:
        base = Policy(name, {}) if is_preset else load_policy()
    files = base.files if is_preset else (*base.files, file)
    return replace(_extended(base, entries), name=name, files=files)


def _from_disk(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(MAX_POLICY_BYTES + 1)


def _content(file: Path, name: str, named_by: Node | None, read: Read) -> bytes:
    try:
        content = read(file)
    except OSError as error:
        if Path(name).suffix or os.path.lexists(file):
            message = f"the policy {name} cannot be read ({error.strerror}). Check the path."
        else:
            message = unknown("preset", Path(name).name, PRESETS)
        raise named_by.error(message) if named_by else SemverguardError(message) from error
    if len(content) > MAX_POLICY_BYTES:
        limit = MAX_POLICY_BYTES >> 20
        raise SemverguardError(f"is over the limit of {limit} MiB. Remove old waivers.", name)
    return content


def _extended(base: Policy, entries: dict[str, Node]) -> Policy:
    def section(key: str) -> Node:
        return entries.get(key, Node(None, "", 0))

    versioning = {
        key: node.choice(VERSIONING[key], "value")
        for key, node in section("versioning").mapping(VERSIONING).items()
    }
    notice = section("deprecation").mapping(["notice"]).get("notice")
    rules = section("rules").mapping(RULES, "rule")
    stops_at_doubts = base.stops_at_doubts
    if doubts := rules.get(Rule.UNVERIFIABLE):
        stops_at_doubts = doubts.choice([*LEVEL_WORDS, INCOMPLETE], "level") == INCOMPLETE
        if stops_at_doubts:
            rules[Rule.UNVERIFIABLE] = doubts._replace(value="patch")
    return replace(
        base,
        levels={**base.levels, **{rule: _level(level) for rule, level in rules.items()}},
        stops_at_doubts=stops_at_doubts,
        overrides=(*base.overrides, *map(_override, section("overrides").sequence())),
        ignore=(*base.ignore, *map(_pattern, section("ignore").sequence())),
        undocumented=cap.choice(BUMPS, "level")
        if (cap := entries.get("undocumented"))
        else base.undocumented,
        versioning=replace(base.versioning, **versioning),
        notice=_notice(notice) if notice else base.notice,
        waivers=(*base.waivers, *map(_waiver, section("waivers").sequence())),
    )


def _level(node: Node) -> Level:
    if node.text().lower() == INCOMPLETE:
        raise node.error(
            f'"{INCOMPLETE}" is only for {Rule.UNVERIFIABLE}, in the top-level rules. Give a level.'
        )
    return LEVEL_WORDS[node.choice(LEVEL_WORDS, "level")]


def _levels(node: Node) -> dict[str, Level]:
    return {rule: _level(level) for rule, level in node.mapping(RULES, "rule").items()}


def _pattern(node: Node) -> str:
    pattern = node.text()
    if "," in pattern or len(pattern.split()) > 1:
        raise node.error(f"{quoted(pattern)} is not one name or pattern. List them one by one.")
    return pattern


def _patterns(node: Node) -> list[str]:
    if not node.sequence():
        raise node.error("this list is empty, so it matches nothing. Fill it or remove it.")
    return [_pattern(item) for item in node.sequence()]


def _notice(node: Node) -> int:
    if node.text() not in map(str, range(MAX_NOTICE + 1)):
        raise node.error(f"notice counts minor releases. Give a number from 0 to {MAX_NOTICE}.")
    return int(node.text())


def _override(node: Node) -> Override:
    entries = node.mapping(OVERRIDE_KEYS)
    for pair in (("symbols", "parameters"), ("max", "rules")):
        if entries.keys().isdisjoint(pair):
            raise node.error(f'this override has neither "{pair[0]}" nor "{pair[1]}". Add one.')
    symbols, parameters, ceiling, levels = map(entries.get, OVERRIDE_KEYS)
    return Override(
        symbols=schema.at_or_beneath(_patterns(symbols)) if symbols else None,
        parameters=schema.any_of(_patterns(parameters)) if parameters else None,
        levels=_levels(levels) if levels else {},
        ceiling=_level(ceiling) if ceiling else None,
    )


def _waiver(node: Node) -> Waiver:
    entries = node.mapping(WAIVER_KEYS)
    for key in ("symbol", "rule", "reason"):
        if key not in entries:
            raise node.error(f'this waiver has no "{key}". Add one.')
    parameter, release, also = map(entries.get, ("parameter", "release", "also"))
    return Waiver(
        symbol=_pattern(entries["symbol"]),
        rule=entries["rule"].choice(RULES, "rule"),
        parameter=_pattern(parameter) if parameter else None,
        reason=entries["reason"].text(),
        release=str(release_of(_version(release))) if release else None,
        also=also is not None and also.choice(("true", "false"), "value") == "true",
        location=Location(node.path, node.line),
        to=entries["to"].text() if "to" in entries else None,
        baseline=str(_version(entries["baseline"])) if "baseline" in entries else None,
    )


def _version(node: Node) -> Version:
    version = parse_version(node.text())
    if version is None:
        raise node.error(f"{quoted(node.text())} is not a version. Give one such as 1.4.0.")
    return version
