import pytest

from semverguard.model.witness import witness_of
from tests.cases import api_of, compare

LONG = " | ".join(f"Schema{number}" for number in range(8))


def only_change(old, new):
    [(change,)] = compare(api_of({"lib.py": old}), api_of({"lib.py": new})).causes
    return change


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("color=True", "colour=True", "color renamed to colour"),
        ("mix_stderr=True", "catch_errors=True", "mix_stderr replaced by catch_errors"),
        ("a, b", "b, a", "a and b changed places"),
        ("a: int", "a: int | str", "type of a changed from int to int | str"),
        (f"a: {LONG}", f"a: {LONG} | Extra", "type of a gained Extra"),
        (f"a: {LONG} | Old", f"a: {LONG} | New", "type of a lost Old and gained New"),
    ],
)
def test_message(old, new, message):
    assert str(only_change(f"def f({old}): ...", f"def f({new}): ...").fact.said) == message


@pytest.mark.parametrize(
    ("cls", "variable"),
    [
        ("BaseHTTPClient", "base_http_client"),
        ("DType", "dtype"),
        ("Lib", "my_lib"),
        ("Tuple", "my_tuple"),
    ],
)
def test_a_witness_names_its_instance_without_hiding_another_name(cls, variable):
    change = only_change(f"class {cls}:\n def f(self): ...", f"class {cls}: ...")
    assert witness_of(change) == f"{variable}.f()"


def test_a_lost_base_is_named_as_the_class_that_typing_stands_for():
    old = "import typing\nclass Rows(typing.List[int]):\n def __init__(self): ..."
    change = only_change(old, "class Rows: ...")
    assert str(change.fact.said) == "no longer derives from list"
