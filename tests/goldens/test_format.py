"""Format 1 is a promise: what it could say must read the same for ever. Only add to this file."""

import re
from pathlib import Path

from semverguard.goldens.reader import GoldenReader
from semverguard.goldens.schema import ENUMS, MESSAGES
from semverguard.model.api import Binding, CallStyle, Form, Kind, Member, Role
from semverguard.model.types import Named
from tests.goldens.test_reader import read, tree

TOKENS = {
    "Binding": "UNKNOWN STATIC INSTANCE CLASS UNMARKED",
    "Style": "UNKNOWN PLAIN ASYNC ASYNC_GENERATOR CONTEXT_MANAGER ASYNC_CONTEXT_MANAGER ENTERABLE",
    "Kind": "MODULE CLASS FUNCTION ATTRIBUTE PROTO_FIELD UNKNOWN",
    "Role": "ORDINARY ABSTRACT DECLARED CONDITIONAL ENUM_VALUE REQUIRED_KEY OPTIONAL_KEY "
    "MODULE_ALIAS SERVED",
    "Form": "MODULE CLASS ENUM PROTOCOL NAMED_TUPLE TYPED_DICT PROTO",
    "Answer": "UNKNOWN YES NO",
}
MODULE = r"""# semverguard golden, format 1, from source. Do not edit.
path: "lib"
requires_python: ">=3.11"
tf_module {
  open_because: "an opaque __getattr__"
  has_all: true
  member {
    name: "LIMIT"
    mtype: "<type \'int\'>"
    role: SERVED
    writable: NO
    annotation: "Final"
    value: "10"
    deprecation: ""
  }
  member {
    name: "old"
    mtype: "<type \'module\'>"
    role: MODULE_ALIAS
    target: "lib.new"
  }
  member_method {
    name: "fetch"
    argspec: "args=[\'url\', \'tries\'], varargs=None, keywords=None, defaults=[\'1\'], "
    style: ASYNC
    parameter: "url: Literal[\'a \\= b\']"
    parameter: "/"
    parameter: "*"
    parameter: "tries: str = \'1\'"
    returns: "bytes"
    overload {
      parameter: "**options"
      returns: "None"
    }
    shim: "retries"
    wrapper: "retry"
  }
  importable: "get = lib.fetch"
  importable: "os"
  importable: "same = lib.helper"
  importable_member {
    name: "Base"
    mtype: "<type \'type\'>"
    tf_class {
      is_instance: "<class \'lib._base.Base\'>"
      member {
        name: "LIMIT"
      }
    }
  }
  importable_method {
    name: "helper"
    argspec: "args=[\'x\'], varargs=None, keywords=None, defaults=None"
  }
}
"""
CLASS = r"""# semverguard golden, format 1, from source. Do not edit.
path: "lib.Point"
tf_class {
  is_instance: "<class \'lib._shapes.Point\'>"
  is_instance: "<type \'tuple\'>"
  is_instance: "<type \'object\'>"
  form: NAMED_TUPLE
  tuple_field: "x"
  hashable: NO
  runtime_checkable: true
  sets_attributes: true
  member {
    name: "x"
    kind: ATTRIBUTE
    type: "partial"
  }
  member_method {
    name: "origin"
    argspec: "args=[], varargs=None, keywords=None, defaults=None"
    method_kind: STATIC
  }
}
"""


def test_the_tokens_are_those_of_the_format():
    """Released readers refuse a token that they do not know, so a new one raises `FORMAT`."""
    for name, tokens in TOKENS.items():
        assert set(tokens.split()) == set(ENUMS[name])


def test_every_field_is_documented():
    page = (Path(__file__).parents[2] / "docs/goldens.md").read_text(encoding="utf-8")
    fields = {*MESSAGES["Golden"], *MESSAGES["Scope"], *MESSAGES["Member"]}
    assert fields - set(re.findall(r"`(\w+)`", page)) == set()


def test_a_module_of_format_1():
    lib = read(MODULE)["lib"]
    fetch = lib.members["fetch"]
    assert (str(lib.open_because), lib.has_all) == ("an opaque __getattr__", True)
    assert str(fetch.signature) == "(url: Literal['a = b'], /, *, tries: str = '1') -> bytes"
    assert list(map(str, fetch.overloads)) == ["(**options) -> None"]
    assert (fetch.style, fetch.shims, fetch.wrappers) == (CallStyle.ASYNC, ("retries",), ("retry",))
    assert lib.members["old"] == Member(Kind.MODULE, Role.MODULE_ALIAS, origin="lib.new")
    assert lib.members["LIMIT"] == Member(
        Kind.ATTRIBUTE,
        Role.SERVED,
        "",
        writable=False,
        type="int",
        value="10",
        annotation=Named("Final"),
    )


def test_importable_names_of_format_1():
    api = GoldenReader().read(tree(MODULE)).api
    lib = api.surfaces[""]["lib"]
    assert lib.importable["get"].signature == lib.members["fetch"].signature
    assert lib.importable["os"] == Member(Kind.UNKNOWN)
    assert [str(lib.importable[name].signature) for name in ("helper", "same")] == ["(x)", "(x)"]
    assert list(api.definitions[lib.importable["Base"].origin].members) == ["LIMIT"]
    assert (list(api.surfaces[""]), lib.locate("LIMIT").line) == (["lib"], 8)


def test_a_class_of_format_1():
    point = read(CLASS)["lib.Point"]
    assert (point.form, point.fields, point.hashable) == (Form.NAMED_TUPLE, ("x",), False)
    assert (point.origin, point.bases) == ("lib._shapes.Point", ("tuple",))
    assert point.runtime_checkable and point.sets_attributes
    assert point.members["x"] == Member(Kind.ATTRIBUTE, type="partial")
    assert point.members["origin"].binding is Binding.STATIC
