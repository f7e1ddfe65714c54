"""Checks of findings about calls, against `inspect.signature` of both releases."""

from collections.abc import Callable

from .probe.facts import Facts
from .verdict import Case, Verdict, decide, unjudgeable, values_differ

_STARS = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**"}


class Signature:
    def __init__(self, parameters: list[Facts]) -> None:
        self.parameters = {each["name"]: each for each in parameters}
        self.positions = self._of("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
        self.keywords = self._of("POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY")
        self.variadics = {each["kind"] for each in parameters} & _STARS.keys()
        self.named = {*self.positions, *self.keywords}
        self.aliases = {each.get("alias") for each in parameters}  # Of a model's fields.
        self.required = {name for name in self.named if not self.parameters[name]["default"]}
        self.is_bare = not self.named and len(self.variadics) == 2

    def _of(self, *kinds: str) -> list[str]:
        return [name for name, each in self.parameters.items() if each["kind"] in kinds]

    def __str__(self) -> str:
        spelled = (
            _STARS.get(each["kind"], "") + name + ("=" if each["default"] else "")
            for name, each in self.parameters.items()
        )
        return f"({', '.join(spelled)})"

    def counterpart(self, name: str, other: "Signature") -> str | None:
        """The other's name for a parameter: a positional-only one is known by its place."""
        if name in other.named:
            return name
        if name in self.positions[: len(other.positions)]:
            match = other.positions[self.positions.index(name)]
            if name not in self.keywords or match not in other.keywords:
                return match
        return None

    def accepts(self, old: "Signature") -> bool:
        """Whether every call in the old form still binds."""
        return (
            (len(self.positions) >= len(old.positions) or "VAR_POSITIONAL" in self.variadics)
            and (set(old.keywords) <= set(self.keywords) or "VAR_KEYWORD" in self.variadics)
            and old.variadics <= self.variadics
            and all(self.counterpart(name, old) in old.required for name in self.required)
        )


def _variadic_removed(name: str, old: Signature, new: Signature) -> bool:
    lost = old.variadics - new.variadics
    named = old.parameters.get(name.lstrip("*"))
    return named["kind"] in lost if named else bool(lost)


def _removed(name: str, old: Signature, new: Signature) -> bool:
    if name in old.keywords or name in old.aliases:
        return name not in new.named | new.aliases
    if name in old.positions:
        return len(new.positions) < len(old.positions) and "VAR_POSITIONAL" not in new.variadics
    return name in old.parameters and _variadic_removed(name, old, new)


def _renamed(name: str, old: Signature, new: Signature) -> bool:
    is_lost = name in old.keywords and name not in {*new.keywords, *new.aliases}
    return is_lost and bool(new.named - old.named)


def _absorbed(name: str, old: Signature, new: Signature) -> bool:
    return name in old.keywords and name not in new.named and "VAR_KEYWORD" in new.variadics


def _moved(name: str, old: Signature, new: Signature) -> bool:
    if name in old.positions and name in new.positions:
        return old.positions.index(name) != new.positions.index(name)
    if name in new.positions:  # It took the place of another, or of what `*args` got.
        index = new.positions.index(name)
        if index < len(old.positions):
            return old.positions[index] in new.positions
        return "VAR_POSITIONAL" in old.variadics
    is_varargs = old.parameters.get(name.lstrip("*"), {}).get("kind") == "VAR_POSITIONAL"
    return is_varargs and len(new.positions) != len(old.positions)


def _added_required(name: str, old: Signature, new: Signature) -> bool:
    return name in new.required and new.counterpart(name, old) is None


def _made_required(name: str, old: Signature, new: Signature) -> bool:
    return any(
        each in new.required and new.counterpart(each, old) in old.named - old.required
        for each in {name, old.counterpart(name, new) or name}
    )


def _narrowed(name: str, old: Signature, new: Signature) -> bool:
    lost_position = name in old.positions and name not in new.positions
    lost_keyword = name in old.keywords and name not in new.keywords
    is_kept = old.counterpart(name, new) is not None or new.variadics == {"VAR_KEYWORD"}
    return (lost_position or lost_keyword) and is_kept


def _default_changed(name: str, old: Signature, new: Signature) -> Verdict:
    before = old.parameters.get(name, {}).get("default")
    after = new.parameters.get(old.counterpart(name, new), {}).get("default")
    if before and after:
        return values_differ(before, after)
    return decide(False, f"no default on one side: {old} -> {new}")


def on_signatures(
    check: Callable[[str, Signature, Signature], bool | Verdict],
) -> Callable[[Case], Verdict]:
    def judge(case: Case) -> Verdict:
        if "parameters" not in case.before or "parameters" not in case.after:
            return unjudgeable("inspect.signature has no answer")
        old, new = Signature(case.before["parameters"]), Signature(case.after["parameters"])
        if old.is_bare or new.is_bare:
            return unjudgeable(f"a wrapper hides the signature: {old} -> {new}")
        name = case.finding.parameter or ""
        result = check(name, old, new)
        if isinstance(result, Verdict):
            return result
        if not result and old.variadics and name.lstrip("*") not in old.parameters | new.parameters:
            return unjudgeable(f"it is passed on, to a function that is not seen: {old} -> {new}")
        if not result and "undecorated" in case.before:
            sides = (case.before, case.after)
            inner = (Signature(side.get("undecorated") or side["parameters"]) for side in sides)
            is_unseen = name.lstrip("*") not in old.parameters | new.parameters
            if is_unseen or check(name, *inner):
                return unjudgeable(f"it depends on what a decorator accepts: {old} -> {new}")
        return decide(result, f"{old} -> {new}")

    return judge


def _overload_removed(case: Case) -> Verdict:
    old = [Signature(each) for each in case.before.get("overloads", ())]
    if not old or "parameters" not in case.after:
        return unjudgeable("no overloads are registered at run time")
    new = [Signature(each) for each in case.after.get("overloads") or [case.after["parameters"]]]
    lost = [str(form) for form in old if not any(each.accepts(form) for each in new)]
    if not lost and len(new) < len(old):
        return unjudgeable("there are fewer overloads, which differed only in their types")
    return decide(lost, f"forms that no overload accepts: {lost}")


def _call_style_changed(case: Case) -> Verdict:
    before, after = case.before, case.after
    if before.get("needs_instance") is False and after.get("needs_instance"):
        return decide(True, "it now needs an instance")
    if "style" not in before or "style" not in after:
        return unjudgeable("it cannot be inspected")
    styles = {before["style"], after["style"]}
    evidence = f"{before['style']} -> {after['style']}"
    # A plain function may return an awaitable or a context manager, which only its types show.
    if len(styles) == 2 and "plain" in styles:
        plain = before if before["style"] == "plain" else after
        if plain.get("may_defer"):
            return unjudgeable(f"{evidence}, and the plain one may return the like")
    return decide(len(styles) == 2, evidence)


CHECKS: dict[str, Callable[[Case], Verdict]] = {
    "parameter-removed": on_signatures(_removed),
    "parameter-renamed": on_signatures(_renamed),
    "parameter-absorbed": on_signatures(_absorbed),
    "parameter-moved": on_signatures(_moved),
    "parameter-added-required": on_signatures(_added_required),
    "parameter-made-required": on_signatures(_made_required),
    "parameter-kind-narrowed": on_signatures(_narrowed),
    "variadic-removed": on_signatures(_variadic_removed),
    "default-changed": on_signatures(_default_changed),
    "overload-removed": _overload_removed,
    "call-style-changed": _call_style_changed,
}
