"""Modules that newly fail on a Python which the metadata admits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from semverguard.model.api import Lack, Location, TooNew
from semverguard.model.requirements import admitted_minors, by_name
from semverguard.model.stdlib import MINORS
from semverguard.source.importable import Source
from semverguard.source.install.evaluated import Need
from semverguard.source.install.new_syntax import syntax_needs
from semverguard.source.install.standard_library import first_minor
from semverguard.source.resolve.targets import Module
from semverguard.source.summarise.summary import ImportStatement, Summary


def floor_lacks(old: Source, new: Source) -> Iterator[tuple[str, Lack]]:
    """Each with a module that cannot do without the one at fault."""
    earlier, admitted = (admitted_minors(side.listed.requires_python) for side in (old, new))
    if not (earlier and admitted):
        return
    if admitted[0] >= earlier[0] and not _is_suspect(old, new, admitted[0]):
        return
    needs = list(_needs(new, admitted[0]))
    needed_before: dict[str, int] = defaultdict(int)
    for module, need in _needs(old, earlier[0]) if needs else ():
        for name in old.imports.needing(module.name):
            needed_before[name] = max(needed_before[name], need.minor)
    for module, need in needs:
        needing = new.imports.needing(module.name)
        if _is_for_later_pythons(module.name, needing, new):
            continue
        location = Location(module.path or "", need.line)
        for name in needing:
            untrue_before = [minor for minor in earlier if minor < needed_before[name]]
            too_early = range(need.since, need.minor)
            if failing := [m for m in admitted if m in too_early and m not in untrue_before]:
                unmet = TooNew(f"3.{failing[0]}", f"3.{need.minor}")
                yield name, Lack(module.name, location, need.what, unmet=unmet)


def _is_suspect(old: Source, new: Source, floor: int) -> bool:
    """Whether the lines that changed may ask too much. Most releases end here."""
    paths, had = [path for path in new.paths if path.endswith(".py")], set(old.paths)
    changed = [
        path
        for path in paths
        if path not in had or old.tree.content_id(path) != new.tree.content_id(path)
    ]
    texts, summaries = (
        dict(old.tree.read_many(filter(had.__contains__, changed))),
        old.summaries(changed),
    )
    fresh = [
        statement
        for path, summary in new.summaries(changed).items()
        for statement in _gained(summaries.get(path, Summary()), summary)
    ]
    # A file that stays as it is may be imported where it was not, or no longer under a guard.
    words = {word for each in fresh for word in (*each.module.split("."), each.name)}
    woken = [
        path
        for path in set(paths).difference(changed)
        if path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2] in words
    ]
    fresh += (each for summary in new.summaries(woken).values() for each in summary.imports)
    return any(_import_needs(fresh, new, floor)) or any(
        syntax_needs(text, floor, texts.get(path, b""))
        for path, text in new.tree.read_many([*changed, *woken])
    )


def _gained(before: Summary, after: Summary) -> list[ImportStatement]:
    def sure(summary: Summary) -> dict[object, ImportStatement]:
        found = (each for each in summary.imports if each.minors or not each.is_guarded)
        return {(each.module, each.name, each.minors): each for each in found}

    known = sure(before)
    return [each for key, each in sure(after).items() if key not in known]


def _needs(source: Source, floor: int) -> Iterator[tuple[Module, Need]]:
    """The most that each module asks for itself, where that is more than the floor."""
    statements, prefix = source.imports.statements, source.tree.prefix
    modules = {(module.path or "").removeprefix(prefix): module for module in statements}
    for path, text in source.tree.read_many(modules):
        needs = list(_import_needs(statements[modules[path]], source, floor))
        needs += syntax_needs(text, floor)
        if needs:
            yield modules[path], min(needs, key=lambda need: (-need.minor, need.line))


def _import_needs(
    statements: Iterable[ImportStatement], source: Source, floor: int
) -> Iterator[Need]:
    for each in statements:
        top = each.module.partition(".")[0]
        since = next((m for m in MINORS if m >= floor and each.is_unguarded_on(m)), None)
        if since is None or not top or top in source.listed.modules:
            continue
        minor, what = first_minor(each.module, each.name)
        # A backport may go by the module's own name, as that of dataclasses does.
        if minor > since and top not in by_name(source.listed.distribution.requirements or ()):
            yield Need(minor, what, each.line, since)


def _is_for_later_pythons(name: str, needing: set[str], source: Source) -> bool:
    """Whether the project imports the module only behind a test of the Python's version."""
    if not all(f"{each}.".startswith(f"{name}.") for each in needing):
        return False
    importers = source.imports.importers(name) - needing
    modules = (module for module in source.imports.statements if module.name in importers)
    return any(module.summary.tests_version for module in modules)
