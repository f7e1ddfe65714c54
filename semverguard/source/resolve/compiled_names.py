"""Which public modules take names from private compiled ones."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from semverguard.errors import SemverguardError
from semverguard.model.api import Form, Surface
from semverguard.source.resolve.targets import Module
from semverguard.source.summarise.summary import Call, Class, Import, Reference, Value

_ANY = "*"
_Name = tuple[str, str]  # A module, and a name in it, which may be dotted.


def shown_in(
    compiled: Collection[str], surface: Surface, modules: Mapping[str, Module]
) -> dict[str, str]:
    """For each of those compiled modules that users meet, the shortest module where they do."""
    # The build does not always say in which package it puts one.
    by_last_name = {name.rpartition(".")[2]: name for name in compiled if name not in modules}
    found: dict[str, str] = {}
    seen: set[_Name] = set()
    public = (path for path, scope in surface.items() if scope.form is Form.MODULE)
    for path in sorted(filter(modules.__contains__, public), key=lambda path: (len(path), path)):
        listed = [] if surface[path].has_all and not surface[path].open_because else [_ANY]
        pending = [(path, name) for name in (*surface[path].members, *listed)]
        while pending:
            module, name = place = pending.pop()
            if place in seen:
                continue
            seen.add(place)
            last = module.rpartition(".")[2]
            if module in compiled or (module not in modules and last in by_last_name):
                found.setdefault(module if module in compiled else by_last_name[last], path)
            elif module in modules:
                pending += _sources(modules[module], name)
    return found


def _sources(module: Module, dotted: str) -> Iterator[_Name]:
    """Where a name may come from, on any branch. A stub says all, so the search ends at one."""
    if module.stub or module.is_stub:
        return
    try:
        summary = module.summary
    except SemverguardError:
        return
    name, _, rest = dotted.partition(".")
    if name == _ANY or name not in summary.names:
        stars = (star.value for star in summary.stars)
        yield from ((module.absolute(s.module), dotted) for s in stars if isinstance(s, Import))
    if rest:
        yield f"{module.name}.{name}", rest
    served = summary.fallback and summary.fallback.served.get(name)
    values: list[Value] = [each.value for each in summary.names.get(name, ())]
    for value in (*values, *(served.guesses if served else ())):
        if isinstance(value, Import):
            way = ".".join(filter(None, (value.name, rest)))
            yield module.absolute(value.module), way
            if not rest and value.name:  # `from . import _core as core`
                yield f"{module.absolute(value.module)}.{value.name}", ""
        else:
            yield from ((module.name, each) for each in _made_from(value, dotted) if each)


def _made_from(value: Value, dotted: str) -> Iterable[str]:
    match value:
        case Reference(target) if target.partition(".")[0] != dotted.partition(".")[0]:
            return [target]
        case Class():
            # A method may be borrowed as well as inherited.
            own = (each.value for definitions in value.names.values() for each in definitions)
            return [*value.bases, *(each.name for each in own if isinstance(each, Reference))]
        case Call(callee):
            return [callee]
    return ()
