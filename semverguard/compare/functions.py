"""Two functions: their signatures, and how they are called."""

from msgspec.structs import replace

from semverguard.compare.calls import bind, shortest_call
from semverguard.compare.exceptions import exception_facts
from semverguard.compare.function_bodies import body_facts, lost_star_facts, with_none_default
from semverguard.compare.old_parameters import as_called, with_deprecations
from semverguard.compare.overloads import only_respells, overload_facts
from semverguard.compare.pair import ApiPair
from semverguard.compare.signatures import REVEALED, excerpts, signature_facts
from semverguard.model.api import (
    CONSTRUCTOR,
    EXCEPTION_ARGUMENTS,
    Binding,
    CallStyle,
    Member,
    Scope,
    Signature,
)
from semverguard.model.doubts import MayBeAwaited, MayBeWrapped
from semverguard.model.facts import Fact
from semverguard.model.phrases import Phrase
from semverguard.model.rules import Rule
from semverguard.model.uses import WAY_FOR_STYLE, Call, Way

_CALLED_WITH_KEYWORDS = (CONSTRUCTOR, "__new__", "__call__", "__init_subclass__")
_MESSAGES = ("message", "msg", "reason", "detail", "description", "text")
_EXIT_CALL = Call(("kind", "error", "traceback"))
_MANAGERS = (CallStyle.CONTEXT_MANAGER, CallStyle.ASYNC_CONTEXT_MANAGER)
_METHOD_FOR_STYLE = {
    CallStyle.ASYNC: "__await__",
    CallStyle.ASYNC_GENERATOR: "__aiter__",
    CallStyle.CONTEXT_MANAGER: "__enter__",
    CallStyle.ASYNC_CONTEXT_MANAGER: "__aenter__",
}


def function_facts(name: str, old: Member, new: Member, pair: ApiPair) -> list[Fact]:
    old, new = settled(name, old, new), settled(name, new, old)
    facts = [*_binding_facts(name, old, new), *_style_facts(old, new)]
    written = old.signature, new.signature
    by_body = body_facts(old, new, pair)
    old, new = as_called(old, new, pair)
    only_overloads = any(member.signature is None and member.overloads for member in (old, new))
    if not only_overloads and not _both_serve_with(name, old, new):
        is_operator = name[:2] == name[-2:] == "__" and name not in _CALLED_WITH_KEYWORDS
        found = signature_facts(
            old.signature,
            new.signature,
            pair,
            by_position=is_operator,
            old_shims=old.shims,
            new_shims=new.shims,
        )
        if REVEALED in found:
            found = lost_star_facts(old, new) or found
        found = [with_none_default(fact, old, new) for fact in found]
        found = [fact for fact in found if not only_respells(fact, old, new)]
        texts = zip(found, excerpts(written[0], found), excerpts(written[1], found), strict=True)
        facts += (replace(fact, before=before, after=after) for fact, before, after in texts)
    if name == CONSTRUCTOR and _still_takes_message(old, new):
        facts = [fact for fact in facts if fact.rule is not Rule.PARAMETER_MOVED]
    # One that the body bears out says more than the annotation or the added parameter.
    told = {fact.parameter for fact in by_body}
    facts = [fact for fact in facts if fact.breaks or fact.parameter not in told] + by_body
    if len(new.wrappers) > len(old.wrappers):
        wrapper = next((name for name in new.wrappers if name not in old.wrappers), "decorator")
        doubts = (MayBeWrapped(wrapper),)
        facts = [replace(fact, doubts=doubts) if _may_be_bridged(fact) else fact for fact in facts]
    # Overloads follow their function's signature, so its change explains theirs.
    if not any(fact.breaks and not fact.doubts for fact in facts):
        rules = {fact.rule for fact in facts}
        facts += [fact for fact in overload_facts(old, new, pair) if _is_news(fact, rules)]
    return with_deprecations(facts, old, new) + exception_facts(old, new, pair)


def _is_news(fact: Fact, told: set[Rule]) -> bool:
    """Of a fact about overloads, beside the rules of those about the signature."""
    if fact.rule is Rule.ANNOTATION_INCOMPATIBLE:
        return fact.rule not in told
    return bool(fact.breaks) or not told


def _still_takes_message(old: Member, new: Member) -> bool:
    """An exception is given its message, which a first parameter of such a name still gets."""
    had_no_constructor = old.signature == EXCEPTION_ARGUMENTS and old.body is None
    parameters = new.signature.parameters if new.signature else ()
    return had_no_constructor and bool(parameters) and parameters[0].name in _MESSAGES


def _may_be_bridged(fact: Fact) -> bool:
    return bool(fact.breaks and fact.parameter) and fact.rule != Rule.DEFAULT_CHANGED


def _both_serve_with(name: str, old: Member, new: Member) -> bool:
    """A `with` statement passes three arguments, however its exit method spells them."""
    return name in ("__exit__", "__aexit__") and all(
        member.signature and bind(member.signature, _EXIT_CALL) is not None for member in (old, new)
    )


def became_class_facts(name: str, old: Member, new: Scope | None, pair: ApiPair) -> list[Fact]:
    """A function that became a class is still called, now through the constructor."""
    members = new.members if new else {}
    constructor = members.get(CONSTRUCTOR, replace(old, signature=None, overloads=()))
    needed = _METHOD_FOR_STYLE.get(old.style or CallStyle.PLAIN)
    style = CallStyle.PLAIN if needed and needed not in members else old.style
    signature = old.signature and Signature(old.signature.parameters)
    facts = function_facts(
        name,
        replace(old, signature=signature, overloads=()),
        replace(constructor, binding=old.binding, style=style, overloads=()),
        pair,
    )
    return [*facts, Fact(Rule.CALL_STYLE_WIDENED, Phrase.BECAME_CLASS())]


def example_call(member: Member) -> Call:
    return shortest_call(member.signature) if member.signature else Call()


def settled(name: str, member: Member, other: Member) -> Member:
    """Decide whether an unmarked method's first parameter is its receiver, by the other side."""
    if member.binding is not Binding.UNMARKED or member.signature is None:
        return member
    parameters = member.signature.parameters
    has_receiver = other.binding in (Binding.INSTANCE, Binding.CLASS) or name == CONSTRUCTOR
    if not has_receiver or not parameters or parameters[0].is_variadic:
        return member
    others = other.signature.parameters if other.signature else ()
    if other.binding is not Binding.UNMARKED and parameters[0].name in {p.name for p in others}:
        return replace(member, binding=Binding.STATIC)
    signature = replace(member.signature, parameters=parameters[1:])
    return replace(member, signature=signature, binding=other.binding)


def _binding_facts(name: str, old: Member, new: Member) -> list[Fact]:
    if name == CONSTRUCTOR or Binding.UNMARKED in (old.binding, new.binding):
        return []
    if old.binding is not Binding.INSTANCE and new.binding is Binding.INSTANCE:
        witness = replace(example_call(old), on_class=True)
        said = Phrase.NEEDS_INSTANCE(old=old.binding)
        return [Fact(Rule.CALL_STYLE_CHANGED, said, breaks=witness)]
    if old.binding is Binding.INSTANCE and new.binding is not Binding.INSTANCE:
        return [Fact(Rule.CALL_STYLE_WIDENED, Phrase.REBOUND(new=new.binding))]
    return []


def _style_facts(old: Member, new: Member) -> list[Fact]:
    if old.style is None or new.style is None or old.style is new.style:
        return []
    if new.style is CallStyle.ENTERABLE and old.style in (CallStyle.PLAIN, *_MANAGERS):
        return []
    if old.style is CallStyle.ENTERABLE and new.style in (CallStyle.PLAIN, *_MANAGERS):
        return []
    before, after = (_described(style) for style in (old.style, new.style))
    witness = replace(
        example_call(old), style=old.style, way=WAY_FOR_STYLE.get(old.style, Way.KEPT)
    )
    said = Phrase.BECAME(old=before, new=after)
    return [Fact(Rule.CALL_STYLE_CHANGED, said, breaks=witness, doubts=_may_be_awaited(old, new))]


def _may_be_awaited(old: Member, new: Member) -> tuple[MayBeAwaited, ...]:
    """`def f` is called as `@run_sync async def f` is, if that decorator does what it says."""
    plain, coroutine = (new, old) if old.style is CallStyle.ASYNC else (old, new)
    if coroutine.style is not CallStyle.ASYNC:
        return ()
    return tuple(MayBeAwaited(name) for name in coroutine.wrappers if name not in plain.wrappers)


def _described(style: CallStyle) -> str:
    if style is CallStyle.ASYNC:
        return "async"
    if style in (CallStyle.PLAIN, CallStyle.ENTERABLE):
        return "a plain function"
    return f"a {style}" if style is CallStyle.CONTEXT_MANAGER else f"an {style}"
