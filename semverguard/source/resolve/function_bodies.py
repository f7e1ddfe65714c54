"""What a function's body shows, with the functions that it calls looked up."""

from collections.abc import Callable
from functools import cache

from msgspec.structs import replace

from semverguard.errors import SemverguardError
from semverguard.model.api import (
    CONSTRUCTOR,
    BodyFacts,
    Form,
    Member,
    Parameter,
    ParameterKind,
    Raised,
    Relay,
    Result,
    Signature,
    is_private,
)
from semverguard.model.stdlib import is_stdlib
from semverguard.model.types import ELLIPSIS, NEVER, Named, Type, head
from semverguard.source import conventions
from semverguard.source.resolve.forms import form_of, is_required_key
from semverguard.source.resolve.names import Names
from semverguard.source.resolve.targets import (
    Bound,
    Entity,
    External,
    Module,
    Site,
    Target,
    bare_name,
)
from semverguard.source.resolve.values import Values
from semverguard.source.summarise.function_bodies import is_hook
from semverguard.source.summarise.summary import SUPER, Class, Function, Notice, Standing

_MAX_CALLS = 4  # Of helpers that call helpers.
_PLAIN = BodyFacts(always_raises=False)
_DEPRECATIONS = ("DeprecationWarning", "PendingDeprecationWarning", "FutureWarning")
_ON_INSTANCE = ("self.", "cls.", SUPER)


class FunctionBodies:
    def __init__(
        self, names: Names, values: Values, member_of: Callable[[Entity, bool], Member]
    ) -> None:
        self._names, self._values, self._member_of = names, values, member_of
        self._classes_of = cache(self._exception_classes)

    def of(
        self, entity: Entity, function: Function, signature: Signature | None
    ) -> BodyFacts | None:
        if signature is None:
            return None
        forwarded = self._unpacked(signature) or (
            self._relayed(entity, function.relay) if function.relay else function.only_keys
        )
        if entity.module.is_stub:
            return BodyFacts(forwarded=forwarded) if forwarded else None
        hook = entity.owner is not None and is_hook(function)
        is_exempt = hook or signature.returns == NEVER or _is_placeholder(entity, function)
        raises = None if is_exempt else self._raises(entity, function, _MAX_CALLS)
        count, keywords = function.passed or (0, ())
        places = [p.name for p in signature.parameters[1 : count + 1]]
        length = None if _is_any_length(signature.returns) else function.tuple_length
        body = BodyFacts(
            raises,
            hook,
            (*places, *keywords),
            length,
            function.returned,
            forwarded,
            passed_by_position=len(places),
            result=self._result(entity, function),
            raised=self._raised(entity.module, function) if function.raised else (),
            reads=function.reads,
            renamed=function.renamed,
            relay=function.relay and self._placed(entity, function.relay),
        )
        return _PLAIN if body == _PLAIN else body

    def with_notices(self, entity: Entity, function: Function, member: Member) -> Member:
        """With what is deprecated by a warning class or a helper of the project's own."""
        parameters = dict(member.deprecated_parameters)
        for notice in function.notices:
            if (message := self._deprecation(entity, notice)) is None:
                continue
            if notice.parameter:
                parameters.setdefault(notice.parameter, message)
            else:
                member = replace(member, deprecation=message)
        return replace(member, deprecated_parameters=tuple(sorted(parameters.items())))

    def _deprecation(self, entity: Entity, notice: Notice) -> str | None:
        for name in notice.arguments:
            if any(each in _DEPRECATIONS for each in self._classes_of(entity.module, name)):
                return notice.message
        helper = self._names.callee_in(entity, notice.callee)
        if not (isinstance(helper, Entity) and isinstance(helper.value, Function)):
            return None
        # A public function that warns is deprecated itself, and is no helper.
        names = (*helper.module.name.split("."), helper.name)
        return helper.value.deprecation if any(map(is_private, names)) else None

    def _result(self, entity: Entity, function: Function) -> Result | None:
        name = function.result_of
        if name and function.signature and "ContextManager" in head(function.signature.returns):
            callee = self._names.callee_in(entity, name)
            callee = callee.method if isinstance(callee, Bound) else callee
            if isinstance(callee, Entity) and isinstance(callee.value, Function):
                decorators = (bare_name(each.callee) for each in callee.value.decorators)
                if any(each in conventions.CALL_STYLES for each in decorators):
                    return Result.MANAGER
        return function.result

    def _raised(self, module: Module, function: Function) -> tuple[Raised, ...]:
        return tuple(Raised(key, self._classes_of(module, name)) for key, name in function.raised)

    def _exception_classes(self, module: Module, name: str) -> tuple[str, ...]:
        """Empty for a name that is no class, such as a variable's or a helper's."""
        cls = self._names.find_quietly(Site(module), name)
        if isinstance(cls, External):
            return (cls.name,)
        if not (isinstance(cls, Entity) and isinstance(cls.value, Class)):
            return ()
        try:
            order = self._names.hierarchy.order(cls)
        except SemverguardError:  # A base is in a broken file, which holds no API.
            return ()
        return tuple(each.origin if isinstance(each, Entity) else each.name for each in order)

    def _raises(self, entity: Entity, function: Function, depth: int) -> bool | None:
        if function.raises is not None:
            return True if conventions.FAILURES.search(function.raises) else None
        name = function.opens_with
        callee = self._names.callee_in(entity, name) if name and depth else None
        if name and isinstance(callee, Entity) and isinstance(inner := callee.value, Function):
            is_plain = not inner.decorators and callee.definition.standing is Standing.LIVE
            if is_plain and self._raises(callee, inner, depth - 1):
                # A subclass may override a method.
                return None if name.startswith(_ON_INSTANCE) else True
        may_leave = conventions.NEVER_RETURNS.search(name or "")
        return False if function.may_return and not may_leave else None

    def _relayed(self, entity: Entity, relay: Relay) -> Signature | None:
        callee = self._names.callee_in(entity, relay.callee)
        is_bound = relay.callee.startswith(_ON_INSTANCE)
        if isinstance(callee, Entity) and isinstance(callee.value, Class):
            if any(each.body.decorators for each in self._names.hierarchy.own_classes(callee)):
                return None
            callee, is_bound = self._names.class_attribute(callee, CONSTRUCTOR), True
        member = self._member_of(callee, is_bound) if isinstance(callee, Entity) else None
        if not (member and member.signature) or member.wrappers or member.shims:
            return None
        if relay.callee.startswith(("self.", "cls.")) and member.body and member.body.is_hook:
            return None  # A subclass's method gets the call.
        forwarded = member.body.forwarded if member.body else None
        return relay.left_of(member.signature.spelled_out(forwarded))

    def _placed(self, entity: Entity, relay: Relay) -> Relay:
        """With the name of the standard class, if the call is of its constructor."""
        positions = relay.positions
        callee: Target | None
        if relay.callee == f"{SUPER}.{CONSTRUCTOR}" and entity.owner:
            order = self._names.hierarchy.order(entity.owner)[1:]
            callee = next(filter(_may_construct, order), None)
        elif relay.callee.endswith(f".{CONSTRUCTOR}"):
            callee = self._names.callee_in(entity, relay.callee.rpartition(".")[0])
            positions -= 1  # The instance is passed by hand.
        else:
            callee = self._names.callee_in(entity, relay.callee)
        if isinstance(callee, External) and is_stdlib(callee.name):
            return replace(relay, callee=callee.name, positions=max(positions, 0))
        return replace(relay, callee="")

    def _unpacked(self, signature: Signature) -> Signature | None:
        """The keys of the TypedDict in `**options: Unpack[Options]`."""
        note = signature.parameters[-1].annotation if signature.parameters else None
        if not (isinstance(note, Named) and head(note) == "Unpack" and note.arguments):
            return None
        cls = self._values.classes.get(getattr(note.arguments[0], "origin", ""))
        if cls is None or form_of(self._names.hierarchy, cls) is not Form.TYPED_DICT:
            return None
        keys = {}
        for ancestor in self._names.hierarchy.own_classes(cls)[::-1]:
            for name, definitions in ancestor.body.names.items():
                default = (
                    None if is_required_key(self._values, ancestor, definitions[-1]) else "..."
                )
                keys[name] = Parameter(name, ParameterKind.KEYWORD_ONLY, default)
        # One with no keys only has type checkers warn of keywords that are still taken.
        return Signature(tuple(keys.values())) if keys else None


def _may_construct(cls: Entity | External) -> bool:
    return isinstance(cls, External) or CONSTRUCTOR in cls.body.names or bool(cls.body.decorators)


def _is_placeholder(entity: Entity, function: Function) -> bool:
    """It only declares something, such as a plug-in's hook, or each instance replaces it."""
    if function.raises is None:
        return function.is_empty and bool(function.decorators)
    methods = entity.owner.body.assigned.values() if entity.owner else ()
    return not function.decorators and any(entity.name in assigned for assigned in methods)


def _is_any_length(returns: Type | None) -> bool:
    is_open_tuple = isinstance(returns, Named) and returns.arguments[1:] == (ELLIPSIS,)
    return is_open_tuple or head(returns) in ("Sequence", "Iterable", "Collection")
