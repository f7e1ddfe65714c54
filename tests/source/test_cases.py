from pathlib import Path

import pytest

from tests.cases import changes_in, parameters

CASES = list(parameters(Path(__file__).parent / "cases"))


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    assert changes_in(case) == case.changes
    for files in (case.old, case.new):
        assert changes_in(case._replace(old=files, new=files)) == []
