import pytest

from semverguard.goldens.argspec import read_argspec
from semverguard.goldens.defaults import read_default
from semverguard.goldens.schema import MalformedError
from semverguard.model.api import Signature


@pytest.mark.parametrize(
    ("arguments", "rest", "signature"),
    [
        ("", "varargs=None, keywords=None, defaults=None", "()"),
        ("'a'", "varargs=args, keywords=kwargs, defaults=None", "(a, *args, **kwargs)"),
        ("'a', 'b'", "varargs=None, keywords=None, defaults=['(1, 2)'], ", "(a, b=(1, 2))"),
        ("'a', 'b'", "varargs=None, keywords=None, defaults=['', ', '], ", "(a='', b=', ')"),
        ("u'a'", "varargs=None, keywords=None, defaults=[u'x']", "(a='x')"),
        ("'a'", r"varargs=None, keywords=None, defaults=['\', \'\n'], ", "(a=\"', '\\n\")"),
        ("'a'", "varargs=None, keywords=None, defaults=[\"<d: 'f'>\"], ", "(a=\"<d: 'f'>\")"),
        ("'a'", "varargs=None, keywords=None, defaults=['float('-inf')'], ", "(a='-inf')"),
        ("'a'", "varargs=None, keywords=None, defaults=[None]", "(a=None)"),
    ],
)
def test_argspecs(arguments, rest, signature):
    assert str(Signature(read_argspec(f"args=[{arguments}], {rest}"))) == signature


@pytest.mark.parametrize(
    "text",
    [
        "args=['a'], varargs=None",
        "args=[a], varargs=None, keywords=None, defaults=None",
        "args=['a'], varargs=None, keywords=None, defaults=['1', '2'], ",
        "args=['a'], varargs=None, keywords=None, defaults=['1], ",
    ],
)
def test_bad_argspecs(text):
    with pytest.raises(MalformedError):
        read_argspec(text)


@pytest.mark.parametrize(
    ("recorded", "default"),
    [
        ("None", "None"),
        ("1e-3", "0.001"),
        ("10L", "10"),
        ("(u'10L', 2L)", "('10L', 2)"),
        ("set(['b', 'a'])", "{'a', 'b'}"),
        ("relu", "'relu'"),
        ("[UNK]", "'[UNK]'"),
        ("<pad>", "'<pad>'"),
        ("model.png", "'model.png'"),
        ("1e999", "'1e999'"),
        ("Mode.READ", "<Mode.READ>"),
        ("<Mode.READ: 1>", "<Mode.READ>"),
        ("<object object at 0x7f00>", "<object object instance>"),
        ("<lib.ops.Ones object instance>", "<Ones object instance>"),
        ("<type 'int'>", "<class 'int'>"),
        ("Required()", "Required()"),
    ],
)
def test_defaults(recorded, default):
    assert read_default(recorded) == default
