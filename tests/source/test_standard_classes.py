"""The table of standard classes, held against typeshed."""

import sys

import msgspec
import pytest

from semverguard.releases.readers import Readers
from semverguard.source.standard_classes import TABLE, fresh_table, is_listed


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="later Pythons have more built-in names")
def test_the_table_is_fresh():
    is_fresh = TABLE.read_text("utf-8") == fresh_table()
    assert is_fresh, "Run `python -m semverguard.source.standard_classes`."


def test_the_table_answers_as_typeshed_does_and_without_the_reader():
    names = ("KeyError", "dict", "typing.Deque", "typing.list", "collections.abc", "enum.IntEnum")
    unknown = ("typing.Generic", "typing.NoSuchName", "re.compile")
    readers = Readers(cache=False)
    answers = {name: readers.look_up(name) for name in (*names, *unknown)}
    assert "source" not in vars(readers)
    assert [name for name, scope in answers.items() if scope is None] == list(unknown)
    for name, scope in answers.items():
        read = readers.source.foreign.look_up(name)
        assert msgspec.json.encode(scope) == msgspec.json.encode(read), name


def test_any_other_standard_class_is_read_from_typeshed():
    assert not is_listed("json.JSONEncoder")
    assert "iterencode" in Readers(cache=False).look_up("json.JSONEncoder").members


def test_a_dependency_that_is_not_at_hand_needs_no_reader():
    readers = Readers(cache=False)
    assert readers.look_up("binder.Object") is None
    assert "source" not in vars(readers)
    assert "model_dump" in readers.look_up("pydantic.BaseModel").members
