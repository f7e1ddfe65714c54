"""What we read of generated records is what the real libraries make of them.

RECORD_EXAMPLES=5000 in the environment tries that many hierarchies for each maker.
"""

import dataclasses
import inspect
import os
import random
import re
import sys
import types
import warnings
import weakref
from contextlib import suppress

import attrs
import msgspec
import pydantic
import pytest

from semverguard.model.api import CONSTRUCTOR, Form
from tests.cases import api_of
from tests.source import written_records as written

EXAMPLES = int(os.environ.get("RECORD_EXAMPLES", "60"))
MAKERS = {name: each for name, each in vars(written).items() if isinstance(each, written.Maker)}
_KEYWORDS = [
    *written.NAMES,
    *(f"{n.lstrip('_')}_{end}" for n in written.NAMES for end in ("alias", "in", "out", "path")),
    *("e", "A", "bTwo", "BTwo", "C", "D"),
]


def hierarchy(maker, seed, module):
    """The source of four classes that the library accepts. They are built in `module`."""
    dice = random.Random(seed)
    source = f"{written.HEADER}{maker.imports}\n"
    exec(source, vars(module))
    names = []
    while len(names) < 4:
        text = written.statement(dice, maker, f"C{len(names)}", names)
        if re.search(maker.accident, source + text):
            continue
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            exec(text, vars(module))
            inspect.signature(getattr(module, f"C{len(names)}"))
            names.append(f"C{len(names)}")
            source += text
    return source, names


def fields_of(cls):
    if attrs.has(cls):
        return list(attrs.fields_dict(cls))
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls)]
    if issubclass(cls, msgspec.Struct):
        return cls.__struct_fields__
    if issubclass(cls, pydantic.BaseModel):
        return list(cls.model_fields)
    return list(getattr(cls, "_fields", None) or getattr(cls, "__fields__", ()))


def validates(cls):
    return hasattr(cls, "__pydantic_validator__") or hasattr(cls, "__config__")


def errors_of(cls, **arguments):
    try:
        cls(**arguments)
    except ValueError as error:
        return [each["type"].removeprefix("value_error.") for each in error.errors()]
    return []


def keywords_of(cls):
    """Whether each keyword that pydantic reads fills a required field. Its signatures omit some."""
    lacking = errors_of(cls).count("missing")
    found = {keyword: errors_of(cls, **{keyword: ["no number"]}) for keyword in _KEYWORDS}
    return {
        keyword: errors.count("missing") < lacking
        for keyword, errors in found.items()
        if any("int" in error for error in errors)
    }


def works(action, *arguments):
    try:
        action(*arguments)
    except (TypeError, ValueError, dataclasses.FrozenInstanceError, attrs.exceptions.FrozenError):
        return False
    except AttributeError:  # An immutable struct or tuple, or else a field that was never set.
        return action is not setattr
    return True


def _field(keyword):
    return keyword.lstrip("_")[0].lower()


def really(cls):
    parameters = inspect.signature(cls).parameters.values()
    places = [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]
    if validates(cls):
        keywords = keywords_of(cls)
    else:
        keywords = {p.name: p.default is p.empty for p in parameters}
    instance = cls(**{keyword: [1] if "path" in keyword else 1 for keyword in keywords})
    return {
        "positions": list(map(_field, places)),
        "keywords": sorted(keywords),
        "required": sorted({_field(keyword) for keyword in keywords if keywords[keyword]}),
        "hashable": works(hash, instance),
        "layout": (hasattr(instance, "__dict__"), works(weakref.ref, instance)),
        "ordered": works(lambda: instance < instance),
        "match_args": getattr(cls, "__match_args__", ()),
        "writable": {
            name: works(setattr, instance, name, 1) for name in fields_of(cls) if name[0] != "_"
        },
    }


def as_read(scope, fields):
    constructor = scope.members[CONSTRUCTOR]
    parameters = constructor.signature.parameters
    return {
        "positions": [_field(p.name) for p in parameters if p.takes_position],
        "keywords": sorted({*(p.name for p in parameters), *constructor.shims}),
        "required": sorted(_field(p.name) for p in parameters if p.is_required),
        "hashable": scope.hashable,
        "layout": (scope.has_dict, scope.has_weakref),
        "ordered": "__lt__" in scope.members or scope.form is Form.NAMED_TUPLE,
        "match_args": scope.match_args or (),
        "writable": {name: getattr(scope.members.get(name), "writable", None) for name in fields},
    }


def mismatches(maker, seed, module):
    """For each class that is misread: the source, its name, what we read, and what is so."""
    source, names = hierarchy(maker, seed, module)
    surface = api_of({"lib/__init__.py": source}).surfaces[""]
    for name in names:
        try:
            truth = really(getattr(module, name))
        except attrs.exceptions.FrozenError:
            continue  # It is frozen against the constructor that it inherits.
        # Where a class attribute has a field's name, assignments go by accidents of storage.
        for hidden in re.findall(r"^    (\w+)(?: = 1$|: ClassVar|: Final)", source, re.M):
            truth["writable"].pop(hidden, None)
        read = as_read(surface[f"lib.{name}"], truth["writable"])
        if maker in (written.PYDANTIC, written.PYDANTIC_1):
            del read["layout"], truth["layout"]  # A model's is not read.
        if read != truth:
            yield source, name, read, truth


@pytest.mark.parametrize("maker", MAKERS)
def test_a_record_is_read_as_its_library_builds_it(maker, monkeypatch):
    if maker == "PYDANTIC_1" and sys.version_info >= (3, 14):
        pytest.skip("pydantic 1 does not support this Python")
    for seed in range(EXAMPLES):
        module = types.ModuleType("generated_records")
        monkeypatch.setitem(sys.modules, module.__name__, module)
        for source, name, read, truth in mismatches(MAKERS[maker], seed, module):
            assert read == truth, f"{name}, with seed {seed}, in:\n{source}"
