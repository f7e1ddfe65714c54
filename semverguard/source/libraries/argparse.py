"""argparse: a parser gains its arguments and subcommands by calls of its methods."""

from msgspec.structs import replace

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
    items_of,
    parser_of,
    truth,
    words_of,
)

BUILDS = (b"add_argument", b"add_parser", b"ArgumentParser(")
_SUPPRESS = "==SUPPRESS=="
CONSTANTS = {
    "argparse.SUPPRESS": _SUPPRESS,
    "argparse.OPTIONAL": "?",
    "argparse.ZERO_OR_MORE": "*",
    "argparse.ONE_OR_MORE": "+",
    "argparse.REMAINDER": "...",
}
_PARSER, _ACTION = Named("argparse.ArgumentParser"), Named("argparse.Action")
_COUNTS = {None: (1, 1), "?": (0, 1), "*": (0, MANY), "...": (0, MANY), "+": (1, MANY)}
_FLAGS = ("store_true", "store_false", "store_const", "append_const", "count", "help", "version")
_AS_TYPED = (
    None,
    *(Named(f"builtins.{name}") for name in ("str", "int", "str.lower", "str.upper")),
)
_HARMLESS = (
    "set_defaults get_default register error exit print_help print_usage format_help format_usage "
    "prog usage description epilog formatter_class"
)


def _new_parser(tracer: Tracer, call: Call) -> None:
    traits = {"abbreviates": call.get("allow_abbrev", True), "at": tracer.at}
    parser = call.args[0].parser = Parser(traits=traits | {"conditions": tracer.conditions})
    if truth(call.get("add_help", True)) is not False:
        parser.params.append(Instance(_ACTION, option=Option(("-h", "--help"), (0, 0))))
    for group in ("_optionals", "_positionals"):  # Scripts retitle these.
        call.args[0].attributes[group] = Instance(_PARSER, parser=parser)
    for parent in map(parser_of, items_of(call.get("parents", ()))):
        parser.params += parent.params
        parser.commands |= parent.commands


def _new_action(_: Tracer, call: Call) -> None:
    names = words_of(call.get("option_strings", at=1))
    nargs = call.get("nargs", at=3)
    takes = (nargs, nargs) if type(nargs) is int else None
    if nargs is None or isinstance(nargs, str):
        takes = _COUNTS.get(nargs)
    if names and all(names):
        is_required, choices = truth(call.get("required")), words_of(call.get("choices"))
        if call.get("type") not in _AS_TYPED:  # It may turn any word into one of the choices.
            choices = None
        is_hidden = call.get("help") == _SUPPRESS
        call.args[0].option = Option(names, takes, is_required, choices, is_hidden=is_hidden)


def _add_argument(tracer: Tracer, call: Call) -> Value:
    parser, action = parser_of(call.args[0]), call.get("action", "store")
    names = call.args[1:] or [call.get("dest")]
    keywords = call.keywords | {"option_strings": names}
    if action == Named("argparse.BooleanOptionalAction"):
        names += [f"--no-{name[2:]}" for name in words_of(names) or () if name.startswith("--")]
        keywords["nargs"] = 0
    elif action in _FLAGS:
        keywords["nargs"] = 0
    elif action not in ("store", "append", "extend") and not isinstance(action, Definition):
        keywords.setdefault("nargs", UNKNOWN)
    if isinstance(action, Definition):  # Its constructor may add spellings, or set `nargs`.
        made = tracer.call(action, Call([], {"dest": UNKNOWN} | keywords))
    else:
        made = tracer.call(_ACTION, Call([], keywords))
    is_conditional = tracer.conditions > parser.traits.get("conditions", 0)
    if is_conditional and isinstance(made, Instance) and made.option:
        made.option = replace(made.option, takes=None, is_required=None, choices=None)
    parser.params.append(made)
    return made


def _add_subparsers(_: Tracer, call: Call) -> Instance:
    parser = parser_of(call.args[0])
    parser.traits |= {"required": call.get("required"), "choices": parser.commands}
    parser.traits["class"] = call.get("parser_class", call.args[0].cls)
    # Its attributes are the traits, since scripts also set `subparsers.required` afterwards.
    return Instance(Named("argparse._SubParsersAction"), parser.traits, Parser([], parser.commands))


def _add_parser(tracer: Tracer, call: Call) -> Value:
    subparsers, keywords = call.args[0], dict(call.keywords)
    names = [keywords.pop("name", call.get("name", at=1)), *items_of(keywords.pop("aliases", ()))]
    keywords.pop("help", None)
    made = tracer.call(subparsers.attributes.get("class", _PARSER), Call([], keywords))
    for name in names:
        parser_of(subparsers).commands[name if isinstance(name, str) else UNKNOWN] = made
    return made


def _parse_known(tracer: Tracer, call: Call) -> Value:
    tracer.peeked.append(parser_of(call.args[0]))
    return UNKNOWN


_METHODS: dict[str, Effect] = {
    "__init__": _new_parser,
    "add_argument": _add_argument,
    "add_argument_group": lambda _, call: Instance(_PARSER, parser=parser_of(call.args[0])),
    "add_mutually_exclusive_group": lambda _, c: Instance(_PARSER, parser=parser_of(c.args[0])),
    "add_subparsers": _add_subparsers,
    "parse_args": lambda tracer, call: tracer.parse(parser_of(call.args[0])),
    "parse_intermixed_args": lambda tracer, call: tracer.parse(parser_of(call.args[0])),
    "parse_known_args": _parse_known,
    "parse_known_intermixed_args": _parse_known,
    **dict.fromkeys(_HARMLESS.split(), lambda _, __: UNKNOWN),
}
EFFECTS: dict[str, Effect] = {
    **{f"argparse.ArgumentParser.{name}": effect for name, effect in _METHODS.items()},
    "argparse.Action.__init__": _new_action,
    "argparse._SubParsersAction.__init__": _new_action,
    "argparse._SubParsersAction.add_parser": _add_parser,
    "argcomplete.autocomplete": lambda _, __: None,  # It only reads the parser.
}
