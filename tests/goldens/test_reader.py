import pytest

from semverguard.errors import SemverguardError
from semverguard.goldens.reader import GoldenReader
from semverguard.model.api import Binding, Form, Kind, Location, Member, Role
from semverguard.trees.tree import MemoryTree

FOLDER = "api/golden"


def member(name, mtype):
    return f'  member {{\n    name: "{name}"\n    mtype: "{mtype}"\n  }}\n'


def method(name, args=None, extra=""):
    spec = f'    argspec: "args={args}, varargs=None, keywords=None, defaults=None"\n'
    return f'  member_method {{\n    name: "{name}"\n{"" if args is None else spec}{extra}  }}\n'


def module(path, *members):
    return f'path: "{path}"\ntf_module {{\n{"".join(members)}}}\n'


def cls(path, ancestry, *members):
    lines = "".join(f'  is_instance: "{name}"\n' for name in ancestry)
    return f'path: "{path}"\ntf_class {{\n{lines}{"".join(members)}}}\n'


def tree(*texts):
    contents = (text.encode() if isinstance(text, str) else text for text in texts)
    return MemoryTree({f"{FOLDER}/{n}.pbtxt": each for n, each in enumerate(contents)}, "v1")


def read(*texts):
    return GoldenReader().read(tree(*texts)).api.surfaces[""]


LIB = module("lib", member("LIMIT", "<type 'int'>"), method("load", ["path"]))
PROTO = """\
path: "lib.Job"
tf_proto {
  descriptor {
    name: "Job"
    field {
      name: "ids"
      number: 1
      label: LABEL_REPEATED
      type: TYPE_INT64
      options {
        packed: true
      }
    }
    field {
      name: "step"
      number: 2
      label: LABEL_OPTIONAL
      type: TYPE_MESSAGE
      type_name: ".lib.Job.Step"
      oneof_index: 0
    }
    field {
      name: "note"
      number: 3
      label: LABEL_OPTIONAL
      type: TYPE_STRING
      oneof_index: 1
      proto3_optional: true
    }
    nested_type {
      name: "Step"
      field {
        name: "ids"
        number: 7
        label: LABEL_REQUIRED
        type: TYPE_BOOL
      }
    }
    enum_type {
      name: "State"
      value: {
        name: "LOST"
        number: -1
      }
    }
    oneof_decl {
      name: "work"
    }
    oneof_decl {
      name: "_note"
    }
  }
}
"""


@pytest.mark.parametrize(
    ("args", "extra", "binding", "signature"),
    [
        (["self", "x"], "", Binding.INSTANCE, "(x)"),
        (["cls", "x"], "", Binding.CLASS, "(x)"),
        (["instance", "x"], "", Binding.UNMARKED, "(instance, x)"),
        ([], "", Binding.UNMARKED, "()"),
        (["self", "x"], "    method_kind: STATIC\n", Binding.STATIC, "(self, x)"),
        (["this", "x"], "    method_kind: INSTANCE\n", Binding.INSTANCE, "(x)"),
        (None, "", Binding.UNMARKED, "None"),
    ],
)
def test_receivers(args, extra, binding, signature):
    found = read(cls("lib.A", [], method("f", args, extra)))["lib.A"].members["f"]
    assert (found.binding, str(found.signature), found.style) == (binding, signature, None)


def test_a_module_function_keeps_an_argument_called_self():
    found = read(module("lib", method("eq", ["self", "other"])))["lib"].members["eq"]
    assert (found.binding, str(found.signature)) == (Binding.STATIC, "(self, other)")


@pytest.mark.parametrize(
    ("name", "mtype", "expected"),
    [
        ("x", "<type 'module'>", Member(Kind.MODULE)),
        ("x", "<class 'lib.util.LazyLoader'>", Member(Kind.MODULE)),
        ("X", "<class 'abc.ABCMeta'>", Member(Kind.CLASS)),
        ("X", "<class 'enum.EnumType'>", Member(Kind.CLASS)),
        ("x", "<type 'property'>", Member(Kind.ATTRIBUTE)),
        ("x", "<class 'collections._tuplegetter'>", Member(Kind.ATTRIBUTE)),
        ("X", "<type 'int'>", Member(Kind.ATTRIBUTE, type="int")),
        ("X", "<class 'int'>", Member(Kind.ATTRIBUTE, type="int")),
        ("int8", "<class 'lib.dtypes.DType'>", Member(Kind.ATTRIBUTE, type="DType")),
        ("RED", "<enum 'Colour'>", Member(Kind.ATTRIBUTE, type="Colour")),
        ("x", "<class 'functools.partial'>", Member(Kind.UNKNOWN)),
        ("Bench", "<class 'lib._Registrar'>", Member(Kind.UNKNOWN)),
        ("Name", "typing.Union", Member(Kind.UNKNOWN)),
    ],
)
def test_mtypes(name, mtype, expected):
    assert read(module("lib", member(name, mtype)))["lib"].members[name] == expected


def test_a_member_with_a_golden_of_its_own_is_a_class():
    surface = read(module("lib", member("bench", "<class 'lib._Registrar'>")), cls("lib.bench", []))
    assert surface["lib"].members["bench"] == Member(Kind.CLASS)


def test_ancestry():
    names = ["<class 'a.P'>", "<class 'a.P'>", "<class 'a.B'>", "<type 'exceptions.Exception'>"]
    surface = read(cls("lib.P", names), cls("lib.Q", ["<class 'a.Q'>", "<type 'object'>"]))
    cut, whole = surface["lib.P"], surface["lib.Q"]
    assert (cut.origin, cut.bases, cut.bases_complete) == ("a.P", ("a.B", "Exception"), False)
    assert (whole.bases, whole.bases_complete, whole.hashable) == ((), True, None)


def test_enums():
    scope = read(cls("lib.E", ["<enum 'E'>"], member("A", "<enum 'E'>")))["lib.E"]
    assert (scope.form, scope.members["A"].role) == (Form.ENUM, Role.ENUM_VALUE)


def test_protos():
    surface = read(PROTO)
    fields = {name: (each.type, each.value) for name, each in surface["lib.Job"].members.items()}
    assert fields == {
        "ids": ("repeated int64", "1"),
        "step": ("optional lib.Job.Step in oneof work", "2"),
        "note": ("optional string", "3"),
        "Step": (None, None),
        "State": (None, None),
    }
    assert surface["lib.Job.Step"].members["ids"].role is Role.REQUIRED_KEY
    assert surface["lib.Job.State"].members["LOST"].value == "-1"
    assert [surface[path].locate("ids").line for path in ("lib.Job", "lib.Job.Step")] == [6, 33]


@pytest.mark.parametrize("order", [1, -1])
def test_a_nested_message_may_have_its_own_file(order):
    own = 'path: "lib.Job.Step" tf_proto { descriptor { name: "Step" field { name: "own" } } }'
    assert list(read(*[PROTO, own][::order])["lib.Job.Step"].members) == ["own"]


def test_members_are_located():
    assert read(LIB)["lib"].locate("load") == Location(f"{FOLDER}/0.pbtxt", 8)


@pytest.mark.parametrize(
    "text",
    [
        LIB.replace("\n", "\r\n"),
        "\ufeff" + LIB,
        LIB.rstrip(),
        LIB.replace("\n", "  \n\n"),
        LIB.replace("  ", "\t"),
        LIB.replace("\n", " "),
        "# A title\n" + LIB.replace("  member_m", "  # A comment\n  member_m"),
        LIB.replace("    mtype", '    future { depth: 3 }\n    novel: "x"\n    mtype'),
    ],
)
def test_spellings_read_alike(text):
    api = GoldenReader().read(tree(text)).api
    assert (api.surfaces[""]["lib"].members, api.warnings) == (read(LIB)["lib"].members, ())


@pytest.mark.parametrize(
    "text",
    [
        "1\n2\n3\n|\n" + LIB.replace("  ", "") + "|\n",
        "Don't track it\n12 lines\nPlaintext\n" + LIB.replace("\n", "\n|\n|\n"),
        "".join(f"{n} | {line}" for n, line in enumerate(LIB.splitlines(keepends=True), 1)),
        f"```pbtxt\n{LIB}```\n",
    ],
)
def test_a_pasted_golden_reads_with_a_warning(text, tmp_path):
    (tmp_path / "pasted.txt").write_text(text)
    api = GoldenReader().read_file(tmp_path / "pasted.txt")
    assert api.surfaces[""]["lib"].members == read(LIB)["lib"].members
    assert ["pasted" in warning for warning in api.warnings] == [True]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "empty"),
        (LIB[:-30], 9, "cut short"),
        (LIB[:-2], 10, "cut short"),
        ('path: "lib"\n', 1, "exactly one"),
        (LIB.partition("\n")[2], 1, "`path`"),
        (LIB + LIB, 12, "not valid text format"),
        (LIB.replace("  member_m", "<<<<<<< HEAD\n  member_m"), 7, "merge conflict"),
        (LIB.replace("load", "LIMIT"), 8, "listed twice"),
        (LIB.replace("varargs", "stars"), 8, "argspec"),
        (LIB.replace("['path']", "['a', 'a']"), 8, "two parameters"),
        (LIB.encode().replace(b"load", b"l\xf6ad"), 8, "UTF-8"),
        (LIB.encode("utf-16"), 1, "UTF-8"),
        (PROTO.replace("oneof_index: 0", "oneof_index: 5"), 15, "oneof"),
        ('path: "a" tf_proto { descriptor {' + "nested_type {" * 3000, 1, "nested"),
        ("# semverguard golden, format 3, from source.\n" + LIB, 1, "Upgrade"),
        ("# semverguard golden, format 3\nmodule lib: <new syntax>\n", 1, "Upgrade"),
        (module("other"), 1, "as api/golden/0.pbtxt does"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_damage_is_an_error_with_file_and_line(text, line, cause):
    with pytest.raises(SemverguardError) as caught:
        read(module("other"), text)
    assert (caught.value.path, caught.value.line) == (f"{FOLDER}/1.pbtxt", line)
    assert cause in caught.value.message


def test_what_two_trees_share_is_one_object():
    reader = GoldenReader()
    shared = method("fit", ["self"])
    old, new = (
        reader.read(tree(LIB, cls("lib.A", [], shared, *added))).api.surfaces[""]
        for added in ([], [method("stop", ["self"])])
    )
    assert old["lib"] is new["lib"]
    assert old["lib.A"].members["fit"] is new["lib.A"].members["fit"]
