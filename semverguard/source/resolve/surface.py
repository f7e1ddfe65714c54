"""The public API of one tree: every module and class, under each of its public names."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress

from msgspec.structs import replace

from semverguard.errors import SemverguardError
from semverguard.model.api import (
    CONSTRUCTOR,
    MAX_CLASS_NESTING,
    Form,
    Kind,
    Location,
    Member,
    Role,
    Scope,
)
from semverguard.model.stdlib import is_stdlib
from semverguard.source.cache import ECLIPSED, HIDDEN, SCRIPT
from semverguard.source.libraries.protocol import Project
from semverguard.source.resolve.added_members import AddedMembers
from semverguard.source.resolve.build_facts import BuildFacts
from semverguard.source.resolve.classes import Classes
from semverguard.source.resolve.exports import (
    VERSION,
    Exports,
    holds_tests,
    is_api,
    is_named_like_a_test,
    registered_in,
)
from semverguard.source.resolve.forms import form_of
from semverguard.source.resolve.import_graph import ImportGraph
from semverguard.source.resolve.members import Members
from semverguard.source.resolve.name_filter import name_filter
from semverguard.source.resolve.names import Names, leading
from semverguard.source.resolve.targets import Entity, Module, Target
from semverguard.source.resolve.values import Values
from semverguard.source.resolve.views import Views
from semverguard.source.summarise.summary import Class, Standing, Summary


class SurfaceBuilder:
    def __init__(
        self,
        modules: Mapping[str, Module],
        public: Collection[str] | None,
        build_facts: BuildFacts | None = None,
        shipped: Collection[str] = (),
        is_partial: bool = False,
    ) -> None:
        """`public`: the modules that their names alone do not rule out. None in another project.

        `shipped`: those that may say something of the others. A partial reading does not search
        them for what they add to classes.
        """
        self._names = names = Names(modules, is_foreign=public is None)
        self._build_facts = build_facts = build_facts or BuildFacts()
        self._values = values = Values(
            names, lambda cls: form_of(names.hierarchy, cls) is Form.ENUM
        )
        views = Views(names, values, Project(build_facts.requirements, self._summaries))
        self._members = Members(views)
        self._shipped = shipped
        additions = AddedMembers(views, self._members, () if is_partial else shipped)
        self._classes = Classes(views, self._members, additions)
        self._exports = Exports(names)
        self._public = {name: modules[name] for name in public or () if not _is_test(modules[name])}
        scripts = set(build_facts.script_modules).intersection(shipped)
        self._private_scripts = sorted(scripts - self._public.keys())
        self._children: dict[str, dict[str, Module]] = defaultdict(dict)
        if public:
            for name, module in modules.items():
                parent, _, last = name.rpartition(".")
                if name in self._public or (parent not in self._public and last[0] != "_"):
                    self._children[parent][last] = module
        self._module_scopes: dict[Module, Scope] = {}
        self._nested: dict[Scope, list[tuple[str, str]]] = {}
        self._surface: dict[str, Scope] = {}
        self._imports: ImportGraph | None = None

    def build(self, scopes: Collection[str] | None = None) -> dict[str, Scope]:
        """Every public module, or only those that hold `scopes`.

        A class that has no public name, but is handed out, stands under `HIDDEN` and its origin.
        A module whose name leads to a class stands under `ECLIPSED` and that name. Under `SCRIPT`
        stands how the private module of a script loads.
        """
        if scopes is None:
            self._imports = self.import_graph()
        wanted = self._public if scopes is None else {m for s in scopes for m in self._holding(s)}
        for name, module in self._public.items():
            if name in wanted:
                self._add_module(name, module, follow_aliases=True)
        if scopes is None or not self._surface.keys() >= set(scopes):
            self._add_handed_out()
        if self._imports:
            for name in self._private_scripts:
                loading = self._imports.of(self._names.modules[name])
                self._surface[SCRIPT + name] = Scope(Form.MODULE, {}, origin=name, loading=loading)
        return dict(sorted(self._surface.items()))

    def import_graph(self) -> ImportGraph:
        return ImportGraph(self._names, [*self._public, *self._private_scripts], self._build_facts)

    def bound_names(self, module: str) -> Iterable[str]:
        return dict.fromkeys(self._exports.bound_names(self._names.modules[module]))

    def bound(self, module_name: str, name: str) -> Member | None:
        """A name that can be imported from a module, whether or not it is public."""
        names, module = self._names, self._names.modules[module_name]
        is_bound = names.bound(module, name) is not None or names.served(module, name)
        target = names.attribute(module, name) if is_bound else names.attached(module, name)
        return self._member(module, name, target) if target else None

    def class_of(self, member: Member) -> Scope | None:
        """What a member that `bound` gave holds."""
        cls = self._members.classes.get(member.origin or "")
        return self._classes.scope(cls) if cls else None

    def class_named(self, dotted: str) -> Scope | None:
        """Another project's module or class. Only what is marked as abstract counts as that."""
        top, *rest = dotted.split(".")
        target: Target | None = self._names.modules.get(top)
        for name in rest:
            target = target and self._names.attribute(target, name)
        if isinstance(target, Entity) and isinstance(target.value, Class):
            scope = self._classes.scope(target)
            if self._names.hierarchy.metaclasses(target) and not is_stdlib(target.origin):
                scope = replace(scope, sets_attributes=True)
            members = self._classes.inherited(target)
            if self._names.class_attribute(target, CONSTRUCTOR):
                signature = getattr(scope.members.get(CONSTRUCTOR), "signature", None)
                members[CONSTRUCTOR] = Member(Kind.FUNCTION, signature=signature)
            return replace(scope, members=members)
        if isinstance(target, Module):
            bound = dict.fromkeys(self._exports.bound_names(target), Member(Kind.UNKNOWN))
            return Scope(Form.MODULE, bound, open_because=self._names.open_because(target))
        return None

    def _summaries(self) -> Iterator[Summary]:
        for name in self._shipped:
            with suppress(SemverguardError):
                yield self._names.modules[name].summary

    def _holding(self, name: str) -> list[str]:
        """The module, and its package if that has another object under the module's name."""
        while name and name not in self._public:
            name = name.rpartition(".")[0]
        parent, _, last = name.rpartition(".")
        is_bound = parent in self._public and self._names.bound(self._public[parent], last)
        return [name, parent] if isinstance(is_bound, Entity) else [name]

    def _add_module(self, path: str, module: Module, follow_aliases: bool) -> None:
        scope = self._module_scope(module)
        if self._surface.setdefault(path, scope) is not scope:
            # A stub with a file for each class is no sign that `import` finds such modules.
            if path == module.name and not module.is_stub:
                self._add_module(ECLIPSED + path, module, follow_aliases=False)
            return
        for name, member in scope.members.items():
            if member.kind is Kind.CLASS and member.origin:
                self._add_class(f"{path}.{name}", member.origin, ())
            elif member.kind is Kind.MODULE and member.origin not in self._public:
                # A private module under a public name is checked there, having no other.
                is_alias = member.role is Role.MODULE_ALIAS
                if follow_aliases or not is_alias:
                    target = self._names.modules[member.origin or ""]
                    self._add_module(f"{path}.{name}", target, follow_aliases and not is_alias)

    def _add_class(self, path: str, origin: str, enclosing: tuple[str, ...]) -> None:
        scope = self._surface[path] = self._classes.scope(self._members.classes[origin])
        if scope not in self._nested:
            self._nested[scope] = [
                (name, member.origin)
                for name, member in scope.members.items()
                if member.kind is Kind.CLASS and member.origin
            ]
        if len(enclosing) >= MAX_CLASS_NESTING:
            return
        # Only a class's own nested classes go deeper: aliases could lead round for ever.
        for name, inner in self._nested[scope]:
            if not enclosing or inner == f"{origin}.{name}":
                self._add_class(f"{path}.{name}", inner, (*enclosing, origin))

    def _add_handed_out(self) -> None:
        pending = list(dict.fromkeys(self._surface.values()))
        known = {scope.origin for scope in pending if scope.form is not Form.MODULE}
        for scope in pending:  # The list is its own queue.
            for origin in (member.gives for member in scope.members.values()):
                if origin and origin not in known:
                    known.add(origin)
                    with suppress(SemverguardError):  # Outside the API, a broken file is harmless.
                        handed_out = self._classes.scope(self._values.classes[origin])
                        self._surface[HIDDEN + origin] = handed_out
                        pending.append(handed_out)

    def _module_scope(self, module: Module) -> Scope:
        if module in self._module_scopes:
            return self._module_scopes[module]
        listed = self._names.stars.listed(module)
        members = {}
        for name in dict.fromkeys(
            [*self._exports.public_names(module), *self._children[module.name]]
        ):
            target = self._names.attribute(module, name)
            if target and (is_api(target) or (listed and name in listed.names)):
                members[name] = self._member(module, name, target)
        for name in self._exports.also_public(module):
            target = self._names.attribute(module, name) or self._names.attached(module, name)
            if name not in members and target and is_api(target):
                member = self._member(module, name, target)
                if name == VERSION:  # Only that it is there is promised.
                    member = Member(
                        Kind.ATTRIBUTE, deprecation=member.deprecation, location=member.location
                    )
                members[name] = member
        scope = self._module_scopes[module] = Scope(
            Form.MODULE,
            members,
            Location(module.path) if module.path else None,
            open_because=self._names.open_because(module),
            has_all=bool(listed and listed.complete),
            loading=self._imports.of(module) if self._imports else None,
            origin=module.name,
            name_filter=name_filter(self._names, [module]),
        )
        return scope

    def _member(self, module: Module, name: str, target: Target) -> Member:
        definition = leading(module.summary.names.get(name, ()))
        where = Location(module.path, definition.line if definition else 1) if module.path else None
        member = self._members.of(target, False, where)
        served = self._names.served(module, name)
        if isinstance(target, Module):
            has_file = f"{module.name}.{name}" in self._names.modules
            is_real = has_file or name in registered_in(module, self._names)
            role = Role.ORDINARY if is_real else Role.MODULE_ALIAS
            warns = served.deprecation if served and not has_file else None
            message = target.summary.deprecation if warns is None else warns
            return replace(member, role=role, deprecation=message)
        if served and self._names.bound(module, name) is None:
            message = member.deprecation if served.deprecation is None else served.deprecation
            listed = self._names.stars.listed(module)
            role = Role.ORDINARY if listed and name in listed.names else Role.SERVED
            return replace(member, role=role, deprecation=message)
        if not definition and (lister := self._names.stars.presumed_in(module, name)):
            return replace(member, presumed_in=lister)
        is_conditional = definition and definition.standing is Standing.FALLBACK
        return replace(member, role=Role.CONDITIONAL) if is_conditional else member


def _is_test(module: Module) -> bool:
    """`test_utils` may be tools for users; `test_parser`, with tests in it, is not."""
    try:
        return is_named_like_a_test(module.name) and holds_tests(module)
    except SemverguardError:
        return True
