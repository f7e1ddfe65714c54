"""How the result of a plain `def` is consumed, where it only hands on another's."""

from semverguard.model.api import CallStyle
from semverguard.model.types import head
from semverguard.source import conventions
from semverguard.source.resolve.names import Names
from semverguard.source.resolve.targets import Entity, External
from semverguard.source.summarise.summary import Class, Function

_AWAITABLE = ("Awaitable", "Coroutine", "Future", "Task", "AsyncItera", "AsyncGenerator")
_MANAGER = ("AbstractContextManager", "AbstractAsyncContextManager")


def style_of_result(names: Names, entity: Entity, function: Function) -> CallStyle | None:
    signature = function.signature or next(iter(function.overloads), None)
    returns = head(signature.returns if signature else None)
    if function.style is not CallStyle.PLAIN:
        # A stub cannot yield, so it spells an async generator either way.
        is_ambiguous = function.style is CallStyle.ASYNC and returns.startswith("Async")
        return None if is_ambiguous else function.style
    if returns.startswith(_AWAITABLE):
        return None
    if returns.startswith(_MANAGER):
        return CallStyle.ENTERABLE
    return (
        _style_of_callee(names, entity, function.result_of)
        if function.result_of
        else function.style
    )


def _style_of_callee(names: Names, entity: Entity, callee: str) -> CallStyle | None:
    target = names.callee_in(entity, callee)
    if isinstance(target, External):
        if conventions.GIVES_AN_AWAITABLE.match(target.name):
            return None
        is_manager = conventions.GIVES_A_MANAGER.match(target.name)
        return CallStyle.ENTERABLE if is_manager else CallStyle.PLAIN
    if not isinstance(target, Entity):
        return CallStyle.PLAIN
    if isinstance(target.value, Function):
        if any(
            each.callee.endswith(tuple(conventions.CALL_STYLES)) for each in target.value.decorators
        ):
            return CallStyle.ENTERABLE
        return target.value.style
    if isinstance(target.value, Class):
        offered = [cls.body.names for cls in names.hierarchy.own_classes(target)]
        if any("__await__" in held or "__aiter__" in held for held in offered):
            return None
        if any("__enter__" in held or "__aenter__" in held for held in offered):
            return CallStyle.ENTERABLE
    return CallStyle.PLAIN
