"""What the bodies of two functions show plainly."""

from msgspec.structs import replace

from semverguard.compare.calls import shortest_call
from semverguard.compare.pair import ApiPair
from semverguard.model.api import Form, Member, Signature
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.stdlib import is_stdlib
from semverguard.model.types import NONE, Named, Type, union_members
from semverguard.model.uses import Override, Read

# Built-in types, by the group whose members can stand in for each other.
_FAMILIES = {"bool": "number", "int": "number", "float": "number", "list": "row", "tuple": "row"}
_FAMILIES |= {"set": "set", "frozenset": "set", "bytes": "bytes", "str": "str", "dict": "dict"}
_LOOKS_BUILT_IN = {"__getitem__", "__iter__", "__len__", "__getattr__", "__int__", "__bool__"}
_LOOKS_BUILT_IN |= {"__await__"}  # What awaiting it gives may be the old result.


def disabled_facts(old: Member, new: Member) -> list[Fact]:
    if (
        not (old.body and new.body and new.body.always_raises)
        or old.body.always_raises is not False
    ):
        return []
    witness = shortest_call(old.signature) if old.signature else Read()
    return [
        Fact(Rule.MEMBER_DISABLED, Phrase.DISABLED(), breaks=witness, deprecation=old.deprecation)
    ]


def body_facts(old: Member, new: Member, pair: ApiPair) -> list[Fact]:
    before, after = old.body, new.body
    if not (before and after and old.signature and new.signature):
        return []
    facts = []
    if before.is_hook and after.is_hook:
        facts += _hook_facts(old.signature, new.signature, after.passed)
    call = replace(shortest_call(old.signature), style=old.style)
    was, now = old.signature.returns, new.signature.returns
    if before.tuple_length and after.tuple_length and before.tuple_length != after.tuple_length:
        said = Phrase.TUPLE_RESIZED(old=before.tuple_length, new=after.tuple_length)
        facts.append(
            Fact(Rule.RESULT_CHANGED, said, breaks=replace(call, unpacked=before.tuple_length))
        )
    elif (
        was
        and now
        and before.returned
        and after.returned not in (None, before.returned)
        and _are_disjoint(was, now, pair)
    ):
        said = Phrase.RETYPED(what=Phrase.THE_RESULT(), old=str(was), new=str(now))
        cls = next(each for each in union_members(was) if each != NONE)
        assert isinstance(cls, Named)
        name = cls.name if cls.name in _FAMILIES else cls.origin
        facts.append(Fact(Rule.RESULT_CHANGED, said, breaks=replace(call, as_type=name)))
    return facts


def _hook_facts(old: Signature, new: Signature, passed: tuple[str, ...]) -> list[Fact]:
    if any(parameter.is_variadic for parameter in old.parameters):
        return []
    taken = {parameter.name for parameter in old.parameters}
    bare = (replace(p, annotation=None, default=p.default and "...") for p in old.parameters)
    witness = Override(Signature(tuple(bare)))
    return [
        Fact(Rule.HOOK_CHANGED, Phrase.HOOK_CHANGED(name=later.name), later.name, breaks=witness)
        for later in new.parameters[len(old.parameters) :]
        if later.default and later.name in passed and later.name not in taken
    ]


def _are_disjoint(old: Type, new: Type, pair: ApiPair) -> bool:
    """Two classes of the project may well stand in for each other, so they are one family."""

    def family(annotation: Type) -> str | None:
        if not isinstance(annotation, Named):
            return None
        if annotation.name in _FAMILIES:
            return _FAMILIES[annotation.name]
        scope = pair.new.definitions.get(annotation.origin) or pair.old.definitions.get(
            annotation.origin
        )
        if scope is None or scope.form is not Form.CLASS or _LOOKS_BUILT_IN & scope.members.keys():
            return None
        is_built_on_standard = any(
            is_stdlib(base) and base not in ("abc.ABC", "typing.Generic") for base in scope.bases
        )
        return None if is_built_on_standard or not scope.bases_complete else "own"

    before, after = (
        {family(each) for each in union_members(side) if each != NONE} for side in (old, new)
    )
    return bool(before and after) and None not in before | after and before.isdisjoint(after)
