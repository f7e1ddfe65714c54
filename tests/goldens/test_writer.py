from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format
from hypothesis import HealthCheck, given, settings
from msgspec.structs import asdict, fields, replace

from semverguard.goldens import authority, layout
from semverguard.goldens.header import Header
from semverguard.goldens.reader import GoldenReader
from semverguard.goldens.writer import file_name, write_goldens
from semverguard.model.api import (
    REVISION,
    Api,
    Binding,
    CallStyle,
    Form,
    Kind,
    Location,
    Member,
    Parameter,
    Role,
    Scope,
    Signature,
)
from semverguard.trees.tree import MemoryTree
from tests.cases import compare
from tests.goldens import strategies

seeded = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


def read_back(api, dialect="semverguard"):
    files = write_goldens(api, Header(dialect=dialect, revision=REVISION))
    tree = MemoryTree({name: text.encode() for name, text in files.items()}, "new")
    return GoldenReader().read(tree).api


def contents(api):
    return {
        path: asdict(scope)
        | {
            "location": None,
            "lines": None,
            "origin": None,
            "open_because": scope.open_because and scope.open_because.how,
        }
        | {"members": {name: replace(each, origin=None) for name, each in scope.members.items()}}
        for path, scope in api.surfaces[""].items()
    }


def with_members(**members):
    return Api("python", {"": {"lib": Scope(Form.MODULE, members)}})


@seeded
@given(strategies.apis)
def test_round_trip(api):
    again = read_back(api)
    assert (contents(again), again.requires_python) == (contents(api), api.requires_python)
    assert not compare(api, again).causes
    for text in write_goldens(api, Header(revision=REVISION)).values():
        assert layout.parse(text) == authority.parse(text)


def test_the_format_keeps_up_with_the_model():
    """A new field must be drawn in `strategies`, so that the round trip shows it to be written."""
    places = {"location", "lines", "origin"}
    varied = {kind: set() for kind in (Parameter, Signature, Member, Scope, Api)}

    def note(value):
        if type(value) in varied:
            for field in fields(value):
                if getattr(value, field.name) != field.default:
                    varied[type(value)].add(field.name)
                note(getattr(value, field.name))
        elif isinstance(value, dict | tuple):
            for item in value.values() if isinstance(value, dict) else value:
                note(item)

    seeded(given(strategies.apis)(lambda api: note(api)))()
    not_recorded = places | {
        "warnings",
        "definitions",
        "revision",
        "modules",
        "shared",
        "name_filter",
        "strings",
        "presumed_in",
        "body",
        "loading",
        "supertypes",
    }
    not_recorded |= {"gives", "distribution", "base_origins", "scripts"}  # The cases show these.
    for kind, names in varied.items():
        assert set(kind.__struct_fields__) - names - not_recorded == set()


def tensorflow_schema():
    """TFAPIObject as TensorFlow declared it before `method_kind`, protos aside."""
    body = {"*member": "Member", "*member_method": "Method"}
    messages = {
        "Member": {"name": None, "mtype": None},
        "Method": {"name": None, "path": None, "argspec": None},
        "Module": body,
        "Class": {"*is_instance": None, **body},
        "Object": {"path": None, "tf_module": "Module", "tf_class": "Class"},
    }
    file = descriptor_pb2.FileDescriptorProto(name="api.proto")
    for name, declared in messages.items():
        message = file.message_type.add(name=name)
        for number, (key, inner) in enumerate(declared.items(), 1):
            message.field.add(
                name=key.lstrip("*"),
                number=number,
                label="LABEL_REPEATED" if key[0] == "*" else "LABEL_OPTIONAL",
                type="TYPE_MESSAGE" if inner else "TYPE_STRING",
                type_name=inner and f".{inner}",
            )
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Object"))


@settings(seeded, max_examples=40)
@given(strategies.apis)
def test_the_tensorflow_dialect_fits_its_schema(api):
    schema = tensorflow_schema()
    texts = write_goldens(api, Header(dialect="tensorflow")).values()
    assert {text_format.Parse(text, schema()).path for text in texts} == set(api.surfaces[""])
    again = read_back(api, "tensorflow").surfaces[""]
    assert all(
        again[path].members.keys() >= s.members.keys() for path, s in api.surfaces[""].items()
    )


def test_plain_code_needs_no_extra_fields():
    signature = Signature((Parameter("path"), Parameter("mode", default="'r'")))
    load = Member(
        Kind.FUNCTION,
        signature=signature,
        binding=Binding.STATIC,
        style=CallStyle.PLAIN,
        origin="lib._io.load",
        location=Location("lib/_io.py", 3),
    )
    assert write_goldens(with_members(load=load), Header()) == {
        "lib.pbtxt": r"""# semverguard golden, format 2, from source. Do not edit.
path: "lib"
tf_module {
  member_method {
    name: "load"
    argspec: "args=[\'path\', \'mode\'], varargs=None, keywords=None, defaults=[\'r\'], "
  }
}
"""
    }


def test_a_module_alias_keeps_its_target():
    alias = Member(Kind.MODULE, Role.MODULE_ALIAS, origin="lib")
    assert read_back(with_members(old=alias)).surfaces[""]["lib"].members["old"] == alias


def test_file_names_differ_on_every_file_system():
    assert file_name("lib.RNNCell") == "lib.-r-n-n-cell.pbtxt"
    paths = ["a.É", "a.é", "a.e\u0301", "a.B", "a.b", "a.-b", "a./", "x" * 300, "x" * 301]
    names = {file_name(path).lower() for path in paths}
    assert len(names) == len(paths)
    assert all(name.isascii() and len(name) < 255 and "/" not in name for name in names)
