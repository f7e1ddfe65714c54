"""In `cases.txt`, a line is a command. "?" marks options that were not read, and "+" commands."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from semverguard.source.reader import SourceReader
from semverguard.source.scripts import reading
from semverguard.trees.cache import Cache
from tests.cases import api_of, read_cases, tree_of
from tests.goldens.test_writer import read_back
from tests.scripts.really import PROJECT

CASES = list(read_cases(Path(__file__).with_name("cases.txt")))
BASE = {"pyproject.toml": PROJECT, "lib/__init__.py": ""}


def lines(path, command):
    names = [name for each in command.options for name in each.names]
    words = [name for name in names if name not in ("-h", "--help")]
    words += [each.names[0].upper() for each in command.arguments]
    words += ["?"] * command.has_unread_options + ["+"] * command.has_unread_commands
    yield " ".join([path, *words])
    for name, inner in command.commands.items():
        yield from lines(f"{path} {name}", inner)


def placeless(command):
    commands = {name: placeless(each) for name, each in command.commands.items()}
    return replace(command, defined_at=None, commands=commands)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.title)
def test_case(case):
    api = api_of(BASE | case.new)
    assert sorted(lines("tool", api.scripts["tool"])) == case.changes
    assert read_back(api).scripts == {"tool": placeless(api.scripts["tool"])}


def test_a_tree_is_followed_once_and_only_if_it_has_scripts(tmp_path, monkeypatch):
    def scripts(files):
        return SourceReader(Cache(tmp_path)).read([tree_of(files)])[0].listed.scripts

    files = BASE | CASES[0].new
    first = scripts(files)
    assert scripts(files | {"lib/_shared.py": "def add_jobs(target): ..."}) != first
    monkeypatch.delattr(reading, "read_scripts")
    assert scripts(files) == first
    assert scripts(files | {"pyproject.toml": ""}) == {}
