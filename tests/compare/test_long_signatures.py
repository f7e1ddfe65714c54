"""A report on a long signature grows no faster than the signature."""

import pytest

import semverguard
from semverguard.compare.calls import MAX_SPELLED_PARAMETERS


def _changes(folder, old, new):
    for side, text in (("old", old), ("new", new)):
        (folder / side / "lib").mkdir(parents=True)
        (folder / side / "lib/__init__.py").write_text(text)
    return semverguard.diff(folder / "old", folder / "new", folder=folder, cache=False).changes


def _function(template, size, whole="{}"):
    parameters = ", ".join(template.format(n) for n in range(size))
    return f"def f({whole.format(parameters)}): ...\n"


@pytest.mark.parametrize(
    ("old", "new", "whole", "rule"),
    [
        ("a{}=0", "a{}", "{}", "parameter-made-required"),
        ("a{}", "b{}", "{}", "parameter-renamed"),
        ("a{}", "a{}", "*, {}", "parameter-kind-narrowed"),
        ("a{}", "a{}", "{}, /", "parameter-kind-narrowed"),
        ("a{}=0", "a{}=1", "{}", "default-changed"),
    ],
)
def test_each_change_is_told_briefly(tmp_path, old, new, whole, rule):
    size = MAX_SPELLED_PARAMETERS + 1
    changes = _changes(tmp_path, _function(old, size), _function(new, size, whole))
    assert [change.rule for change in changes] == [rule] * size
    for change in changes:
        assert change.before.startswith(f"(..., {change.parameter}")
        assert len(change.before + change.after + change.witness) < 120


@pytest.mark.parametrize(
    ("old", "new", "witness"),
    [
        ("{}, x", "{}, y", "lib.f(x=x, **kwargs)"),
        ("{}, /, x", "{}, /, y", "lib.f(*args, x=x, **kwargs)"),
        ("{}, x=0", "{}, x", "lib.f(**kwargs)  # without x"),
        ("{}, x", "{}, *, x", "lib.f(*args, **kwargs)  # with x"),
    ],
)
def test_a_witness_unpacks_the_other_arguments(tmp_path, old, new, witness):
    [change] = _changes(tmp_path, _function("a{}", 300, old), _function("a{}", 300, new))
    assert change.witness == witness


def test_a_signature_at_the_limit_is_shown_whole(tmp_path):
    old, new = (_function(each, MAX_SPELLED_PARAMETERS) for each in ("a{}=0", "a{}"))
    change = _changes(tmp_path, old, new)[0]
    assert (f"def f{change.before}: ...\n", f"def f{change.after}: ...\n") == (old, new)


def test_long_overloads_are_still_held_to_each_keyword(tmp_path):
    def module(size):
        forms = (_function("x", 1), _function("a{}=0", size, "*, {}"))
        overloads = "".join(f"@overload\n{form}" for form in forms)
        return f"from typing import overload\n{overloads}def f(*args, **kwargs): ...\n"

    [change] = _changes(tmp_path, module(300), module(299))
    assert (change.rule, change.witness) == ("overload-removed", "lib.f(a299=a299)")
