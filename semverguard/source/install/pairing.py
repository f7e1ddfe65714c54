"""What only the source of both sides can tell of installing the new one."""

from collections import defaultdict

from msgspec.structs import replace

from semverguard.model.api import Api, Lack, Scope, TooNew
from semverguard.source.importable import Source


def with_installation(old: Source, new: Source, before: Api, after: Api) -> Api:
    """The new API, where modules lack what an installation that worked before no longer has.

    Each question is asked only where the metadata, or a file that changed, raises it.
    """
    if not any(scope.loading for scope in after.surfaces[""].values()):
        return after  # Only a part was read, without its imports.
    lacks: dict[str, list[Lack]] = defaultdict(list)
    was, now = before.distribution, after.distribution
    if (was.requirements, was.optional) != (now.requirements, now.optional):
        from semverguard.source.install.dropped import dropped_lacks

        for module, lack in dropped_lacks(old, new):
            lacks[module].append(lack)
    if after.requires_python:
        from semverguard.source.install.floor import floor_lacks

        for module, lack in floor_lacks(old, new):
            lacks[module].append(lack)
    return _lacking(after, lacks, before) if lacks else after


def _lacking(api: Api, lacks: dict[str, list[Lack]], before: Api) -> Api:
    def completed(scope: Scope) -> Scope:
        if not (scope.loading and scope.origin in lacks):
            return scope
        loading = replace(scope.loading, lacks=(*scope.loading.lacks, *lacks[scope.origin]))
        return replace(scope, loading=loading)

    # A module's aliases go on sharing one scope.
    parts = (api.surfaces[""], api.eclipsed, api.script_modules)
    scopes = {scope: completed(scope) for part in parts for scope in part.values()}
    surface, eclipsed, of_scripts = (
        {path: scopes[scope] for path, scope in part.items()} for part in parts
    )
    # A new module that nothing needs breaks nobody, though the metadata is untrue of it.
    told = {lack for module in before.as_imported() for lack in lacks.get(module, ())}
    untold = {lack for module in api.as_imported() for lack in lacks.get(module, ())} - told
    warnings = sorted(
        f"{lack.location.path}:{lack.location.line} uses {lack.target}, which needs Python "
        f"{lack.unmet.needed}, but the metadata admits {lack.unmet.admitted}."
        for lack in untold
        if isinstance(lack.unmet, TooNew)
    )
    return replace(
        api,
        surfaces={"": surface},
        eclipsed=eclipsed,
        script_modules=of_scripts,
        warnings=(*api.warnings, *warnings),
    )
