"""Modules that a build makes: an archive has them and a repository never does."""

from semverguard.model.doubts import Unread
from semverguard.model.facts import Cause, Comparison
from semverguard.project.layout import find_modules, find_packages
from semverguard.releases.side import Side
from semverguard.wording import some


def without_built_modules(comparison: Comparison, old: Side, new: Side) -> Comparison:
    """Between an archive and a repository, such a module has neither come nor gone."""
    if old.is_in_repository == new.is_in_repository:
        return comparison
    checkout, archive = (old, new) if old.is_in_repository else (new, old)
    if not archive.project.metadata_path:
        return comparison
    packages = find_packages(checkout.project)
    present = find_modules(checkout.project)
    changed = set(map(_subject, comparison.causes))
    built = set()
    for name, files in find_modules(archive.project).items():
        top, _, rest = name.partition(".")
        if name in changed and name not in present and top in packages:
            stem = f"{checkout.tree.prefix}{packages[top]}/{rest.replace('.', '/')}"
            path = f"{stem}/__init__.py" if files.is_package else f"{stem}.py"
            is_compiled = files.is_compiled and not files.source
            if is_compiled or checkout.request.repository.ignores(path):
                built.add(name)
    if not built:
        return comparison
    warning = (
        f"did not compare {some(sorted(built))}, which a build makes and {checkout.label} lacks. "
        "To cover such modules, compare two wheels."
    )
    causes = tuple(
        cause for cause in comparison.causes if _subject(cause) not in built or _is_unread(cause)
    )
    return Comparison(causes, (*comparison.warnings, warning))


def _is_unread(cause: Cause) -> bool:
    suspected = cause[0].fact.suspected
    return bool(suspected and any(isinstance(doubt, Unread) for doubt in suspected.doubts))


def _subject(cause: Cause) -> str:
    """For an import that fails, the module that is missing."""
    lack = cause[0].fact.lack
    return lack.target if lack and lack.target else cause[0].symbol
