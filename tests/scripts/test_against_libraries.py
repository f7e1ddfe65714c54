"""What we say of two scripts, held against what their libraries do with command lines."""

from pathlib import Path
from random import Random
from typing import NamedTuple

import pytest

from semverguard.compare.scripts import script_changes
from semverguard.model.rules import OF_SCRIPTS
from tests.cases import read_cases
from tests.scripts.really import acceptor, api_with

WORDS = ["alpha", "bravo", "dry_run", "echo", "golf"]
CHOICES = ["red", "green", "blue"]


class Parameter(NamedTuple):
    name: str
    kind: str  # "flag", "value", "pair", "argument" or "arguments"
    has_short: bool
    is_required: bool
    choices: tuple

    @property
    def spellings(self):
        return [f"--{self.name.replace('_', '-')}", f"-{self.name[0]}"][: 1 + self.has_short]


def some_parameter(random, name, kinds):
    kind = random.choice(kinds)
    has_choices = kind in ("value", "argument") and random.random() < 0.4
    choices = tuple(random.sample(CHOICES, random.randint(1, 3))) if has_choices else ()
    return Parameter(
        name, kind, random.random() < 0.5, kind != "flag" and random.random() < 0.3, choices
    )


def some_command(random):
    names = random.sample(WORDS, 3)
    options = [some_parameter(random, name, ["flag", "value", "pair"]) for name in names]
    return [*options, some_parameter(random, "path", ["argument", "arguments"])]


def edited(random, commands):
    """With one thing changed, added or taken away."""
    commands = {name: list(each) for name, each in commands.items()}
    name = random.choice(list(commands))
    at = random.randrange(len(commands[name]))
    one = commands[name][at]
    if random.random() < 0.1:
        commands["fresh"] = commands.pop(name)
        return commands
    commands[name][at : at + 1] = random.choice(
        [
            [],
            [one._replace(name="renamed")],
            [one._replace(has_short=not one.has_short)],
            [one._replace(is_required=one.kind != "flag" and not one.is_required)],
            [one._replace(choices=one.choices[1:] or one.choices)],
            [
                one._replace(
                    kind={"value": "pair", "flag": "value", "arguments": "argument"}.get(
                        one.kind, one.kind
                    )
                )
            ]
            if not one.choices
            else [one],
            [some_parameter(random, "zulu", ["flag", "value"]), one],
        ]
    )
    return commands


def in_argparse(commands):
    lines = [
        "parser = argparse.ArgumentParser()",
        "commands = parser.add_subparsers(required=True)",
    ]
    for name, parameters in commands.items():
        lines.append(f"command = commands.add_parser({name!r})")
        for each in parameters:
            given = {
                "flag": {"action": "store_true"},
                "value": {"required": each.is_required},
                "pair": {"required": each.is_required, "nargs": 2},
                "argument": {"nargs": None if each.is_required else "?"},
                "arguments": {"nargs": "+" if each.is_required else "*"},
            }[each.kind] | ({"choices": each.choices} if each.choices else {})
            names = [each.name] if "argument" in each.kind else each.spellings
            lines.append(f"command.add_argument(*{names}, **{given})")
    return "\n    ".join(["import argparse\ndef main():", *lines, "parser.parse_args()"])


def in_click(commands):
    lines = ["import click", "@click.group()", "def main(): ..."]
    for name, parameters in commands.items():
        lines.append("@main.command()")
        for each in parameters:
            more = {"flag": "is_flag=True", "pair": "nargs=2", "arguments": "nargs=-1"}.get(
                each.kind, ""
            )
            more = f"type=click.Choice({each.choices})" if each.choices else more
            call = (
                f"argument({each.name!r}"
                if "argument" in each.kind
                else f"option(*{each.spellings}"
            )
            lines.append(f"@click.{call}, required={each.is_required}, {more})")
        lines.append(f"def {name}(**given): ...")
    return "\n".join(lines)


def in_typer(commands):
    lines = ["import typer", "from typing import *", "main = typer.Typer(rich_markup_mode=None)"]
    for name, parameters in commands.items():
        spelled = []
        for at, each in enumerate(parameters):
            kinds = {"flag": "bool", "pair": "tuple[str, str]", "arguments": "list[str]"}
            kind = f"Literal{list(each.choices)}" if each.choices else kinds.get(each.kind, "str")
            maker = "typer.Argument" if "argument" in each.kind else "typer.Option"
            names = each.spellings if each.has_short and "argument" not in each.kind else []
            default = "..." if each.is_required else "None"
            if at % 2:
                spelled.append(f"{each.name}: {kind} = {maker}({default}, *{names})")
            else:
                rest = "" if each.is_required else " = None"
                spelled.append(f"{each.name}: Annotated[{kind} | None, {maker}(*{names})]{rest}")
        lines += ["@main.command()", f"def {name}(*, {', '.join(spelled)}): ..."]
    return "\n".join(lines)


def some_line(random, name, parameters, is_full):
    words = ["tool", name]
    for each in parameters:
        if each.is_required or is_full:
            count = {"flag": 0, "pair": 2, "arguments": 2}.get(each.kind, 1)
            words += [] if "argument" in each.kind else [random.choice(each.spellings)]
            words += [random.choice(each.choices or ["7"])] * count
    return words


def witnesses(old, new):
    changes = list(script_changes(api_with(old), api_with(new), "lib", "lib"))
    assert all(change.fact.rule in OF_SCRIPTS for change in changes), "It must be read in full."
    return [change.fact.breaks.words for change in changes if change.fact.breaks]


@pytest.mark.parametrize("spell", [in_argparse, in_click, in_typer])
def test_a_break_is_reported_if_and_only_if_a_command_line_is_refused(spell):
    verdicts = []
    for seed in range(40):
        random = Random(seed)
        before = {name: some_command(random) for name in ("build", "sync")}
        old, new = spell(before), spell(edited(random, before))
        took, takes = acceptor(old), acceptor(new)
        found = witnesses(old, new)
        for words in found:
            assert took(words), (seed, words)
            assert not takes(words), (seed, words)
        for name in () if found else before:
            for is_full in (False, True, True):
                words = some_line(random, name, before[name], is_full)
                assert took(words), (seed, words)
                assert takes(words), (seed, words)
        verdicts.append(bool(found))
    assert 10 < sum(verdicts) < 30


@pytest.mark.parametrize("rule", OF_SCRIPTS[:-1])
def test_the_witnesses_of_a_rule_run_before_and_are_refused_after(rule):
    cases = read_cases(Path(__file__).parents[1] / f"rules/cases/{rule}.txt")
    hits = [case for case in cases if any(line.startswith(rule) for line in case.changes)]
    assert hits
    for case in hits:
        old, new = case.old["lib/_cli.py"], case.new["lib/_cli.py"]
        [words, *_] = witnesses(old, new)
        assert (acceptor(old)(words), acceptor(new)(words)) == (True, False), case.title
