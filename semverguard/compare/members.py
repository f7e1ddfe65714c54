"""One name that both sides have."""

from semverguard.compare.annotations import annotation_facts, is_narrower
from semverguard.compare.functions import became_class_facts, example_call, function_facts
from semverguard.compare.signatures import HIDDEN, REVEALED, is_telling
from semverguard.compare.values import Verdict, compare_values, types_differ
from semverguard.model.api import Binding, Kind, Member, Role, Scope
from semverguard.model.facts import Fact
from semverguard.model.uses import Reach, Witness


def member_facts(name: str, old: Member, new: Member, new_class: Scope | None) -> list[Fact]:
    """`new_class` is what the new member holds, where it is a class."""
    facts = _role_facts(name, old, new)
    if Role.ABSTRACT in (old.role, new.role) and name.startswith("_") and name[-2:] != "__":
        return facts  # A private method is listed only because it is abstract.
    if new.deprecation is not None and old.deprecation is None:
        facts.append(Fact("deprecated", "deprecated", deprecation=new.deprecation))
    if old.kind is new.kind is Kind.FUNCTION:
        return facts + function_facts(name, old, new)
    if old.kind is new.kind is Kind.PROTO_FIELD:
        return facts + _field_facts(old, new)
    if old.kind is Kind.FUNCTION and new.kind is Kind.CLASS:
        return facts + became_class_facts(name, old, new_class)
    if {old.kind, new.kind} <= {Kind.ATTRIBUTE, Kind.UNKNOWN}:
        return facts + _access_facts(old, new) + _value_facts(name, old, new)
    return facts + _kind_facts(old, new)


def abstract_fact(name: str, is_new: bool) -> Fact:
    witness = Witness("class Mine(", f"): ...  # lacks {name}", Reach.OWNER)
    state = "added" if is_new else "is now abstract"
    return Fact("abstract-added", f"{state}, and implementations must supply it", witness=witness)


def required_key_fact(name: str, member: Member) -> Fact:
    witness = Witness(after=f"(...)  # without {name}", reach=Reach.OWNER)
    if member.kind is Kind.PROTO_FIELD:
        return Fact("proto-field-changed", "required field added", witness=witness)
    return Fact("record-changed", "is now a required key", witness=witness)


def _role_facts(name: str, old: Member, new: Member) -> list[Fact]:
    if old.role is new.role or new.kind is Kind.PROTO_FIELD:
        return []
    if new.role is Role.CONDITIONAL and old.role is not Role.DECLARED:
        return [Fact("unverifiable", "now exists only on some Pythons, platforms or set-ups")]
    if new.role is Role.ABSTRACT:
        return [abstract_fact(name, is_new=False)]
    if (old.role, new.role) == (Role.OPTIONAL_KEY, Role.REQUIRED_KEY):
        return [required_key_fact(name, new)]
    if (old.role, new.role) == (Role.REQUIRED_KEY, Role.OPTIONAL_KEY):
        return [Fact("parameter-made-optional", "is now an optional key")]
    if (old.kind, old.role, new.role) == (Kind.MODULE, Role.ORDINARY, Role.MODULE_ALIAS):
        message = "is only an attribute now, so `import` cannot find it"
        return [Fact("kind-changed", message, witness=Witness("import ", reach=Reach.DOTTED))]
    return []


def _kind_facts(old: Member, new: Member) -> list[Fact]:
    if old.kind is new.kind or Role.DECLARED in (old.role, new.role):
        return []
    if old.kind is Kind.UNKNOWN:
        return [REVEALED] if is_telling(new.signature) else []
    if new.kind is Kind.UNKNOWN and not (old.kind is Kind.FUNCTION and new.value == "None"):
        if old.kind is Kind.FUNCTION:
            return [HIDDEN]
        return [Fact("unverifiable", f"was a {old.kind}, and what it is now cannot be seen")]
    if old.kind is Kind.FUNCTION:
        witness = example_call(old).witness()
    elif old.kind is Kind.CLASS:
        witness = Witness("isinstance(value, ", ")", Reach.DOTTED)
    elif old.kind is Kind.MODULE:
        witness = Witness("vars(", ")", Reach.DOTTED)
    else:
        witness = Witness("value = ")
    message = f"was {_described(old)}, and is now {_described(new)}"
    return [Fact("kind-changed", message, None, str(old.kind), str(new.kind), witness)]


def _access_facts(old: Member, new: Member) -> list[Fact]:
    if old.writable and new.writable is False and old.role is not Role.DECLARED:
        witness = Witness(after=" = value", reach=Reach.THROUGH_INSTANCE)
        return [Fact("attribute-made-readonly", "is now read-only", witness=witness)]
    if old.writable is False and new.writable and new.role is not Role.DECLARED:
        return [Fact("attribute-made-writable", "can now be assigned")]
    return []


def _value_facts(name: str, old: Member, new: Member) -> list[Fact]:
    if name == "__version__":
        return []
    wider = is_narrower(new.annotation, old.annotation)
    facts = annotation_facts(old.annotation, new.annotation, "type", wider)
    if types_differ(old.type, new.type):
        witness = Witness("isinstance(", f", {old.type})")
        message = f"type changed from {old.type} to {new.type}"
        return [Fact("type-changed", message, None, old.type, new.type, witness)]
    if old.value is None or new.value is None:
        return facts
    verdict = compare_values(old.value, new.value)
    message = f"value changed from {old.value} to {new.value}"
    if verdict is Verdict.DIFFERENT and old.role is new.role is Role.ENUM_VALUE:
        witness = Witness(after=f"({old.value})", reach=Reach.OWNER)
        facts.append(Fact("enum-value-changed", message, None, old.value, new.value, witness))
    elif verdict is not Verdict.SAME:
        facts.append(Fact("value-changed", message, None, old.value, new.value))
    return facts


def _field_facts(old: Member, new: Member) -> list[Fact]:
    before, after = (f"{member.type} = {member.value}" for member in (old, new))
    if before == after:
        return []
    message = f"field changed from {before} to {after}"
    return [Fact("proto-field-changed", message, None, before, after, Witness("value = "))]


def _described(member: Member) -> str:
    if member.kind is Kind.UNKNOWN:
        return str(member.value)
    if member.kind is Kind.ATTRIBUTE:
        return "a property" if member.writable is False else "an attribute"
    return f"a {member.kind if member.binding is Binding.STATIC else 'method'}"
