"""pydantic's models, settings and dataclasses.

`Config` and `model_config` may be respelled, except that `Config` is lost with pydantic 1. A model
that kept unknown keywords, and now forbids them, loses its `**extra`. A class under a dependency's
is known for a model by the `Field()`, `ConfigDict()` or validators in its body. Its constructor is
unknown, but a field that a call must now pass is a break.
"""

from collections.abc import Iterable, Mapping
from functools import cache, partial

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
from semverguard.source.libraries.pydantic.fields import (
    Style,
    dataclass_field,
    is_class_variable,
    model_field,
    model_fields,
)
from semverguard.source.libraries.pydantic.releases import major_of
from semverguard.source.libraries.pydantic.syntax import MODEL_OPTIONS

_PACKAGES = ("pydantic", "pydantic_settings")
_BASES = ("BaseModel", "BaseSettings", "GenericModel")
_CALLED_IN_MODELS = {"Field", "PrivateAttr", "ConfigDict", "SettingsConfigDict"}
_CALLED_IN_MODELS |= {"validator", "root_validator", "field_validator", "model_validator"}
_BY_NAME = ("validate_by_name", "populate_by_name", "allow_population_by_field_name")
_KEEPS_EXTRA = {"allow": True, "forbid": False}
_ROOTS = {1: "pydantic.v1.BaseModel", 2: "pydantic.BaseModel"}
_MEMBERS = """
    construct copy dict from_orm json parse_file parse_obj parse_raw schema schema_json validate
    update_forward_refs __eq__ __iter__ __class_getitem__ __init__
    __get_validators__ __pretty__ __rich_repr__ __repr_args__ __repr_name__ __repr_str__
"""
_MEMBERS_OF_2 = """
    model_computed_fields model_config model_construct model_copy model_dump model_dump_json
    model_extra model_fields model_fields_set model_json_schema model_parametrized_name
    model_post_init model_rebuild model_validate model_validate_json model_validate_strings
    settings_customise_sources __copy__ __deepcopy__ __replace__ __pydantic_init_subclass__
    __get_pydantic_core_schema__ __get_pydantic_json_schema__ __pydantic_on_complete__
"""


class Pydantic(Library):
    origins = frozenset({"pydantic.*", "pydantic_settings.*", "pydantic_core.*"})
    unset = frozenset({"*.Undefined", "*.PydanticUndefined"})

    def record(self, cls: ClassView) -> Record | None:
        for decorator in cls.decorators:
            for step in reversed(decorator.steps()):
                if _name_of(step.origin) == "dataclass":
                    return _dataclass(cls, step.entries())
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


def _dataclass(cls: ClassView, options: Options) -> Record:
    """One with no `config` has its base's."""
    base = next(reversed(fields.ancestor_records(cls)), None)
    if base and "config" in base.options and not fields.is_set(options.get("config")):
        options = {**options, "config": base.options["config"]}
    config = options["config"].entries() if "config" in options else {}
    if "frozen" in config:
        options = {"frozen": config["frozen"], **options}
    style = _style(cls, config)
    record = dataclass_record(cls, options, partial(dataclass_field, style))
    whole = dict(record.fields)
    for name, field in whole.items():  # The config names the inherited fields too.
        if field.parameter and name not in record.own:
            anew = model_field(cls, field.attribute, style)
            parameter = anew.parameter and replace(field.parameter, name=anew.parameter.name)
            whole[name] = replace(anew, parameter=parameter)
    return replace(record, fields=whole)


def _style(cls: ClassView, config: Options, major: int = 2, is_partial: bool = False) -> Style:
    by_name = [config[key] for key in _BY_NAME if key in config]
    # An older spelling, where it stands alone, keeps the aliases too.
    is_older = bool(by_name) and _BY_NAME[0] not in config
    takes_names = flag(next(iter(by_name), None), False)
    is_first = major == 1 and not is_partial
    return Style(
        major=major,
        by_value=is_first,
        takes_aliases=is_older or flag(config.get("validate_by_alias"), True),
        takes_names=takes_names or is_partial or any(c.summary.maps_aliases for c in cls.lineage),
        filled=frozenset(key for each in cls.lineage for key in each.summary.fills),
        alias_generator=_generator_name(config.get("alias_generator")),
        guards_fields=is_first and flag(config.get("validate_assignment"), False),
    )


def _model(cls: ClassView, major: int, is_partial: bool = False) -> Record:
    lineage, bases = cls.lineage, fields.own_bases(cls)
    config = _config(cls, major)
    style = _style(cls, config, major, is_partial)
    own = model_fields(cls, style)
    whole = fields.merged([*(_inherited_fields(cls, base, style) for base in reversed(bases)), own])
    if major == 2:  # The nearest annotation decides, and a `ClassVar` cancels a base's field.
        annotated = (
            a for each in reversed(lineage) for a in each.attributes.values() if a.qualifier
        )
        nearest = {attribute.name: attribute for attribute in annotated}
        for attribute in filter(is_class_variable, nearest.values()):
            whole.pop(attribute.name, None)
    init = not (is_partial or any(CONSTRUCTOR in each.attributes for each in lineage))
    frozen = flag(config.get("frozen"), False)
    return Record(
        own,
        whole,
        init=init,
        frozen=frozen or (style.by_value and not flag(config.get("allow_mutation"), True)),
        hashable=True if frozen and "__hash__" not in cls.attributes else None,
        is_model=not is_partial,
        is_partial=is_partial,
        keeps_extra=_keeps_extra(config.get("extra")),
        shims=tuple(dict.fromkeys(key for each in lineage for key in each.summary.renames)),
        options=config,
        style=style,
    )


def _inherited_fields(cls: ClassView, base: ClassView, style: Style) -> Mapping[str, Field]:
    """A model's options hold for every field, and pydantic 2 takes a plain mixin's too."""
    if base.record is None:
        mixins = reversed(base.lineage) if style.major == 2 else ()
        declared = fields.merged(model_fields(each, style) for each in mixins)
        return {name: model_field(cls, each.attribute, style) for name, each in declared.items()}
    # A value that is no field stays in its class, and pydantic 2 takes it for a default again.
    others = {name for each in cls.lineage[1:] for name in _other_names(each)}
    is_alike = base.record.style == style
    return {
        name: field if is_alike and name not in others else model_field(cls, field.attribute, style)
        for name, field in base.record.fields.items()
        if field.is_stored
    }


def _other_names(cls: ClassView) -> Iterable[str]:
    return cls.attributes.keys() - (cls.record.own.keys() if cls.record else ())


def _config(cls: ClassView, major: int) -> Options:
    """pydantic 2 lets a later base outweigh an earlier one, against the order of resolution."""
    config: dict[str, Expression] = {}
    for base in fields.own_bases(cls) if major == 2 else reversed(cls.lineage[1:]):
        if major == 2 and base.record and base.record.is_model:
            config |= base.record.options
        elif major == 2:  # Of a plain mixin, only this is read.
            holder = next((c for c in base.lineage if MODEL_OPTIONS in c.attributes), base)
            config |= _held_under(holder, MODEL_OPTIONS)
        elif not all(map(is_stdlib, base.foreign)):
            config |= _own_config(base)
    return config | _own_config(cls)


def _own_config(cls: ClassView) -> dict[str, Expression]:
    return {**_held_under(cls, "Config"), **_held_under(cls, MODEL_OPTIONS), **cls.keywords}


def _held_under(cls: ClassView, name: str) -> dict[str, Expression]:
    tables = (table.entries() for table in cls.values(name))
    return {key: option for table in tables for key, option in table.items()}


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
