"""Why a name is public, and which page promises it."""

from contextlib import suppress

from semverguard.errors import SemverguardError
from semverguard.model.api import Doc, Form, Kind, Member, Role, Scope, is_private
from semverguard.policy.schema import at_or_beneath
from semverguard.project.docs.promises import How
from semverguard.releases.apis import read_apis
from semverguard.releases.baseline import find_baseline
from semverguard.releases.documented import promises_of
from semverguard.releases.request import Request
from semverguard.releases.side import Side, resolve
from semverguard.render.plain import one_line
from semverguard.wording import unknown

_PROMISED = {
    How.RENDERED: "yes, in the reference of {}",
    How.USED: "yes, {} uses it",
    How.EXPORTED: "yes, it comes with what {} exports",
    How.TAKEN: "yes, it comes with a class that {} takes",
    How.GIVEN: "yes, it comes with a class that {} gives",
}


class _UnknownNameError(SemverguardError):
    pass


def explain_name(request: Request, symbol: str) -> str:
    """A name that is public no longer is explained as it was in the last release."""
    side = resolve(request, None)
    try:
        lines, is_public = _explained(request, side, symbol)
    except _UnknownNameError:
        lines = _as_released(request, side, symbol, "is gone")
        if not lines:
            raise
    else:
        if not is_public:
            lines += _as_released(request, side, symbol, "was public")
    return "".join(f"{one_line(line)}\n" for line in lines)


def _as_released(request: Request, side: Side, symbol: str, state: str) -> list[str]:
    with suppress(SemverguardError):
        if old := find_baseline(request, side, side.version):
            lines, is_public = _explained(request, old, symbol)
            if is_public:
                return [f"{symbol} {state}. In {old.label}:", *lines[1:]]
    return []


def _explained(request: Request, side: Side, symbol: str) -> tuple[list[str], bool]:
    """The lines, and whether the name is in that side's API."""
    [api] = read_apis(request, [side], whole=True).apis
    scopes = {path: scope for surface in api.surfaces.values() for path, scope in surface.items()}
    holder, _, name = symbol.rpartition(".")
    if holder in api.eclipsed and name in api.eclipsed[holder].members:
        scopes |= api.eclipsed
    scope = scopes.get(holder)
    member = scope.members.get(name) if scope else None
    if member is None and symbol not in scopes:
        if any(map(is_private, symbol.split("."))):
            return [f"{symbol} is not public: a part of its name starts with _."], False
        if scope and name in scope.importable:
            why = "leaves it out of __all__" if scope.has_all else "only imports it"
            return [f"{symbol} is not public: {holder} {why}."], False
        near = [f"{holder}.{each}" for each in scope.members] if scope else scopes
        raise _UnknownNameError(unknown("name", symbol, near))
    promises = promises_of(side, api)
    promise = promises and promises.of(symbol)
    if promise:
        documented = _PROMISED[promise.how].format(promise.source)
    else:
        documented = "no" if promises else "there are no docs, so it counts as documented"
        if promises and request.policy.undocumented != "major":
            documented += f", so a change to it is at most {request.policy.undocumented}"
    lines = [symbol, f"  public      {_why_public(holder, scope, member)}"]
    if location := (scope.locate(name) if scope and member else scopes[symbol].location):
        lines.append(f"  defined     {location.path}:{location.line}")
    lines.append(f"  documented  {documented}")
    if at_or_beneath(request.policy.ignore).match(symbol):
        lines.append(f"  policy      {request.policy.name} ignores it")
    return lines, True


def _why_public(holder: str, scope: Scope | None, member: Member | None) -> str:
    if (
        scope is None
        or member is None
        or (member.kind is Kind.MODULE and member.role is Role.ORDINARY)
    ):
        return "yes, it ships, and no part of its name starts with _"
    if member.doc is Doc.PRIVATE:
        return "no, its docstring says :meta private:"
    if member.role is Role.SERVED:
        return f"yes, the __getattr__ of {holder} serves it"
    if scope.has_all:
        return f"yes, {holder} lists it in __all__"
    home = (member.origin or "").rpartition(".")[0]
    if home in ("", holder, scope.origin):
        return f"yes, {holder} defines it, and it does not start with _"
    return f"yes, {holder} {'exports' if scope.form is Form.MODULE else 'inherits'} it from {home}"
