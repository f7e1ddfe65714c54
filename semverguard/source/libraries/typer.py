"""typer: a function's signature gives a command's parameters. It builds on click."""

import ast
import re
from contextlib import suppress
from functools import partial

from semverguard.source.libraries import click
from semverguard.source.scripts.expressions import evaluate
from semverguard.source.scripts.tracer import Tracer, parameters_of
from semverguard.source.scripts.values import (
    UNKNOWN,
    Call,
    Definition,
    Effect,
    Instance,
    Named,
    Parser,
    Value,
    parser_of,
    truth,
)

BUILDS = (b"add_typer", b"Typer(", b"typer.run")
_OPTION, _ARGUMENT = Named("typer.Option"), Named("typer.Argument")
_SAME = re.compile(r"^typer\.(?:main|params|models)\.")
_COMPLETION = ("--install-completion", "--show-completion")


def usual_name(name: str) -> str:
    return _SAME.sub("typer.", name)


def _last_name(value: Value) -> str:
    return value.name.rpartition(".")[2] if isinstance(value, Named) else ""


def _is_info(value: Value) -> bool:
    return isinstance(value, Instance) and value.cls in (_OPTION, _ARGUMENT)


def _unwrapped(kind: Value) -> tuple[Value, Instance | None]:
    """The type without `Annotated` and `Optional`, and the `Option` or `Argument` in it."""
    info = None
    while _last_name(kind) in ("Annotated", "Optional", "Union") and any(kind.arguments):
        info = next(filter(_is_info, kind.arguments), info)
        kind = next(filter(None, kind.arguments))
    return kind, info


def _choices(tracer: Tracer, kind: Value) -> Value:
    if _last_name(kind) == "Literal":
        return kind.arguments
    members = tracer.each(kind) if isinstance(kind, Definition) else [UNKNOWN]
    return [tracer.attribute(each, "value") for each in members]


def _parameter(tracer: Tracer, name: str, annotation: Value, default: Value) -> Value:
    kind, info = _unwrapped(annotation)
    if info:  # In an annotation, it takes no default before its spellings.
        call = info.attributes["call"]
        declared = call.args
    elif _is_info(default):
        info, call = default, default.attributes["call"]
        declared, default = call.args[1:], call.get("default", ..., at=0)
    elif kind is UNKNOWN or default is UNKNOWN:  # Either may be an `Option`.
        return UNKNOWN
    else:
        call, declared = Call(), []
    keywords = {key: call.get(key) for key in ("count", "hidden", "prompt", "prompt_required")}
    is_required = default is ... and call.get("default_factory") is None
    keywords["required"] = UNKNOWN if default is UNKNOWN else is_required
    is_option = info.cls == _OPTION if info else default is not ...
    if kind is UNKNOWN:
        keywords["nargs"] = UNKNOWN
    elif _last_name(kind).lower() == "tuple":
        keywords["nargs"] = len(kind.arguments)
    elif _last_name(kind).lower() == "list":
        keywords["nargs"] = 1 if is_option else -1
        kind = kind.arguments[0] if kind.arguments else UNKNOWN
    choice = Call([_choices(tracer, kind), call.get("case_sensitive", True)])
    keywords["type"] = call.get("click_type") or tracer.call(Named("click.Choice"), choice)
    if not is_option:
        return tracer.call(click.ARGUMENT, Call([[name]], keywords))
    keywords["is_flag"] = kind == Named("builtins.bool") or None
    word = name.replace("_", "-")
    usual = f"--{word}/--no-{word}" if keywords["is_flag"] else f"--{word}"
    is_sure = declared or kind is not UNKNOWN
    return tracer.call(click.OPTION, Call([declared or [usual]], keywords)) if is_sure else UNKNOWN


def _parameters(tracer: Tracer, function: Value) -> list[Value]:
    if not isinstance(function, Definition):
        return [] if function is None else [UNKNOWN]
    marks = function.attributes.keys() & {"<wrapped unseen>", "__signature__"}
    found = [UNKNOWN] if marks else []
    for _ in range(20):
        if isinstance(inner := function.attributes.get("__wrapped__"), Definition):
            function = inner
    if isinstance(function.node, ast.ClassDef):
        return [UNKNOWN]
    for parameter, given in parameters_of(function.node.args):
        spelled = parameter.annotation
        if isinstance(spelled, ast.Constant):
            with suppress(SyntaxError, ValueError):
                spelled = ast.parse(str(spelled.value), mode="eval").body
        kind = evaluate(tracer, spelled, function.frame) if spelled else Named("builtins.str")
        default = evaluate(tracer, given, function.frame) if given else ...
        # typer fills in its context itself, whichever subclass the annotation names.
        if all(_last_name(each) != "Context" for each in tracer.lineage(_unwrapped(kind)[0])):
            found.append(_parameter(tracer, parameter.arg, kind, default))
    return found


def _made(tracer: Tracer, usual: Named, keywords: dict[Value, Value]) -> Value:
    keywords = keywords | {"params": _parameters(tracer, keywords.get("callback"))}
    tracer.at = keywords["<at>"]
    return click.make(tracer, keywords.pop("cls", None) or usual, usual, Call([], keywords))


def _new_app(tracer: Tracer, call: Call) -> None:
    app = call.args[0]
    app.parser = Parser()  # It only shows whether the app went where it cannot be followed.
    own = call.keywords | {"<at>": tracer.at}
    app.attributes |= {"<group>": own, "<commands>": [], "<apps>": []}


def _registers(is_callback: bool, tracer: Tracer, call: Call) -> Effect:
    app, keywords = call.args[0], call.keywords | {"<at>": tracer.at}

    def decorate(tracer: Tracer, decorated: Call) -> Value:
        function, name = decorated.get("f", at=0), call.get("name", at=1)
        if is_callback:
            app.attributes.get("<group>", {}).update(keywords, callback=function)
            return function
        if name is None and isinstance(name := tracer.attribute(function, "__name__"), str):
            name = name.lower().replace("_", "-")
        app.attributes.get("<commands>", []).append(keywords | {"name": name, "callback": function})
        return function

    return decorate


def _add_typer(_: Tracer, call: Call) -> None:
    added = call.get("typer_instance", at=1), call.keywords
    call.args[0].attributes.get("<apps>", []).append(added)


def _group(tracer: Tracer, app: Value, overrides: dict[Value, Value]) -> Value:
    if not (isinstance(app, Instance) and "<group>" in app.attributes):
        return Instance(click.GROUP, {"name": overrides.get("name")}, parser_of(UNKNOWN))
    group = _made(tracer, click.GROUP, app.attributes["<group>"] | overrides)
    members = [_made(tracer, click.COMMAND, each) for each in app.attributes["<commands>"]]
    for member in (*members, *(_group(tracer, *each) for each in app.attributes["<apps>"])):
        if member.attributes.get("name"):
            click.EFFECTS["click.Group.add_command"](tracer, Call([group, member]))
        else:
            parser_of(group).commands |= parser_of(member).commands
    if parser_of(app).commands:
        parser_of(group).open()
    return group


def _get_command(tracer: Tracer, call: Call) -> Value:
    app = call.get("typer_instance", at=0)
    command = _group(tracer, app, {})
    held = app.attributes if isinstance(app, Instance) else {}
    own, commands = held.get("<group>", {}), held.get("<commands>", ())
    is_group = own.get("callback") or held.get("<apps>") or parser_of(app).commands
    if len(commands) == 1 and not is_group and commands[0]["name"] is not UNKNOWN:
        settings = {"context_settings": own.get("context_settings")}
        command = _made(tracer, click.COMMAND, settings | commands[0])
    for name in _COMPLETION if truth(own.get("add_completion", True)) is not False else ():
        parser_of(command).params.append(tracer.call(click.OPTION, Call([[name]], {"is_flag": 1})))
    return command


def _run(tracer: Tracer, call: Call) -> None:
    keywords = {"callback": call.get("function", at=0), "<at>": tracer.at}
    click.run(tracer, Call([_made(tracer, click.COMMAND, keywords)]))


EFFECTS: dict[str, Effect] = {
    "typer.Option": lambda _, call: Instance(_OPTION, {"call": call}),
    "typer.Argument": lambda _, call: Instance(_ARGUMENT, {"call": call}),
    "typer.Typer.__init__": _new_app,
    "typer.Typer.command": partial(_registers, False),
    "typer.Typer.callback": partial(_registers, True),
    "typer.Typer.add_typer": _add_typer,
    "typer.Typer.__call__": lambda t, call: click.run(t, Call([_get_command(t, call)])),
    "typer.core.TyperGroup.__init__": click.EFFECTS["click.Group.__init__"],
    "typer.core.TyperCommand.__init__": click.EFFECTS["click.Command.__init__"],
    "typer.get_command": _get_command,
    "typer.run": _run,
}
