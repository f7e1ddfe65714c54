"""Goldens show the same changes as the source that they were written from."""

from pathlib import Path

import pytest

from tests.cases import api_of, compare, parameters
from tests.goldens.test_writer import read_back

TESTS = Path(__file__).parents[1]
CASES = [*parameters(TESTS / "rules/cases"), *parameters(TESTS / "source/cases")]


def changes(old, new):
    found = (change for cause in compare(old, new).causes for change in cause)
    return {(each.symbol, each.fact.rule, each.fact.parameter) for each in found}


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    old, new = api_of(case.old), api_of(case.new)
    assert changes(read_back(old), read_back(new)) == changes(old, new)
