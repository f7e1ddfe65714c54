"""What a release offers besides its code: extras, entry points and the typing marker."""

import re
from collections.abc import Iterator
from typing import Any

from packaging.utils import canonicalize_name

from semverguard.model.api import Distribution
from semverguard.project.backends import backend_of
from semverguard.project.backends.protocol import Offers
from semverguard.project.files import PROJECT_FILES, UNREADABLE, Project
from semverguard.project.layout import shipped_from
from semverguard.project.selection import table, texts

_EXTRA_MARKER = re.compile(r"""\bextra *== *["']([^"']*)""")
_IN_TESTS = re.compile(r"\s*[\w.]*\.tests[.:]")


def distribution_of(project: Project) -> Distribution:
    markers = (path for path in shipped_from(project.tree) if path.endswith("/py.typed"))
    typed = tuple(sorted(path.removesuffix("/py.typed").replace("/", ".") for path in markers))
    name = project.name and canonicalize_name(project.name)
    if project.is_wheel:
        offers = _of_wheel(project)
    elif any(path in project.tree.paths for path in PROJECT_FILES):
        offers = _with_built(_declared(project), project)
    else:
        return Distribution(typed=typed)
    extras, groups, needed = offers
    requirements = _lines(needed)
    lists: dict[str, list[str] | None] = {}
    for key, value in table(extras).items():
        # setuptools takes a marker after the extra's name, or in its place.
        extra, _, marker = str(key).partition(":")
        lines = _lines(value)
        if extra:
            known = lists.get(canonicalize_name(extra), [])
            lists[canonicalize_name(extra)] = (
                None if lines is None or known is None else known + lines
            )
        elif lines is None or requirements is None:
            requirements = None
        else:
            requirements += (f"{line}; {marker}" if marker else line for line in lines)
    by_extra = {extra: tuple(lines) for extra, lines in lists.items() if lines is not None}
    return Distribution(
        None if extras is UNREADABLE else tuple(sorted(lists)),
        None if groups is UNREADABLE else dict(sorted(_entry_points(groups))),
        typed,
        None if requirements is None else tuple(requirements),
        tuple(line for lines in by_extra.values() for line in lines),
        by_extra,
        name,
    )


def has_build_step(project: Project) -> bool:
    """Whether the build runs code of the project's own, which may generate modules."""
    scripts = ("setup.py", "hatch_build.py", "pdm_build.py", "build.py", "meson.build")
    has_hooks = "'hooks'" in str(project.setting("tool"))
    return has_hooks or any(name in project.tree.paths for name in scripts)


def _lines(requirements: Any) -> list[str] | None:
    """One requirement each, from a list or the text of a file. None where they cannot be read."""
    lines = (line for text in texts(requirements) for line in text.splitlines())
    found = [text for line in lines if (text := re.split(r"(?:^|\s)#", line)[0].strip())]
    return None if requirements is UNREADABLE else found


def _of_wheel(project: Project) -> Offers:
    listing = (path for path in project.tree.paths if path.endswith(".dist-info/entry_points.txt"))
    return _built(project)._replace(entry_points=project.text(min(listing, key=len, default="")))


def _built(project: Project) -> Offers:
    """The extras and requirements in METADATA or PKG-INFO."""
    provided = project.metadata.get_all("Provides-Extra", [])
    extras: dict[str, list[str]] = {canonicalize_name(str(name)): [] for name in provided}
    requirements = []
    for text in map(str, project.metadata.get_all("Requires-Dist", [])):
        names = _EXTRA_MARKER.findall(text)
        for name in names:
            extras.setdefault(canonicalize_name(name), []).append(text)
        if not names:
            requirements.append(text)
    return Offers(extras, None, requirements)


def _with_built(declared: Offers, project: Project) -> Offers:
    """An sdist's PKG-INFO tells what the build worked out."""
    if not project.metadata_path:
        return declared
    built, (extras, groups, requirements) = _built(project), declared
    if project.header("Requires-Dist"):
        if not extras or extras is UNREADABLE or UNREADABLE in table(extras).values():
            extras = built.extras
        return Offers(extras, groups, requirements if _lines(requirements) else built.requirements)
    # setuptools long wrote the names of the extras there, and no requirements.
    names_extras = built.extras or (project.header("Metadata-Version") or "") >= "2.1"
    if extras is UNREADABLE and names_extras:
        extras = dict.fromkeys(built.extras, UNREADABLE)
    return Offers(extras, groups, requirements)


def _declared(project: Project) -> Offers:
    """What `[project]` states. For what it leaves open, the back end is asked."""
    stated, own = table(project.setting("project")), backend_of(project).offers(project)
    groups = table(stated.get("entry-points")) | {
        group: stated[key]
        for key, group in (("scripts", "console_scripts"), ("gui-scripts", "gui_scripts"))
        if key in stated
    }

    def chosen(value: Any, fallback: Any, *keys: str) -> Any:
        is_dynamic = not set(keys).isdisjoint(texts(stated.get("dynamic")))
        return value or fallback or (UNREADABLE if is_dynamic else ())

    return Offers(
        chosen(stated.get("optional-dependencies"), own.extras, "optional-dependencies"),
        chosen(
            groups and {**table(own.entry_points), **groups},
            own.entry_points,
            "scripts",
            "entry-points",
        ),
        chosen(stated.get("dependencies"), own.requirements, "dependencies"),
    )


def _entry_points(groups: Any) -> Iterator[tuple[str, str]]:
    """From tables, lists of lines, or the text of a whole file."""
    if isinstance(groups, str):
        _, *pieces = re.split(r"(?m)^\s*\[(.+)\]\s*$", groups)
        groups = dict(zip(pieces[::2], pieces[1::2], strict=True))
    for group, entries in table(groups).items():
        lines = (line.partition("=") for text in texts(entries) for line in text.splitlines())
        pairs = table(entries) or {name: target for name, _, target in lines if target}
        for name, target in pairs.items():
            spelled = target if isinstance(target, str) else ""
            if not _IN_TESTS.match(spelled):
                yield f"{group} {str(name).strip()}", spelled.partition("[")[0].replace(" ", "")
