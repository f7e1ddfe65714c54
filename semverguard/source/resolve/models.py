"""The record makers that work through a base class: pydantic and msgspec."""

from collections.abc import Iterable
from enum import Enum, auto
from functools import cache

from packaging.version import Version

from semverguard.model.api import Form, Kind, Member, Scope


class Maker(Enum):
    PYDANTIC_1 = auto()  # A field that may be None needs no default.
    PYDANTIC_2 = auto()
    MSGSPEC = auto()


_PYDANTIC_PACKAGES = ("pydantic", "pydantic_settings")
_PYDANTIC_CALLS = ("Field", "PrivateAttr", "ConfigDict", "SettingsConfigDict")
_PYDANTIC_BASES = ("BaseModel", "BaseSettings", "GenericModel")
_PYDANTIC_NAMES = """
    construct copy dict from_orm json parse_file parse_obj parse_raw schema schema_json validate
    update_forward_refs __eq__ __iter__ __class_getitem__ __init__
"""
_PYDANTIC_2_NAMES = """
    model_computed_fields model_config model_construct model_copy model_dump model_dump_json
    model_extra model_fields model_fields_set model_json_schema model_parametrized_name
    model_post_init model_rebuild model_validate model_validate_json model_validate_strings
    settings_customise_sources
"""
_MSGSPEC_NAMES = "__eq__ __lt__ __le__ __gt__ __ge__ __init__"


def maker_of(base: str, is_old_pydantic: bool = False) -> Maker | None:
    top, last = base.partition(".")[0], base.rpartition(".")[2]
    if top in _PYDANTIC_PACKAGES and last in _PYDANTIC_BASES:
        return Maker.PYDANTIC_1 if is_old_pydantic or ".v1." in base else Maker.PYDANTIC_2
    return Maker.MSGSPEC if (top, last) == ("msgspec", "Struct") else None


def marks_a_model(name: str) -> bool:
    """Whether a class that derives from it, or calls it in its body, is one of pydantic's."""
    top, last = name.partition(".")[0], name.rpartition(".")[2]
    return top in _PYDANTIC_PACKAGES and last in (*_PYDANTIC_BASES, *_PYDANTIC_CALLS)


def generated_alias(name: str, generator: str) -> str | None:
    """What a model's `alias_generator` makes of a field's name, going by the function's own."""
    first, *rest = name.split("_")
    if "pascal" in generator.lower():
        return "".join(word.title() for word in (first, *rest))
    return first + "".join(map(str.title, rest)) if "camel" in generator.lower() else None


def needs_old_pydantic(requirements: Iterable[str]) -> bool:
    """Whether the project's requirements rule out every release of pydantic 2."""
    if not (texts := [text for text in requirements if text.lower().startswith("pydantic")]):
        return False
    from packaging.requirements import InvalidRequirement, Requirement

    try:
        named = list(map(Requirement, texts))
    except InvalidRequirement:
        return False
    ranges = [each.specifier for each in named if each.name.lower() == "pydantic"]
    floors = (Version(each.version.rstrip(".*")) for allowed in ranges for each in allowed)
    is_capped = not any("2.0" in allowed or "2.99" in allowed for allowed in ranges)
    return bool(ranges) and is_capped and min(floors).major < 2


@cache
def described_base(base: str) -> Scope | None:
    """What such a base class supplies."""
    if (maker := maker_of(base.replace("RootModel", "BaseModel"))) is None:
        return None
    if maker is Maker.MSGSPEC:
        members = dict.fromkeys(_MSGSPEC_NAMES.split(), Member(Kind.UNKNOWN))
    else:
        names = _PYDANTIC_NAMES + _PYDANTIC_2_NAMES * (maker is Maker.PYDANTIC_2)
        members = dict.fromkeys(names.split(), Member(Kind.UNKNOWN))
        members["Config"] = Member(Kind.CLASS)  # Or `model_config`, which says the same.
    is_derived = maker is not Maker.MSGSPEC and not base.endswith(".BaseModel")
    root = "pydantic.v1.BaseModel" if maker is Maker.PYDANTIC_1 else "pydantic.BaseModel"
    return Scope(Form.CLASS, members, origin=base, bases=(root,) * is_derived)
