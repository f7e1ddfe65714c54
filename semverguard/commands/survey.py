"""What `init` finds out about a project: its packages, its version and its tags."""

import re
from collections import Counter
from collections.abc import Iterable

from semverguard.commands.init_text import Survey
from semverguard.errors import SemverguardError
from semverguard.project.layout import find_packages
from semverguard.project.settings import VERSION_FIELD
from semverguard.project.version import is_derived_from_tags
from semverguard.releases.context import Context
from semverguard.releases.revision import resolve
from semverguard.releases.shared_tags import tags_of_others

_VERSION = re.compile(r"\d+(?:[._]\d+)+\w*")


def survey(context: Context) -> Survey:
    side = resolve(context, None)
    packages = find_packages(side.project, context.packages)
    public = {name: at for name, at in packages.items() if not name.startswith("_")} or packages
    has_goldens = bool(context.readers.goldens.read(side.tree, context.goldens))
    if not (public or has_goldens):
        raise SemverguardError(
            "found no Python package and no goldens. Run this in the project's folder, "
            'or name the package in [tool.semverguard]: packages = ["pkg"].'
        )
    finals = context.tags.finals
    return Survey(
        project=context.name,
        folder=context.prefix,
        packages=public,
        has_goldens=has_goldens,
        version=str(side.declared.version) if side.declared else None,
        version_file=side.declared.path if side.declared else None,
        is_versioned_by_tags=is_derived_from_tags(side.project),
        releases=len(finals),
        last_tag=finals[-1].name if finals else None,
        spelling=_spelling([finals[-1].name] if finals else _unexplained_tags(context)),
        is_shallow=context.repository.is_shallow,
    )


def _unexplained_tags(context: Context) -> set[str]:
    names = context.repository.tags.keys() - context.tags.spelled
    head = context.repository.resolve("HEAD") if names else None
    return names - tags_of_others(context.repository, head, context.prefix) if head else names


def _spelling(names: Iterable[str]) -> str | None:
    """The commonest way in which the tags hold a version."""
    spellings = Counter(_VERSION.sub(VERSION_FIELD, name, count=1) for name in sorted(names))
    return next((text for text, _ in spellings.most_common() if VERSION_FIELD in text), None)
