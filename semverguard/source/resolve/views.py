"""The project's classes and expressions as a library sees them, and the asking of libraries."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache

from semverguard.model.api import Member
from semverguard.model.spelling import Plain, value_of
from semverguard.model.stdlib import is_stdlib
from semverguard.model.types import Named, Type
from semverguard.source.libraries import described_base, libraries_of, partial_binding
from semverguard.source.libraries.protocol import (
    Attribute,
    ClassView,
    Expression,
    Library,
    Options,
    Project,
    Record,
)
from semverguard.source.resolve.forms import foreign_ancestors
from semverguard.source.resolve.names import Names, leading
from semverguard.source.resolve.targets import Entity, External, Site, Target
from semverguard.source.resolve.values import Values
from semverguard.source.summarise.literals import as_constant
from semverguard.source.summarise.summary import (
    Call,
    Class,
    Constant,
    Declared,
    Definition,
    Deleted,
    Function,
    Reference,
    Standing,
    TypeExpression,
    Value,
)

_MAX_STEPS = 10
_value_of = lru_cache(maxsize=1024)(value_of)


class Views:
    def __init__(self, names: Names, values: Values, project: Project) -> None:
        self.names, self.values, self.project = names, values, project
        self.of = cache(lambda cls: _Class(self, cls))
        self._tables: dict[Entity, Options] = {}

    def expression(self, site: Site, value: Value) -> Expression:
        return _Expression(self, site, value)

    def held_by(self, entity: Entity) -> "_Expression":
        return _Expression(self, entity.site, entity.value, entity)

    def record(self, cls: Entity) -> Record | None:
        return self.of(cls).record

    def members(self, cls: Entity, defined: Mapping[str, Member]) -> dict[str, Member]:
        """A class's own members, once the libraries that have a hand in it are done."""
        view = self.of(cls)
        callers = (self.expression(cls.site, Call(name)) for name in cls.body.reworked_by)
        for library in _libraries((*view.foreign, *(each.origin for each in callers))):
            defined = library.members(view, defined)
        return dict(defined)

    def table(self, holder: Entity) -> Options:
        if holder not in self._tables:
            self._tables[holder] = {}  # For tables that build on each other.
            if isinstance(holder.value, Class):
                self._tables[holder] = {
                    name: self.held_by(cls.module.entity(name, definitions[-1], cls))
                    for cls in reversed(self.names.hierarchy.own_classes(holder))
                    for name, definitions in cls.body.names.items()
                }
            else:
                self._tables[holder] = self.held_by(holder).entries()
        return self._tables[holder]


class _Expression:
    def __init__(
        self, views: Views, site: Site, value: Value, holder: Entity | None = None
    ) -> None:
        self._views, self._site, self._holder = views, site, holder
        self.value = value
        self.written = value.callee if isinstance(value, Call) else ""
        if isinstance(value, Reference):
            self.written = value.name

    @cached_property
    def _target(self) -> Target | None:
        return self._views.names.find_quietly(self._site, self.written)

    @cached_property
    def origin(self) -> str:
        target = self._target
        if isinstance(target, Entity):
            return target.origin
        if not isinstance(target, External):
            target = self._views.names.starred_from_outside(self._site.module, self.written)
        return target.name if target else self.written

    @cached_property
    def arguments(self) -> Sequence[Expression]:
        given = self.value.arguments if isinstance(self.value, Call) else ()
        return [_Expression(self._views, self._site, each) for each in given]

    @cached_property
    def keywords(self) -> Options:
        given = self.value.keywords if isinstance(self.value, Call) else {}
        return {key: _Expression(self._views, self._site, each) for key, each in given.items()}

    @property
    def constant(self) -> str | None:
        constant = self._views.values.constant(self._site, self.value)
        return constant.text if constant else None

    @property
    def plain(self) -> Plain | None:
        found = _value_of(text) if (text := self.constant) else None
        return found if isinstance(found, Plain) else None

    @property
    def text(self) -> str:
        return self._views.values.text(self._site, self.value)

    @property
    def marks(self) -> Sequence[Expression]:
        defined = self._target if self.written else self._holder
        if not (isinstance(defined, Entity) and isinstance(defined.value, Function | Class)):
            return ()
        return [_Expression(self._views, defined.site, each) for each in defined.value.decorators]

    def entries(self) -> Options:
        if isinstance(self.value, Call):
            own = dict(self.keywords)
            tables = filter(None, (*self.arguments, own.pop("**", None)))
            return {key: each for table in tables for key, each in table.entries().items()} | own
        holder = self._holder if isinstance(self.value, Class) else self._target
        if isinstance(holder, Entity):
            return self._views.table(holder)
        known = self.plain
        items = known.value.items() if known and isinstance(known.value, dict) else ()
        return {str(k): _Expression(self._views, self._site, as_constant(v)) for k, v in items}

    def steps(self) -> Sequence[Expression]:
        steps = [self]
        while len(steps) < _MAX_STEPS and (following := steps[-1]._next_step()):
            steps.append(following)
        return steps

    def _next_step(self) -> "_Expression | None":
        if not (self.written and isinstance(target := self._target, Entity)):
            return None
        held = self._views.held_by(target)
        if isinstance(self.value, Reference):
            return held
        if isinstance(held.value, Function):
            return self._returned_by(Site(target.module), held.value)
        if not isinstance(held.value, Call):
            return None
        callee, fixed = held.written, held.arguments
        if fixed and partial_binding(held.origin):
            callee, fixed = fixed[0].written, fixed[1:]
        keywords = {**held.keywords, **self.keywords}
        return self._call(target.site, callee, [*fixed, *self.arguments], keywords)

    def _returned_by(self, site: Site, helper: Function) -> "_Expression | None":
        """The call that a helper only returns, with this call's arguments put into it."""
        inner, signature = helper.specifier, helper.signature
        if not (inner and signature) or "**" in self.keywords:
            return None
        if not all(isinstance(each, Reference | Constant) for each in inner.arguments):
            return None  # Such as `*args`, which may hold a default.
        parameters = {each.name: each for each in signature.parameters}
        places = (each.name for each in signature.parameters if each.takes_position)
        given = {**dict(zip(places, self.arguments, strict=False)), **self.keywords}

        def passed(value: Value) -> Expression:
            parameter = parameters.get(value.name) if isinstance(value, Reference) else None
            if parameter and parameter.name in given:
                return given[parameter.name]
            if parameter and parameter.default:
                known = _value_of(parameter.default)
                value = Reference(parameter.default)
                if isinstance(known, Plain):
                    value = as_constant(known.value)
            return _Expression(self._views, site, value)

        keywords = {key: passed(value) for key, value in inner.keywords.items()}
        if "**" in keywords and keywords["**"].written in parameters:
            del keywords["**"]
            keywords |= {key: each for key, each in given.items() if key not in parameters}
        return self._call(site, inner.callee, list(map(passed, inner.arguments)), keywords)

    def _call(
        self, site: Site, callee: str, arguments: Sequence[Expression], keywords: Options
    ) -> "_Expression":
        call = _Expression(self._views, site, Call(callee))
        call.arguments, call.keywords = arguments, keywords
        return call


class _Attribute:
    def __init__(self, views: Views, entity: Entity, assigned: Entity) -> None:
        self._views, self._entity = views, entity
        self.name, self.origin, self.location = entity.name, entity.origin, entity.location
        self.qualifier = entity.definition.qualifier
        self.value = None if isinstance(assigned.value, Declared) else views.held_by(assigned)

    @property
    def annotation(self) -> Type | None:
        entity = self._entity
        return self._views.values.annotation(entity.module, entity.definition.annotation)

    @property
    def metadata(self) -> Sequence[Expression]:
        found = []
        holder, written, seen = self._entity, self._entity.definition.annotation, set()
        while holder not in seen:
            seen.add(holder)
            if specifier := holder.definition.specifier:
                found.append(_Expression(self._views, holder.site, specifier))
            name = written.origin if isinstance(written, Named) else ""
            alias = self._views.names.find_quietly(Site(holder.module), name)
            if isinstance(alias, Entity) and isinstance(alias.value, TypeExpression):
                holder, written = alias, alias.value.type
        return found


class _Class:
    def __init__(self, views: Views, cls: Entity) -> None:
        self._views, self._cls, self._hierarchy = views, cls, views.names.hierarchy
        self.origin, self.location = cls.origin, cls.location
        self.project, self.summary = views.project, cls.body
        self.decorators = [views.expression(cls.site, each) for each in cls.body.decorators[::-1]]
        self.keywords = {k: views.expression(cls.site, v) for k, v in cls.body.keywords.items()}

    @property
    def bases(self) -> Sequence[ClassView | str]:
        bases = self._hierarchy.bases(self._cls)
        return [self._views.of(each) if isinstance(each, Entity) else each.name for each in bases]

    @cached_property
    def lineage(self) -> "Sequence[_Class]":
        return list(map(self._views.of, self._hierarchy.own_classes(self._cls)))

    @cached_property
    def foreign(self) -> Sequence[str]:
        return foreign_ancestors(self._hierarchy, self._cls)

    @cached_property
    def attributes(self) -> Mapping[str, Attribute]:
        found = {}
        for name, definitions in self.summary.names.items():
            running = [each for each in definitions if each.standing is not Standing.TYPING]
            if last := leading(running):
                annotated = leading([each for each in running if each.qualifier]) or last
                # In `size: int` and then `size = 1`, the second statement gives the value.
                is_apart = isinstance(annotated.value, Declared)
                is_value = not isinstance(last.value, Function | Deleted)
                assigned = last if is_apart and is_value else annotated
                entities = (self._entity(name, annotated), self._entity(name, assigned))
                found[name] = _Attribute(self._views, *entities)
        return found

    def values(self, name: str) -> Sequence[Expression]:
        definitions = self.summary.names.get(name, ())
        return [self._views.held_by(self._entity(name, each)) for each in definitions]

    @cached_property
    def calls(self) -> Sequence[Expression]:
        return [
            self._views.expression(self._cls.site, call)
            for definitions in self.summary.names.values()
            for definition in definitions
            for call in (definition.value, *getattr(definition.value, "decorators", ()))
            if isinstance(call, Call)
        ]

    @cached_property
    def record(self) -> Record | None:
        for library in _libraries(self._possible_makers()):
            # The most distant are read first, so that a long chain of classes is no deep recursion.
            for ancestor in reversed(self.lineage[1:]):
                _ = ancestor.record
            if record := library.record(self):
                return record
        return None

    def _possible_makers(self) -> Iterator[str]:
        """The whole names that may tell what makes the class, the most telling first."""
        for decorator in self.decorators:
            for step in reversed(decorator.steps()):
                yield from (each.origin for each in (step, *step.marks))
        yield from self.foreign
        lineage = self.lineage
        if not all(is_stdlib(base) or described_base(base) for base in self.foreign):
            # Under a base that nobody knows, what the bodies call may show whose class it is.
            yield from (call.origin for cls in lineage for call in cls.calls)
        for ancestor in lineage[1:]:
            yield from (each.origin for each in ancestor.decorators)
            if metaclass := ancestor.keywords.get("metaclass"):
                yield from (each.origin for each in metaclass.marks)

    def _entity(self, name: str, definition: Definition) -> Entity:
        return self._cls.module.entity(name, definition, self._cls)


def _libraries(origins: Iterable[str]) -> Iterator[Library]:
    """Each once. Later names are not looked up until they are needed."""
    asked = set()
    for origin in origins:
        for library in libraries_of(origin):
            if library not in asked:
                asked.add(library)
                yield library
