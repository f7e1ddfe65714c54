"""What `init` finds out about a project: its packages, its version and its tags."""

import re
from collections import Counter
from collections.abc import Iterable

from semverguard.commands.calibrate import calibrate
from semverguard.commands.init_text import Survey
from semverguard.errors import SemverguardError
from semverguard.project.layout import find_modules, find_packages
from semverguard.project.settings import VERSION_FIELD
from semverguard.project.version import is_derived_from_tags
from semverguard.releases.readers import Progress
from semverguard.releases.request import Request
from semverguard.releases.shared_tags import tags_of_others
from semverguard.releases.side import resolve
from semverguard.source.unread import has_uncompiled_module

_VERSION = re.compile(r"\d+(?:[._]\d+)+\w*")


def survey(request: Request, progress: Progress | None = None) -> Survey:
    side = resolve(request, None)
    packages = find_packages(side.project, request.packages)
    public = {name: at for name, at in packages.items() if not name.startswith("_")} or packages
    has_goldens = bool(request.readers.goldens.read(side.tree, request.goldens))
    if not (public or has_goldens):
        raise SemverguardError(
            "found no Python package and no goldens. Run this in the project's folder, "
            'or name the package in [tool.semverguard]: packages = ["pkg"].'
        )
    finals = request.tags.finals
    return Survey(
        project=request.name,
        folder=request.prefix,
        packages=public,
        has_goldens=has_goldens,
        version=str(side.declared.version) if side.declared else None,
        version_file=side.declared.path if side.declared else None,
        is_versioned_by_tags=is_derived_from_tags(side.project),
        releases=len(finals),
        last_tag=finals[-1].name if finals else None,
        spelling=_spelling([finals[-1].name] if finals else _unexplained_tags(request)),
        is_shallow=request.repository.is_shallow,
        calibration=calibrate(request, progress),
        has_compiled_code=has_uncompiled_module(side.project)
        or any(files.is_compiled for files in find_modules(side.project).values()),
    )


def _unexplained_tags(request: Request) -> set[str]:
    names = request.repository.tags.keys() - request.tags.spelled
    head = request.repository.resolve("HEAD") if names else None
    return names - tags_of_others(request.repository, head, request.prefix) if head else names


def _spelling(names: Iterable[str]) -> str | None:
    """The commonest way in which the tags hold a version."""
    spellings = Counter(_VERSION.sub(VERSION_FIELD, name, count=1) for name in sorted(names))
    return next((text for text, _ in spellings.most_common() if VERSION_FIELD in text), None)
