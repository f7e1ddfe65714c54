"""What two releases offer and need as wholes, and whether their modules still import."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from semverguard.compare.pair import ApiPair
from semverguard.model.api import Api, Distribution, Dropped, Lack, Loading, Scope, Surface, TooNew
from semverguard.model.doubts import MayBeForDevelopers, MayBeInstalled
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.uses import Import, Install

_MAX_DEAD_MODULES = 5


def distribution_facts(pair: ApiPair) -> Iterator[Fact]:
    old, new = pair.old, pair.new
    before, after = old.distribution, new.distribution
    for name, is_gone in _differences(before.extras, after.extras):
        said = Phrase.EXTRA(name=name, said=Phrase.REMOVED() if is_gone else Phrase.ADDED())
        doubts = (MayBeForDevelopers(name),)
        if is_gone and _is_now_required(before.by_extra.get(name, ()), after):
            yield Fact(Rule.REQUIREMENT_CHANGED, said, name)  # Asking for it only warns.
        elif is_gone:
            yield Fact(Rule.EXTRA_REMOVED, said, name, breaks=Install(name), doubts=doubts)
        else:
            yield Fact(Rule.DISTRIBUTION_EXTENDED, said, name, doubts=doubts)
    are_known = before.requirements is not None and after.requirements is not None
    if are_known and before.requirements != after.requirements:
        from semverguard.compare.requirements import requirement_facts

        yield from requirement_facts(old, new)
    changed = {
        key: Phrase.REMOVED() if is_gone else Phrase.ADDED()
        for key, is_gone in _differences(before.entry_points, after.entry_points)
    }
    was_dead, is_dead = (_of_whole(api).dead_targets for api in (old, new))
    for key, target in (after.entry_points or {}).items():
        former = (before.entry_points or {}).get(key)
        if target in is_dead and former is not None and former not in was_dead:
            changed[key] = Phrase.DEAD_TARGET(target=target)
    for key, what in changed.items():
        group, _, name = key.partition(" ")
        said = Phrase.ENTRY_POINT(name=name, group=group, said=what)
        if what.phrase is Phrase.ADDED:
            yield Fact(Rule.DISTRIBUTION_EXTENDED, said, name)
        elif (before.entry_points or {})[key] not in was_dead:
            yield Fact(Rule.ENTRY_POINT_REMOVED, said, name, breaks=Install(name, group))
    yield from _broken_scripts(pair)
    if before.typed is not None and after.typed is not None:
        lost = [
            name
            for name in before.typed
            if _is_there(name, new) and not _is_within(name, after.typed)
        ]
        if lost:
            yield Fact(Rule.TYPING_MARKER_REMOVED, Phrase.MARKER(said=Phrase.REMOVED()))
        elif after.typed and not before.typed:
            yield Fact(Rule.DISTRIBUTION_EXTENDED, Phrase.MARKER(said=Phrase.ADDED()))


def _broken_scripts(pair: ApiPair) -> Iterator[Fact]:
    """Those that start in a private module, which can no longer be imported."""
    old, new = pair.old, pair.new
    if not (new.script_modules and old.distribution.entry_points):
        return
    loadings = filter(None, (scope.loading for scope in new.as_imported().values()))
    told = {lack for loading in loadings for lack in loading.lacks}
    earlier = {**old.as_imported(), **old.script_modules} if old.modules else {}
    for key, target in (new.distribution.entry_points or {}).items():
        before = earlier.get(old.distribution.entry_points.get(key, "").partition(":")[0])
        after = new.script_modules.get(target.partition(":")[0])
        found = new_lacks(before, after, pair) if before and after else ()
        facts = [fact for lack, fact in found if lack not in told]
        if facts:
            fact = min(facts, key=lambda each: bool(each.doubts))
            group, _, name = key.partition(" ")
            said = Phrase.ENTRY_POINT(name=name, group=group, said=fact.said)
            witness = Install(name, group)
            yield Fact(
                Rule.ENTRY_POINT_REMOVED,
                said,
                name,
                breaks=witness,
                lack=fact.lack,
                doubts=fact.doubts,
            )


def _is_now_required(brought: tuple[str, ...], new: Distribution) -> bool:
    """Whether every installation gets all that an extra brought."""
    from semverguard.model.requirements import by_name

    wanted, required = by_name(brought), by_name(new.requirements or ())
    return bool(wanted) and all(
        any(not got.marker and got.extras >= each.extras for got in required.get(name, ()))
        for name, lines in wanted.items()
        for each in lines
    )


def never_imported(surface: Surface) -> dict[Scope, Lack]:
    """The modules that nobody can have used, each with the reason.

    Where many modules lack one thing, it is likelier that the build makes it.
    """
    modules = {scope: scope.loading.lacks for scope in surface.values() if scope.loading}
    reach = Counter(lack for lacks in modules.values() for lack in lacks if lack.is_certain)
    return {
        scope: lack
        for scope, lacks in modules.items()
        for lack in lacks
        if 0 < reach[lack] <= _MAX_DEAD_MODULES or not lack.target
    }


def import_warnings(old: Api, new: Api) -> Iterator[str]:
    before, after = _of_whole(old), _of_whole(new)
    if not (old.modules and new.modules):
        return
    for scope, lack in never_imported(old.surfaces[""]).items():
        now = new.surfaces[""].get(scope.origin or "")
        if lack.target and now and not now.members.keys() >= scope.members.keys():
            yield f"{scope.origin} was not checked: it imported {lack.target}, which did not ship."
    for name, at in after.outside.items() if new.distribution.requirements is not None else ():
        if name not in before.outside and not _is_declared(
            name, old, new, new.distribution.optional
        ):
            yield f"{at.path}:{at.line} now imports {name}, which the project does not require."
    for path in after.unchecked if new.distribution.typed else ():
        if path.rpartition("/")[2] not in {each.rpartition("/")[2] for each in before.unchecked}:
            yield f"{path} now starts with `# type: ignore`, so type checkers see nothing in it."


def new_lacks(old: Scope, new: Scope, pair: ApiPair) -> Iterator[tuple[Lack, Fact]]:
    if not (old.loading and new.loading):
        return
    known = {lack.target for lack in old.loading.lacks}
    # What an optional dependency brings with it is declared nowhere.
    was_optional = any(lack.is_foreign for lack in old.loading.lacks)
    for lack in new.loading.lacks:
        if lack.unmet:
            yield lack, _unmet_fact(lack, lack.unmet)
            continue
        if lack.is_foreign:
            is_new = not was_optional and lack.target not in _of_whole(pair.old).outside
            is_real = is_new and not _is_declared(lack.target, pair.old, pair.new, ())
        else:
            is_real = lack.is_certain or lack.target in pair.old.modules
        if is_real and lack.target not in known:
            phrase = Phrase.IMPORTS_MISSING if lack.target else Phrase.IMPORT_RAISES
            phrase = Phrase.IMPORTS_FOREIGN if lack.is_foreign else phrase
            said = phrase(importer=lack.importer, target=lack.target)
            yield lack, Fact(Rule.IMPORT_BROKEN, said, breaks=Import("dotted"), lack=lack)


def _unmet_fact(lack: Lack, unmet: TooNew | Dropped) -> Fact:
    importer, target = lack.importer, lack.target
    doubts: tuple[MayBeInstalled, ...] = ()
    if isinstance(unmet, TooNew):
        said = Phrase.IMPORTS_TOO_NEW(
            importer=importer, target=target, admitted=unmet.admitted, needed=unmet.needed
        )
    else:
        said = Phrase.IMPORTS_DROPPED(
            importer=importer, target=target, requirement=unmet.requirement
        )
        if unmet.others or not unmet.is_its_package:
            doubts = (MayBeInstalled(target, unmet),)
    return Fact(Rule.IMPORT_BROKEN, said, breaks=Import("dotted"), lack=lack, doubts=doubts)


def unloaded(old: Scope, new: Scope) -> Iterator[tuple[str, Fact]]:
    for name in old.loading.named if old.loading and new.loading else ():
        if new.loading and name in new.loading.unloaded and name in old.members:
            yield name, Fact(Rule.SUBMODULE_UNLOADED, Phrase.UNLOADED(), breaks=Import("parent"))


def _differences(old: Iterable[str] | None, new: Iterable[str] | None) -> list[tuple[str, bool]]:
    """What only one side has, and whether that is the old one. What is unknown has not gone."""
    if old is None or new is None:
        return []
    before = set(old)
    return [(name, name in before) for name in sorted(before.symmetric_difference(new))]


def _of_whole(api: Api) -> Loading:
    scopes = (scope for surface in api.surfaces.values() for scope in surface.values())
    return next((scope.loading for scope in scopes if scope.loading), Loading())


def _is_there(package: str, api: Api) -> bool:
    return any(package in surface for surface in api.surfaces.values())


def _is_within(name: str, packages: tuple[str, ...]) -> bool:
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def is_required(package: str, old: Api, new: Api) -> bool:
    """Whether the new side may ask for the package, with an extra or without."""
    return _is_declared(package, old, new, new.distribution.optional)


def _is_declared(package: str, old: Api, new: Api, optional: tuple[str, ...]) -> bool:
    """A distribution's name need not be its package's, so any new requirement may be the one."""

    def names(texts: Iterable[str]) -> set[str]:
        return {
            re.sub(r"[-_.]", "", re.split(r"[^\w.-]", text.strip())[0]).lower() for text in texts
        }

    now = names((*(new.distribution.requirements or ()), *optional)) - {""}
    then = names((*(old.distribution.requirements or ()), *old.distribution.optional))
    plain = package.replace("_", "").lower()
    return bool(now - then) or any(plain in name or (name in plain and optional) for name in now)
