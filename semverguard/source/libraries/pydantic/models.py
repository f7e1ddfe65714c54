"""pydantic's models, settings and dataclasses."""

from collections.abc import Mapping
from functools import cache

from msgspec.structs import replace

from semverguard.model.api import CONSTRUCTOR, Binding, Form, Kind, Member, Scope
from semverguard.model.stdlib import is_stdlib
from semverguard.source.libraries import fields
from semverguard.source.libraries.dataclasses import dataclass_record
from semverguard.source.libraries.protocol import (
    ClassView,
    Expression,
    Field,
    Library,
    Options,
    Project,
    Record,
    as_value,
    flag,
)
from semverguard.source.libraries.pydantic.fields import Style, dataclass_field, model_fields
from semverguard.source.libraries.pydantic.releases import major_of
from semverguard.source.libraries.pydantic.syntax import MODEL_OPTIONS

_PACKAGES = ("pydantic", "pydantic_settings")
_BASES = ("BaseModel", "BaseSettings", "GenericModel")
_CALLED_IN_MODELS = {"Field", "PrivateAttr", "ConfigDict", "SettingsConfigDict"}
_CALLED_IN_MODELS |= {"validator", "root_validator", "field_validator", "model_validator"}
_BY_NAME = ("populate_by_name", "validate_by_name", "allow_population_by_field_name")
_KEEPS_EXTRA = {"allow": True, "forbid": False}
_ROOTS = {1: "pydantic.v1.BaseModel", 2: "pydantic.BaseModel"}
_MEMBERS = """
    construct copy dict from_orm json parse_file parse_obj parse_raw schema schema_json validate
    update_forward_refs __eq__ __iter__ __class_getitem__ __init__
"""
_MEMBERS_OF_2 = """
    model_computed_fields model_config model_construct model_copy model_dump model_dump_json
    model_extra model_fields model_fields_set model_json_schema model_parametrized_name
    model_post_init model_rebuild model_validate model_validate_json model_validate_strings
    settings_customise_sources
"""


class Pydantic(Library):
    origins = frozenset({"pydantic.*", "pydantic_settings.*", "pydantic_core.*"})
    unset = frozenset({"*.Undefined", "*.PydanticUndefined"})

    def record(self, cls: ClassView) -> Record | None:
        for decorator in cls.decorators:
            for step in reversed(decorator.steps()):
                if _name_of(step.origin) == "dataclass":
                    return dataclass_record(cls, step.entries(), dataclass_field)
        bases = [base for base in cls.foreign if not is_stdlib(base)]
        if not all(_name_of(base) in _BASES for base in bases):
            # The dependency may be on either pydantic, and the first asks less of a call.
            return _model(cls, 1, is_partial=True) if _shows_a_model(cls) else None
        return _model(cls, _major(bases[0], cls.project) or 2) if bases else None

    def base(self, origin: str, project: Project) -> Scope | None:
        name = _name_of(origin)
        if name not in (*_BASES, "RootModel"):
            return None
        spelled = 1 if ".v1." in origin else 2
        major = _major(origin, project) if name == "BaseModel" else None
        return Scope(
            Form.CLASS,
            _supplied(spelled),
            origin=_ROOTS[major] if major else None,
            bases=() if name == "BaseModel" else (_ROOTS[spelled],),
            hashable=None if name == "RootModel" else False,  # Its options are not read.
        )

    def decorated(self, decorator: Expression, member: Member) -> Member | None:
        name = _name_of(decorator.origin)
        if name == "computed_field":
            return as_value(member, Kind.ATTRIBUTE)
        first = member.signature.parameters[:1] if member.signature else ()
        if name.endswith("validator") and [each.name for each in first] == ["cls"]:
            # It is a class method, whether or not it says so.
            return replace(member, binding=Binding.CLASS, wrappers=(*member.wrappers, name))
        return None


def _name_of(origin: str) -> str:
    """The last name of something of pydantic's, which many modules offer. Otherwise empty."""
    return origin.rpartition(".")[2] if origin.partition(".")[0] in _PACKAGES else ""


def _major(base: str, project: Project) -> int | None:
    return 1 if ".v1." in base else project.once(major_of)


@cache
def _supplied(major: int) -> Mapping[str, Member]:
    names = _MEMBERS if major == 1 else _MEMBERS + _MEMBERS_OF_2
    members = dict.fromkeys(names.split(), Member(Kind.UNKNOWN))
    return members | {"Config": Member(Kind.CLASS)}  # Or `model_config`, which says the same.


def _shows_a_model(cls: ClassView) -> bool:
    """Whether a class with an unseen base is a model, by another base or by what it calls."""
    if any(base.endswith(".RootModel") for base in cls.foreign):
        return False
    called = (_name_of(call.origin) for each in cls.lineage for call in each.calls)
    return any(_name_of(b) in _BASES for b in cls.foreign) or not _CALLED_IN_MODELS.isdisjoint(
        called
    )


def _model(cls: ClassView, major: int, is_partial: bool = False) -> Record:
    lineage = cls.lineage
    config = {key: each for c in reversed(lineage) for key, each in _own_config(c).items()}
    is_first = major == 1 and not is_partial
    takes_names = any(flag(config.get(key), False) for key in _BY_NAME)
    style = Style(
        major=major,
        by_value=is_first,
        takes_aliases=flag(config.get("validate_by_alias"), True),
        takes_names=takes_names or is_partial or any(c.summary.maps_aliases for c in lineage),
        filled=frozenset(key for each in lineage for key in each.summary.fills),
        alias_generator=_generator_name(config.get("alias_generator")),
    )
    own = model_fields(cls, style)
    inherited = (_inherited_fields(each, style) for each in reversed(lineage[1:]))
    init = not (is_partial or any(CONSTRUCTOR in each.attributes for each in lineage))
    frozen = flag(config.get("frozen"), False)
    return Record(
        own,
        fields.merged([*inherited, own]),
        init=init,
        frozen=frozen or (is_first and not flag(config.get("allow_mutation"), True)),
        hashable=True if frozen and "__hash__" not in cls.attributes else None,
        match_args=() if init else None,
        is_model=not is_partial,
        is_partial=is_partial,
        keeps_extra=_keeps_extra(config.get("extra")),
        shims=tuple(dict.fromkeys(key for each in lineage for key in each.summary.renames)),
        style=style,
    )


def _inherited_fields(ancestor: ClassView, style: Style) -> Mapping[str, Field]:
    """A model's options hold for every field, and pydantic 2 takes a plain mixin's too."""
    record = ancestor.record
    if record and record.style == style:
        return record.own
    return model_fields(ancestor, style) if record or style.major == 2 else {}


def _own_config(cls: ClassView) -> Options:
    """From the class's keywords, its class `Config`, and its `model_config`."""
    config = dict(cls.keywords)
    for table in (*cls.values("Config"), *cls.values(MODEL_OPTIONS)):
        config |= table.entries()
    return config


def _generator_name(option: Expression | None) -> str:
    """Of the function that makes the keywords. There may be one for each direction."""
    if option and _name_of(option.origin) == "AliasGenerator":
        given = option.keywords.get("validation_alias") or option.keywords.get("alias")
        option = given or next(iter(option.arguments), None)
    return option.text if option else ""


def _keeps_extra(option: Expression | None) -> bool | None:
    """It is written as "allow", or as `Extra.allow`."""
    if option is None:
        return None
    known = option.plain
    return _KEEPS_EXTRA.get(str(known.value) if known else fields.last_name(option.origin))


LIBRARY = Pydantic()
