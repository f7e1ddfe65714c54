"""Whether every value of one type is a value of another, as a type checker decides it.

None means that it cannot be told.
"""

from collections.abc import Iterable
from functools import cache, cached_property
from itertools import product
from math import prod

from msgspec.structs import replace

from semverguard.compare.class_index import ClassIndex
from semverguard.model.api import Form, Scope
from semverguard.model.dunders import OF_EVERY_OBJECT
from semverguard.model.spelling import Plain, value_of
from semverguard.model.stdlib import is_stdlib
from semverguard.model.types import (
    ANY,
    ELLIPSIS,
    NEVER,
    NONE,
    Listed,
    LiteralOf,
    Named,
    Type,
    Union,
    Variable,
    rebuilt,
    union,
)

Answer = bool | None
# What a type checker takes for each type, besides its subclasses.
_PROMOTED = {"float": ("int",), "complex": ("int", "float")}
_SOMETIMES_PROMOTED = {"bytes": ("bytearray", "memoryview")}
_STRUCTURAL = (Form.PROTOCOL, Form.TYPED_DICT)
_MAX_ALTERNATIVES = 64
_MAX_DEPTH = 30  # Of generic bases, and of types within types.


def all_of(answers: Iterable[Answer]) -> Answer:
    result: Answer = True
    for answer in answers:
        if answer is False:
            return False
        result = result and answer
    return result


def any_of(answers: Iterable[Answer]) -> Answer:
    result: Answer = False
    for answer in answers:
        if answer:
            return True
        result = None if answer is None else result
    return result


def alternatives(annotation: Type) -> tuple[Type, ...]:
    """The members of the same type, spelled as a union: `type[A | B]` is `type[A] | type[B]`."""
    if isinstance(annotation, Union):
        return tuple(part for member in annotation.members for part in alternatives(member))
    if _is(annotation, "bool"):
        return LiteralOf("False"), LiteralOf("True")
    if isinstance(annotation, Named) and annotation.name in ("type", "tuple"):
        is_fixed = ELLIPSIS not in annotation.arguments
        choices = [alternatives(each) for each in annotation.arguments]
        if is_fixed and prod(map(len, choices)) <= _MAX_ALTERNATIVES:
            return tuple(replace(annotation, arguments=each) for each in product(*choices))
    return (annotation,)


class Subtyping:
    def __init__(self, classes: ClassIndex) -> None:
        self._classes = classes
        # Each overload of a function is held against all of the other side's, and types recur.
        self.fits = cache(self._fits)
        self.scope_of = cache(self._scope_of)

    def _fits(self, given: Type, wanted: Type, depth: int = 0) -> Answer:
        if given == wanted or given in (ANY, NEVER) or wanted == ANY or _is(wanted, "object"):
            return True
        if depth > _MAX_DEPTH:
            return None
        if isinstance(given, Union):
            return all_of(self.fits(member, wanted, depth) for member in given.members)
        if isinstance(wanted, Union):
            answer = any_of(self.fits(given, member, depth) for member in wanted.members)
            if not answer and len(parts := alternatives(given)) > 1:
                return all_of(self.fits(part, wanted, depth + 1) for part in parts)
            # All the values of an enum may be listed.
            has_literals = any(isinstance(each, LiteralOf) for each in wanted.members)
            scope = self.scope_of(given) if has_literals else None
            return answer or (None if scope and scope.form is Form.ENUM else answer)
        if isinstance(given, LiteralOf):
            value = value_of(given.text)
            if isinstance(wanted, LiteralOf):
                return False if isinstance(value, Plain) else None
            name = type(value.value).__name__ if isinstance(value, Plain) else None
            return self.fits(Named(name, name), wanted, depth) if name else None
        if not isinstance(given, Named) or isinstance(wanted, Variable | Listed):
            return None
        if isinstance(wanted, LiteralOf):
            return (
                False if given == NONE or self.scope_of(given) or _is(given, "Callable") else None
            )
        return self._named_fits(given, wanted, depth + 1)

    def _scope_of(self, annotation: Type) -> Scope | None:
        """A class of the project is taken as it is now, even if it has moved."""
        if not isinstance(annotation, Named) or annotation == NONE:
            return None
        classes, origin = self._classes, annotation.origin
        own = classes.new.definitions.get(origin)
        if own is None and (not origin or classes.is_own(origin)):
            own = self._by_name.get(annotation.name)
        # A golden's types have lost their modules.
        meanings = [origin] if origin else [annotation.name, f"typing.{annotation.name}"]
        standard = (classes.standard(name.removeprefix("builtins.")) for name in meanings)
        return own or next(filter(None, standard), None)

    @cached_property
    def _by_name(self) -> dict[str, Scope | None]:
        found: dict[str, Scope | None] = {}
        for origin, scope in self._classes.new.definitions.items():
            name = (scope.origin or origin).rpartition(".")[2]
            found[name] = scope if found.get(name, scope) is scope else None
        return found

    def _named_fits(self, given: Named, wanted: Named, depth: int) -> Answer:
        source, target = self.scope_of(given), self.scope_of(wanted)
        is_bare = given == NONE or _is(given, "Callable")  # It has no class to look up.
        if _is(wanted, "Callable"):
            if _is(given, "Callable"):
                return self._callable_fits(given, wanted, depth)
            return (
                False if given == NONE or (source and self._lacks(source, ["__call__"])) else None
            )
        if _is(given, "LiteralString") and not _is(wanted, "LiteralString"):
            return self.fits(Named("str", "str"), wanted, depth)
        if target and target.origin == "typing.Hashable":
            return True if is_bare or (source and source.hashable) else None
        if wanted == NONE:
            return False if source or is_bare else None
        if target is None or not (source or is_bare):
            return None
        demanded = target.members.keys() - OF_EVERY_OBJECT - {"__class_getitem__"}
        if source is None:
            return (
                None
                if target.form is Form.PROTOCOL and demanded <= {"__call__", "__bool__"}
                else False
            )
        lineage = self._lineage(source)
        if target.origin in lineage:
            return self._arguments_fit(self._seen_as(given, target, depth), wanted, target, depth)
        if lineage.intersection(_PROMOTED.get(target.origin or "", ())):
            return True
        if lineage.intersection(_SOMETIMES_PROMOTED.get(target.origin or "", ())):
            return None
        if source.form is Form.TYPED_DICT:
            return (
                None
                if target.form in _STRUCTURAL or (target.origin or "").startswith("typing.")
                else False
            )
        if target.form is Form.PROTOCOL:
            return False if self._lacks(source, demanded) else None
        is_literal_dict = target.form is Form.TYPED_DICT and "dict" in lineage
        return False if self._is_known(source) and not is_literal_dict else None

    def _lineage(self, scope: Scope) -> set[str | None]:
        standard = (base for _, base in self._classes.foreign_bases(scope))
        return {name for each in (scope, *standard) for name in (each.origin, *each.bases)}

    def _is_known(self, scope: Scope) -> bool:
        unread = [
            name
            for name in scope.bases
            if is_stdlib(name)
            and not self._classes.standard(name)
            and not name.startswith(("typing.", "abc."))
        ]
        return scope.bases_complete and not (self._classes.unread_bases(scope) or unread)

    def _lacks(self, scope: Scope, names: Iterable[str]) -> bool:
        holders = [scope, *(base for _, base in self._classes.foreign_bases(scope))]
        is_closed = self._is_known(scope) and not scope.open_because
        return is_closed and any(
            all(name not in each.members for each in holders)
            for name in names
            if name[:1] != "_" or name.endswith("__")
        )

    def _seen_as(self, given: Named, target: Scope, depth: int) -> Named | None:
        """`list[int]` as the `Iterable[int]` that it is. None where its arguments are not known."""
        scope = self.scope_of(given)
        if scope is None or depth > _MAX_DEPTH:
            return None
        if scope.origin == target.origin:
            return given
        arguments = given.arguments
        if scope.origin == "tuple" and arguments:
            arguments = (union(each for each in arguments if each != ELLIPSIS),)
        names = (Variable(parameter.name) for parameter in scope.type_parameters or ())
        meanings: dict[Type, Type] = dict(zip(names, arguments, strict=False))
        generic = [
            rebuilt(
                base, lambda part: meanings.get(part, ANY) if isinstance(part, Variable) else part
            )
            for base in scope.supertypes
        ]
        for base in (*generic, *(Named(name.rpartition(".")[2], name) for name in scope.bases[:1])):
            above = self.scope_of(base)
            if isinstance(base, Named) and above and target.origin in self._lineage(above):
                return self._seen_as(base, target, depth + 1)
        return None

    def _arguments_fit(
        self, given: Named | None, wanted: Named, target: Scope, depth: int
    ) -> Answer:
        if not wanted.arguments or (given and not given.arguments):
            return True
        if given is None:
            return None
        have, want = given.arguments, wanted.arguments
        if target.origin == "type":
            return self.fits(have[0], want[0], depth)
        if target.origin == "tuple":
            if want[-1] == ELLIPSIS:
                return all_of(self.fits(each, want[0], depth) for each in have if each != ELLIPSIS)
            if any(_is(each, "Unpack") for each in (*have, *want)):
                return None
            is_alike = have[-1] != ELLIPSIS and len(have) == len(want)
            return is_alike and all_of(
                self.fits(*pair, depth) for pair in zip(have, want, strict=True)
            )
        answers = []
        for parameter, one, other in zip(target.type_parameters or (), have, want, strict=False):
            out, back = self.fits(one, other, depth), self.fits(other, one, depth)
            both = out if out == back else None
            answers.append(
                {"out": out, "in": back, "fixed": all_of((out, back))}.get(parameter.variance, both)
            )
        return all_of(answers) if answers else None

    def _callable_fits(self, given: Named, wanted: Named, depth: int) -> Answer:
        if len(given.arguments) != 2 or len(wanted.arguments) != 2:
            return True if not (given.arguments and wanted.arguments) else None
        (takes, gives), (passed, needed) = given.arguments, wanted.arguments
        answers = [self.fits(gives, needed, depth)]
        if isinstance(takes, Listed) and isinstance(passed, Listed):
            answers.append(len(takes.members) == len(passed.members))
            answers += (
                self.fits(*pair, depth) for pair in zip(passed.members, takes.members, strict=False)
            )
        elif ELLIPSIS not in (takes, passed) and takes != passed:
            answers.append(None)
        return all_of(answers)


def _is(annotation: Type, name: str) -> bool:
    return isinstance(annotation, Named) and annotation.name == name
