import ast
import re
import runpy
from pathlib import Path

import pytest

from semverguard import load_policy
from semverguard.model.phrases import Phrase
from semverguard.model.rules import OF_SCRIPTS, RULES
from semverguard.model.witness import witness_of
from tests.cases import api_of, changes_in, compare, parameters, read_cases

ROOT = Path(__file__).parents[2]
CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize("case", list(parameters(CASES)))
def test_case(case):
    assert changes_in(case) == case.changes
    for files in (case.old, case.new):
        assert changes_in(case._replace(old=files, new=files)) == []


@pytest.mark.parametrize("case", list(parameters(CASES)))
def test_a_major_change_has_a_witness_that_compiles(case):
    levels = load_policy("default").levels
    for lead, *_ in compare(api_of(case.old), api_of(case.new)).causes:
        if levels[lead.fact.rule] == "major" and lead.fact.rule not in OF_SCRIPTS:
            frame = "{}" if " import *" in witness_of(lead) else "async def caller():\n    {}"
            assert compile(frame.format(witness_of(lead)), "witness", "exec")


def test_catalogue_policy_and_case_files_name_the_same_rules():
    assert {path.stem for path in CASES.iterdir()} == set(RULES)
    assert set(load_policy("default").levels) == set(RULES)


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_has_a_hit_and_a_near_miss(rule):
    fires = {
        any(line.split()[0] == rule for line in case.changes)
        for case in read_cases(CASES / f"{rule}.txt")
    }
    assert fires == {True, False}


def test_the_rules_page_and_the_schema_are_generated():
    generated = runpy.run_path(str(ROOT / "docs/update_rules.py"))["generated"]()
    for path, text in generated.items():
        assert path.read_text("utf-8") == text, "Run python docs/update_rules.py"
        assert all(rule in text for rule in RULES)


def test_every_phrase_is_said_somewhere_with_its_own_slots():
    said = set()
    for file in (ROOT / "semverguard").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case ast.Call(ast.Attribute(ast.Name("Phrase"), name), _, keywords):
                    given = {keyword.arg for keyword in keywords}
                    slots = set(re.findall(r"\{(\w+)\}", Phrase[name].value))
                    assert None in given or slots <= given, f"{file.name}:{node.lineno}"
                case ast.Attribute(ast.Name("Phrase"), name):
                    said.add(name)
    assert {phrase.name for phrase in Phrase} - said == set()
