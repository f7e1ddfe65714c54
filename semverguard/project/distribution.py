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

_EXTRA_MARKER = re.compile(r"\bextra *==")
_IN_TESTS = re.compile(r"\s*[\w.]*\.tests[.:]")


def distribution_of(project: Project) -> Distribution:
    markers = (path for path in shipped_from(project.tree) if path.endswith("/py.typed"))
    typed = tuple(sorted(path.removesuffix("/py.typed").replace("/", ".") for path in markers))
    if project.is_wheel:
        offers = _of_wheel(project)
    elif any(name in project.tree.paths for name in PROJECT_FILES):
        offers = _declared(project)
    else:
        return Distribution(typed=typed)
    extras, groups, requirements = offers
    # setuptools takes a marker after the extra's name, or in its place.
    names = {canonicalize_name(str(key).partition(":")[0]) for key in table(extras)} - {""}
    return Distribution(
        None if extras is UNREADABLE else tuple(sorted(names)),
        None if groups is UNREADABLE else dict(sorted(_entry_points(groups))),
        typed,
        None if requirements is UNREADABLE else tuple(texts(requirements)),
        tuple(text for needed in table(extras).values() for text in texts(needed)),
    )


def has_build_step(project: Project) -> bool:
    """Whether the build runs code of the project's own, which may generate modules."""
    scripts = ("setup.py", "hatch_build.py", "pdm_build.py", "build.py", "meson.build")
    has_hooks = "'hooks'" in str(project.setting("tool"))
    return has_hooks or any(name in project.tree.paths for name in scripts)


def _of_wheel(project: Project) -> Offers:
    needed = project.metadata.get_all("Requires-Dist", [])
    optional = list(filter(_EXTRA_MARKER.search, needed))
    listing = (path for path in project.tree.paths if path.endswith(".dist-info/entry_points.txt"))
    return Offers(
        dict.fromkeys(project.metadata.get_all("Provides-Extra", []), ()) | {"": optional},
        project.text(min(listing, key=len, default="")),
        [text for text in needed if text not in optional],
    )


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
