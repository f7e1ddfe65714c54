"""One name that both sides have."""

from msgspec.structs import replace

from semverguard.compare.annotations import annotation_facts
from semverguard.compare.function_bodies import disabled_facts
from semverguard.compare.functions import became_class_facts, example_call, function_facts
from semverguard.compare.hooks import unless_passed
from semverguard.compare.pair import ApiPair
from semverguard.compare.results import property_facts
from semverguard.compare.signatures import HIDDEN, REVEALED, is_telling
from semverguard.compare.values import Verdict, compare_values, types_differ
from semverguard.model.api import Binding, Kind, Member, Role, Scope, is_private
from semverguard.model.doubts import MayBeWrapped
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.spelling import written_type
from semverguard.model.types import LiteralOf, Union
from semverguard.model.uses import Build, Import, Read, Subclass, Use, Way, Write


def member_facts(
    name: str, old: Member, new: Member, new_class: Scope | None, pair: ApiPair
) -> list[Fact]:
    """`new_class` is what the new member holds, where it is a class."""
    facts = _role_facts(old, new)
    if Role.ABSTRACT in (old.role, new.role) and is_private(name):
        return facts  # A private method is listed only because it is abstract.
    if disabled := disabled_facts(old, new):
        return disabled
    if new.is_final and not old.is_final and old.kind is new.kind:
        facts.append(Fact(Rule.MADE_FINAL, Phrase.MADE_FINAL()))
    if new.deprecation is not None and old.deprecation is None:
        facts.append(Fact(Rule.DEPRECATED, Phrase.DEPRECATED(), deprecation=new.deprecation))
    if old.kind is new.kind is Kind.FUNCTION:
        return facts + unless_passed(function_facts(name, old, new, pair), old, new)
    if old.kind is new.kind is Kind.PROTO_FIELD:
        return facts + _field_facts(old, new)
    if old.kind is Kind.FUNCTION and new.kind is Kind.CLASS:
        return facts + became_class_facts(name, old, new_class, pair)
    if {old.kind, new.kind} <= {Kind.ATTRIBUTE, Kind.UNKNOWN}:
        of_value = property_facts(old, new, pair) or _value_facts(name, old, new, pair)
        return facts + _access_facts(old, new) + of_value
    return facts + _kind_facts(old, new)


def abstract_fact(is_new: bool) -> Fact:
    said = Phrase.ABSTRACT_ADDED() if is_new else Phrase.MADE_ABSTRACT()
    return Fact(Rule.ABSTRACT_ADDED, said, breaks=Subclass())


def required_key_fact(member: Member) -> Fact:
    if member.kind is Kind.PROTO_FIELD:
        return Fact(Rule.PROTO_FIELD_CHANGED, Phrase.REQUIRED_FIELD(), breaks=Build())
    return Fact(Rule.RECORD_CHANGED, Phrase.REQUIRED_KEY(), breaks=Build())


def _role_facts(old: Member, new: Member) -> list[Fact]:
    if old.role is new.role or new.kind is Kind.PROTO_FIELD:
        return []
    if new.role is Role.CONDITIONAL and old.role is not Role.DECLARED:
        return [Fact(Rule.UNVERIFIABLE, Phrase.CONDITIONAL())]
    if new.role is Role.ABSTRACT:
        return [abstract_fact(is_new=False)]
    if (old.role, new.role) == (Role.OPTIONAL_KEY, Role.REQUIRED_KEY):
        return [required_key_fact(new)]
    if (old.role, new.role) == (Role.REQUIRED_KEY, Role.OPTIONAL_KEY):
        return [Fact(Rule.PARAMETER_MADE_OPTIONAL, Phrase.OPTIONAL_KEY())]
    if (old.kind, old.role, new.role) == (Kind.MODULE, Role.ORDINARY, Role.MODULE_ALIAS):
        said = Phrase.ONLY_ATTRIBUTE()
        return [Fact(Rule.KIND_CHANGED, said, breaks=Import("dotted"))]
    return []


def _kind_facts(old: Member, new: Member) -> list[Fact]:
    if old.kind is new.kind or Role.DECLARED in (old.role, new.role):
        return []
    if old.kind is Kind.UNKNOWN:
        return [REVEALED] if is_telling(new.signature) else []
    if new.kind is Kind.UNKNOWN and not _is_unusable_as(old.kind, new):
        if old.kind is Kind.FUNCTION:
            return [HIDDEN]
        return [Fact(Rule.UNVERIFIABLE, Phrase.KIND_UNSEEN(old=old.kind))]
    if old.kind is Kind.FUNCTION:
        witness: Use = example_call(old)
    elif old.kind is Kind.CLASS:
        witness = Read(Way.AS_CLASS)
    elif old.kind is Kind.MODULE:
        witness = Read(Way.AS_MODULE)
    else:
        witness = Read(Way.KEPT)
    said = Phrase.BECAME(old=_described(old), new=_described(new))
    fact = Fact(Rule.KIND_CHANGED, said, None, str(old.kind), str(new.kind), witness)
    for method, other in ((old, new), (new, old)):
        is_getter = method.signature and not method.signature.parameters
        if is_getter and method.wrappers and other.kind is Kind.ATTRIBUTE:
            return [replace(fact, doubts=(MayBeWrapped(method.wrappers[-1]),))]
    return [fact]


def _is_unusable_as(kind: Kind, new: Member) -> bool:
    """None cannot be called, and a union or a literal cannot be built or derived from."""
    if kind is Kind.CLASS and new.value and new.type is None:
        return isinstance(written_type(new.value), Union | LiteralOf)
    return kind is Kind.FUNCTION and new.value == "None"


def _access_facts(old: Member, new: Member) -> list[Fact]:
    if old.writable and new.writable is False and old.role is not Role.DECLARED:
        return [Fact(Rule.ATTRIBUTE_MADE_READONLY, Phrase.READ_ONLY(), breaks=Write())]
    if old.writable is False and new.writable and new.role is not Role.DECLARED:
        return [Fact(Rule.ATTRIBUTE_MADE_WRITABLE, Phrase.WRITABLE())]
    return []


def _value_facts(name: str, old: Member, new: Member, pair: ApiPair) -> list[Fact]:
    if name == "__version__":
        return []
    facts = annotation_facts(old.annotation, new.annotation, Phrase.THE_TYPE(), pair)
    if old.type and new.type and types_differ(old.type, new.type):
        said = Phrase.RETYPED(what=Phrase.THE_TYPE(), old=old.type, new=new.type)
        return [Fact(Rule.TYPE_CHANGED, said, None, old.type, new.type, Read(as_type=old.type))]
    if old.value is None or new.value is None:
        return facts
    verdict = compare_values(old.value, new.value)
    said = Phrase.VALUE_CHANGED(old=old.value, new=new.value)
    if verdict is Verdict.DIFFERENT and old.role is new.role is Role.ENUM_VALUE:
        witness = Build(old.value)
        facts.append(Fact(Rule.ENUM_VALUE_CHANGED, said, None, old.value, new.value, witness))
    elif verdict is not Verdict.SAME:
        facts.append(Fact(Rule.VALUE_CHANGED, said, None, old.value, new.value))
    return facts


def _field_facts(old: Member, new: Member) -> list[Fact]:
    before, after = (f"{member.type} = {member.value}" for member in (old, new))
    if before == after:
        return []
    said = Phrase.FIELD_CHANGED(old=before, new=after)
    return [Fact(Rule.PROTO_FIELD_CHANGED, said, None, before, after, Read(Way.KEPT))]


def _described(member: Member) -> str:
    if member.kind is Kind.UNKNOWN:
        return "None" if member.value == "None" else "only a type alias"
    if member.kind is Kind.ATTRIBUTE:
        return "a property" if member.writable is False else "an attribute"
    return f"a {member.kind if member.binding is Binding.STATIC else 'method'}"
