"""From a project's entry points to the command line of each script."""

import ast
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, reduce

from msgspec.structs import replace

from semverguard.model.scripts import UNREAD, Command, Option
from semverguard.project.layout import ModuleFiles
from semverguard.source.libraries.command_lines import CONSTANTS, effect_of
from semverguard.source.parsing.syntax import parse_definitions
from semverguard.source.scripts.nearness import worth_following
from semverguard.source.scripts.tracer import Parsed, Program, TooLongError, Tracer
from semverguard.source.scripts.values import Call, Instance, Parser, parser_of, truth
from semverguard.trees.tree import Tree

MAX_NESTING = 10


def read_scripts(
    tree: Tree, files: Mapping[str, ModuleFiles], targets: Mapping[str, str]
) -> dict[str, Command]:
    """A script whose target is not in the project is left out."""
    contents = dict(tree.read_many(each.source for each in files.values() if each.source))
    texts = {name: contents[each.source] for name, each in files.items() if each.source}

    @cache
    def syntax(module: str) -> ast.Module | None:
        with suppress(SyntaxError, ValueError, MemoryError):
            return parse_definitions(texts[module]) if module in texts else None
        return None

    paths = {name: tree.prefix + each.source if each.source else "" for name, each in files.items()}
    starts = {target.partition(":")[0] for target in targets.values()} & texts.keys()
    near, loaded = worth_following(texts, {name for name in texts if files[name].is_package})
    program = Program(paths, syntax, near | starts, loaded | starts, effect_of, CONSTANTS)
    read = {target: _script(Tracer(program), target) for target in set(targets.values())}
    return {name: found for name, target in targets.items() if (found := read[target])}


def _script(tracer: Tracer, target: str) -> Command | None:
    module, _, path = target.partition(":")
    if module not in tracer.program.paths:
        return None
    try:
        with suppress(Parsed):
            start = tracer.import_module(module)
            frame = tracer.module(module)
            if not (frame.stars or frame.names.keys() & {path.partition(".")[0], "__getattr__"}):
                return None
            tracer.call(reduce(tracer.attribute, path.split("."), start), Call())
        return _whole(tracer)
    except (TooLongError, RecursionError):
        return UNREAD


def _whole(tracer: Tracer) -> Command:
    if tracer.parsed:
        parser, is_conditional = tracer.parsed[-1]
        command = _command(tracer, parser)
        if any(_command(tracer, other) != command for other, _ in tracer.parsed[:-1]):
            if is_conditional:  # The script picks a parser by hand, and none is the usual one.
                return UNREAD
            command = replace(command, has_unread_options=True, has_unread_commands=True)
    elif tracer.peeked:
        parser = tracer.peeked[-1]
        parser.open()
        command = _command(tracer, parser)
    else:
        return UNREAD
    early = [each for other in tracer.peeked for each in _command(tracer, other).options]
    return replace(
        command,
        options=_distinct([*early, *command.options]),
        has_unread_commands=command.has_unread_commands or tracer.loads_plugins,
    )


def _command(
    tracer: Tracer, parser: Parser, helps: tuple[str, ...] = (), depth: int = 0
) -> Command:
    if depth > MAX_NESTING:
        return UNREAD
    tracer.spend(1 + len(parser.params))
    traits = parser.traits
    helps = traits.get("help", helps)
    known = [each.option for each in parser.params if isinstance(each, Instance) and each.option]
    options = [each for each in known if not each.names[0][0].isalnum()]
    arguments = {each.names: each for each in known if each.names[0][0].isalnum()}
    commands = {
        name: _command(tracer, parser_of(each), helps, depth + 1)
        for name, each in parser.commands.items()
        if isinstance(name, str)
    }
    return Command(
        _distinct([Option(helps, (0, 0)), *options]),
        tuple(arguments.values()),
        dict(sorted(commands.items())),
        has_unread_options=len(known) < len(parser.params),
        has_unread_commands=len(commands) < len(parser.commands),
        needs_command=truth(traits.get("required")),
        abbreviates=truth(traits.get("abbreviates")) is not False,
        is_hidden=traits.get("hidden") is True,
        other_name=traits.get("other_name", ""),
        defined_at=traits.get("at"),
    )


def _distinct(options: list[Option]) -> tuple[Option, ...]:
    """A spelling belongs to the last option that has it. Their order is no API."""
    owners = {name: each for each in options for name in each.names}
    kept = (
        replace(each, names=tuple(sorted({name for name in each.names if owners[name] is each})))
        for each in options
    )
    return tuple(sorted({each for each in kept if each.names}, key=lambda each: each.names))
