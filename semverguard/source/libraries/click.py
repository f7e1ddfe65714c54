"""click: decorators gather parameters on a function, and then make a command of it."""

import re
from functools import partial

from semverguard.model.scripts import MANY, Option
from semverguard.source.scripts.tracer import Tracer
from semverguard.source.scripts.values import (
    UNKNOWN,
    Call,
    Definition,
    Effect,
    Instance,
    Named,
    Parser,
    Value,
    entries_of,
    items_of,
    parser_of,
    truth,
    words_of,
)

BUILDS = (
    b".command(",
    b".command\n",
    b".command\r",
    b"add_command",
    b"click.group",
    b"click.Group",
)
COMMAND, GROUP = Named("click.Command"), Named("click.Group")
OPTION, ARGUMENT = Named("click.Option"), Named("click.Argument")
_SAME = re.compile(r"^(?:rich_|async)?click\.(?:core\.|decorators\.|types\.)?")
_SUFFIX = re.compile(r"-(command|cmd|group|grp)$")  # click 8.2 came to drop these from a name.
_LENIENT = ("ignore_unknown_options", "allow_extra_args", "token_normalize_func")
_FINDS_COMMANDS = {"get_command", "resolve_command", "parse_args"}
_FINDS_OPTIONS = {"get_params", "parse_args", "make_parser"}


def usual_name(name: str) -> str:
    return _SAME.sub("click.", name)


def _choices(call: Call) -> tuple[tuple[str, ...] | None, bool]:
    if isinstance(kind := call.get("type"), Instance):
        ignores_case = truth(kind.attributes.get("case_sensitive", True)) is not True
        return words_of(kind.attributes.get("choices")), ignores_case
    return None, False


def _count(call: Call) -> Value:
    kind = call.get("type")
    return call.get("nargs", len(kind) if isinstance(kind, tuple | list) else 1)


def _new_option(_: Tracer, call: Call) -> None:
    declared = words_of(call.get("param_decls", at=1)) or ()
    halves = [re.split(";" if each[:1] == "/" else "/", each) for each in declared]
    names = [half.strip() for pair in halves for half in pair if not half.isidentifier()]
    is_flag, count = call.get("is_flag"), _count(call)
    takes = (count, count) if type(count) is int else None
    if truth(is_flag) or truth(call.get("count")) or any(pair[1:] for pair in halves):
        takes = (0, 0)
    elif truth(is_flag) is None or truth(call.get("count")) is None:
        takes = None
    elif "flag_value" in call.keywords or call.get("prompt_required") is False:
        takes = (0, 0) if is_flag is None and "flag_value" in call.keywords else (0, 1)
    is_required = truth(call.get("required"))
    if is_required and (call.get("default") is not None or call.get("prompt") or takes == (0, 0)):
        is_required = None
    if is_required and isinstance(call.args[0].cls, Definition):  # It may have its own idea.
        is_required = None
    if any(names):
        spellings, is_hidden = tuple(filter(None, names)), call.get("hidden") is True
        call.args[0].option = Option(spellings, takes, is_required, *_choices(call), is_hidden)


def _new_argument(_: Tracer, call: Call) -> None:
    count, default = _count(call), call.get("default")
    is_required = truth(call.get("required", count != -1)) if default is None else False
    takes = None
    if type(count) is int and is_required is not None:
        takes = (abs(count) * is_required, MANY if count < 0 else count)
    name = "".join(words_of(call.get("param_decls", at=1)) or ()).strip("_-") or "argument"
    call.args[0].option = Option((name,), takes, False, *_choices(call))


def _new_choice(tracer: Tracer, call: Call) -> None:
    choices = call.get("choices", at=1)
    if isinstance(choices, Definition):  # Of an enum, the names are typed.
        choices = tracer.attribute(choices, "__members__")
    call.args[0].attributes["choices"] = choices
    call.args[0].attributes["case_sensitive"] = call.get("case_sensitive", True, at=2)


def _new_command(tracer: Tracer, call: Call, is_group: bool = False) -> None:
    command, params = call.args[0], call.get("params")
    parser = command.parser = Parser([] if params is None else items_of(params))
    parser.traits |= {"hidden": call.get("hidden"), "at": tracer.at}
    command.attributes |= {"params": parser.params, "commands": parser.commands}
    command.attributes |= dict.fromkeys(("help", "short_help", "epilog", "callback"), UNKNOWN)
    command.attributes["name"] = call.get("name", at=1)
    settings = Call([], entries_of(call.get("context_settings") or {}))
    if names := words_of(settings.get("help_option_names")):
        parser.traits["help"] = names
    own = {
        n for c in tracer.lineage(command.cls) if isinstance(c, Definition) for n in c.attributes
    }
    if own & _FINDS_OPTIONS or any(truth(settings.get(key)) is not False for key in _LENIENT):
        parser.params.append(UNKNOWN)
    if not is_group:
        return
    is_optional = truth(call.get("invoke_without_command"))
    parser.traits["required"] = UNKNOWN if is_optional is None else not is_optional
    given = call.get("commands", at=2) or {}
    if isinstance(given, dict):
        parser.commands |= given
    for each in () if isinstance(given, dict) else items_of(given):
        _add_command(tracer, Call([command, each]))
    if own & _FINDS_COMMANDS:
        parser.commands[UNKNOWN] = UNKNOWN
        parser.traits["required"] = UNKNOWN


def _add_command(tracer: Tracer, call: Call) -> None:
    command = call.get("cmd", at=1)
    name = call.get("name", at=2) or tracer.attribute(command, "name")
    parser_of(call.args[0]).commands[name if isinstance(name, str) else UNKNOWN] = command


def make(tracer: Tracer, cls: Value, usual: Named, call: Call) -> Value:
    """Another project's subclass does at least what the usual class does."""
    made = tracer.call(cls, call) if isinstance(cls, Definition) else None
    if not (isinstance(made, Instance) and (made.parser or made.option)):
        is_known = isinstance(cls, Named) and tracer.program.effects(f"{cls.name}.__init__")
        made = tracer.call(cls if is_known else usual, call)
        if made.parser and not is_known:
            made.parser.open()
            made.parser.traits["required"] = UNKNOWN
    return made


def _parameter(usual: Named, preset: Call, _: Tracer, call: Call) -> Effect:
    def decorate(tracer: Tracer, decorated: Call) -> Value:
        keywords = preset.keywords | call.keywords
        cls = keywords.pop("cls", usual)
        made = make(tracer, cls, usual, Call([call.args or preset.args], keywords))
        if isinstance(target := decorated.get("f", at=0), Definition):
            target.attributes["<params>"] = [made, *target.attributes.get("<params>", ())]
        else:
            parser_of(target).params.append(made)
        return target

    return decorate


def _command(usual: Named, is_method: bool, tracer: Tracer, call: Call) -> Value:
    group, args = (call.args[0], call.args[1:]) if is_method else (None, call.args)
    is_bare = bool(args) and isinstance(args[0], Definition)

    def decorate(tracer: Tracer, decorated: Call) -> Value:
        function, keywords = decorated.get("f", at=0), dict(call.keywords)
        held = function.attributes if isinstance(function, Definition) else {"<params>": [UNKNOWN]}
        name, former = None if is_bare else Call(args, keywords).get("name", at=0), ""
        if name is None and isinstance(name := held.get("__name__", UNKNOWN), str):
            former = name.lower().replace("_", "-")
            name = _SUFFIX.sub("", former)
        params = [*items_of(keywords.get("params") or ()), *held.get("<params>", ())]
        keywords |= {"name": name, "params": params + [UNKNOWN] * ("<wrapped unseen>" in held)}
        made = make(tracer, keywords.pop("cls", None) or usual, usual, Call([], keywords))
        parser_of(made).traits["other_name"] = former if former != name else ""
        if group:
            tracer.call(tracer.attribute(group, "add_command"), Call([made]))
        return made

    return decorate(tracer, Call(args)) if is_bare else decorate


def run(tracer: Tracer, call: Call) -> None:
    parser = parser_of(call.args[0])
    parser.traits.setdefault("help", ("--help",))
    if "help_option_names" in call.keywords:
        parser.traits["help"] = words_of(call.get("help_option_names")) or ()
    tracer.parse(parser)


def _unchanged(_: Tracer, call: Call) -> Value:
    return call.get("f", at=0)


EFFECTS: dict[str, Effect] = {
    "click.Option.__init__": _new_option,
    "click.Argument.__init__": _new_argument,
    "click.Choice.__init__": _new_choice,
    "click.Tuple": lambda _, call: call.get("types", at=0),
    "click.Command.__init__": _new_command,
    "click.Group.__init__": partial(_new_command, is_group=True),
    "click.Group.add_command": _add_command,
    "click.Group.command": partial(_command, COMMAND, True),
    "click.Group.group": partial(_command, GROUP, True),
    "click.Group.result_callback": lambda _, __: _unchanged,
    "click.command": partial(_command, COMMAND, False),
    "click.group": partial(_command, GROUP, False),
    "click.option": partial(_parameter, OPTION, Call()),
    "click.argument": partial(_parameter, ARGUMENT, Call()),
    "click.version_option": partial(_parameter, OPTION, Call(["--version"], {"is_flag": True})),
    "click.help_option": partial(_parameter, OPTION, Call(["--help"], {"is_flag": True})),
    "click.confirmation_option": partial(_parameter, OPTION, Call(["--yes"], {"is_flag": True})),
    "click.password_option": partial(_parameter, OPTION, Call(["--password"])),
    "click.pass_context": _unchanged,
    "click.pass_obj": _unchanged,
    "click.make_pass_decorator": lambda _, __: _unchanged,
    **{f"{cls.name}.{method}": run for cls in (COMMAND, GROUP) for method in ("__call__", "main")},
}
