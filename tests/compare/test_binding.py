"""The verdict on a call, held against what CPython does with it."""

import inspect
import random

import pytest

from semverguard.compare.binding import Rebinding
from semverguard.compare.outcomes import Status
from semverguard.model.api import Parameter, ParameterKind, Signature
from semverguard.model.uses import Call

_KINDS = dict(zip(sorted(type(inspect.Parameter.KEYWORD_ONLY)), ParameterKind, strict=True))


def _function(dice):
    names = dice.sample("abcd", dice.randint(0, 4))
    cut = dice.randint(0, len(names))
    optional = dice.randint(0, cut)
    parts = [name + "=0" * (index >= optional) for index, name in enumerate(names[:cut])]
    if parts and dice.random() < 0.2:
        parts.insert(dice.randint(1, cut), "/")
    parts += ["*rest"] if dice.random() < 0.2 else ["*"] if names[cut:] else []
    parts += [name + dice.choice(["", "=0"]) for name in names[cut:]]
    parts += ["**options"] * (dice.random() < 0.2)
    return eval(f"lambda {', '.join(parts)}: locals()")


def _signature(function):
    return Signature(
        tuple(
            Parameter(p.name, _KINDS[p.kind], None if p.default is p.empty else "0")
            for p in inspect.signature(function).parameters.values()
        )
    )


def _received(function, arguments):
    values = range(1, len(arguments.positional) + 1)
    try:
        return function(*values, **{name: name for name in arguments.keywords})
    except TypeError:
        return None


def test_a_call_breaks_if_it_now_raises_and_not_if_it_is_received_as_before():
    dice, raised, alike = random.Random(6), 0, 0
    for _ in range(800):
        old, new = _function(dice), _function(dice)
        for _ in range(12):
            keywords = tuple(dice.sample("abcd", dice.randint(0, 2)))
            arguments = Call(("_",) * dice.randint(0, 3), keywords)
            before, after = _received(old, arguments), _received(new, arguments)
            if before is None:
                continue
            issues = Rebinding(_signature(old), _signature(new), (), arguments).outcomes()
            breaks = [issue for issue in issues if issue.status is Status.BREAK]
            case = inspect.signature(old), inspect.signature(new), arguments
            if after is None:
                raised += 1
                assert breaks, case
                assert breaks[0].raises is TypeError, case
            elif all(after.get(name) == value for name, value in before.items() if value):
                alike += 1
                assert not breaks, case
    assert min(raised, alike) > 100


def test_every_outcome_is_put_into_words():
    dice, rules = random.Random(7), set()
    for _ in range(3000):
        old, new = _signature(_function(dice)), _signature(_function(dice))
        keywords = tuple(dice.sample("abcd", dice.randint(0, 2)))
        call = Call(("_",) * dice.randint(0, 3), keywords)
        for outcome in Rebinding(old, new, (), call).outcomes():
            assert "None" not in str(outcome.said), (old, new, call)
            assert (outcome.parameter is None) == (outcome.rule is None), (old, new, call)
            rules.add(outcome.rule)
    assert len(rules) > 8


@pytest.mark.parametrize(
    ("old", "new", "call", "rule", "raises"),
    [
        ("a, b", "a, *rest", Call(("_", "_")), "parameter-absorbed", None),
        ("a, b", "a, *rest, b", Call(("_", "_")), "parameter-kind-narrowed", TypeError),
        ("a, *rest", "a, b=0", Call(("_", "_")), None, None),
        ("*rest, a=0", "a=0, *rest", Call(("_",), ("a",)), "parameter-moved", TypeError),
        # The doubt about the first argument gives way to the break in the second.
        ("cache=0, b=0, c=0", "debug=0, c=0, b=0", Call(("_", "_")), "parameter-moved", None),
    ],
)
def test_first_outcome(old, new, call, rule, raises):
    old, new = (_signature(eval(f"lambda {each}: ...")) for each in (old, new))
    outcomes = [(each.rule, each.raises) for each in Rebinding(old, new, (), call).outcomes()]
    assert outcomes[:1] == ([(rule, raises)] if rule else [])
