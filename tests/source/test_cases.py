from pathlib import Path

import pytest

from tests.cases import api_of, changes_between, parameters, sides_of

CASES = list(parameters(Path(__file__).parent / "cases"))


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    old, new = sides_of(case)
    assert changes_between(old, new) == case.changes
    assert changes_between(old, api_of(case.old)) == []
    assert changes_between(new, api_of(case.new)) == []
