"""Goldens show the same changes as the source that they were written from."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.cases import api_of, compare, parameters
from tests.goldens.test_writer import read_back

TESTS = Path(__file__).parents[1]
CASES = [*parameters(TESTS / "rules/cases"), *parameters(TESTS / "source/cases")]


def changes(old, new):
    found = (change for cause in compare(old, new).causes for change in cause)
    return {(each.symbol, each.fact.rule, each.fact.parameter) for each in found}


def without_bodies(api):
    """Goldens record nothing that only a function's body, or a module's imports, show. Nor
    do they record requirements."""

    def bare(scope):
        members = {
            name: replace(each, body=None, presumed_in=None) for name, each in scope.members.items()
        }
        why = scope.open_because and replace(scope.open_because, through=())
        return replace(scope, members=members, loading=None, open_because=why)

    surface = {path: bare(scope) for path, scope in api.surfaces[""].items()}
    offers = replace(api.distribution, requirements=None, optional=(), by_extra={})
    api = replace(api, source="goldens", surfaces={"": surface}, distribution=offers)
    return replace(api, eclipsed={}, script_modules={})


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    old, new = api_of(case.old), api_of(case.new)
    assert changes(read_back(old), read_back(new)) == changes(
        without_bodies(old), without_bodies(new)
    )
