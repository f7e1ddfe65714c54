"""What is known of other projects' record makers: pydantic, msgspec and dataclasses-json."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cache

from packaging.version import InvalidVersion, Version

from semverguard.model.api import Form, Kind, Member, Scope
from semverguard.source.summarise.records import MODEL_OPTIONS
from semverguard.source.summarise.summary import Call, Class, Standing, Summary, Value


class Maker(Enum):
    PYDANTIC_1 = auto()  # A field that may be None needs no default.
    PYDANTIC_2 = auto()
    MSGSPEC = auto()


class _Sign(Enum):
    """What code shows of the pydantic that it runs on."""

    NEEDS_1 = auto()
    NEEDS_2 = auto()
    OPTION_OF_1 = auto()
    OPTION_OF_2 = auto()
    EITHER = auto()  # It looks to see which one is there.


_PYDANTIC_PACKAGES = ("pydantic", "pydantic_settings")
_PYDANTIC_CALLS = {"Field", "PrivateAttr", "ConfigDict", "SettingsConfigDict"}
_PYDANTIC_CALLS |= {"validator", "root_validator", "field_validator", "model_validator"}
_PYDANTIC_BASES = ("BaseModel", "BaseSettings", "GenericModel")
_UNVERSIONED = ("pydantic.BaseModel", "pydantic.main.BaseModel")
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
# What code says that works only with pydantic 1, and only with 2.
_OPTIONS_OF_1 = {"allow_population_by_field_name", "allow_mutation", "orm_mode", "schema_extra"}
_OPTIONS_OF_1 |= {"anystr_strip_whitespace", "keep_untouched", "smart_union", "validate_all"}
_OPTIONS_OF_1 |= {"underscore_attrs_are_private", "copy_on_model_validation"}
_IMPORTS_OF_1 = {"BaseSettings", "ModelField", "GenericModel", "ConstrainedStr", "ErrorWrapper"}
_IMPORTS_OF_2 = {"field_validator", "model_validator", "field_serializer", "model_serializer"}
_IMPORTS_OF_2 |= {"RootModel", "TypeAdapter", "computed_field", "AliasChoices", "ValidationInfo"}
_IMPORTS_OF_2 |= {"BeforeValidator", "AfterValidator", "PlainSerializer", "GetCoreSchemaHandler"}
_PACKAGES_OF_2 = ("pydantic_core", "pydantic_settings")
_MSGSPEC_NAMES = "__eq__ __lt__ __le__ __gt__ __ge__ __init__"
_JSON_NAMES = "to_json from_json to_dict from_dict schema"


def added_by(decorator: str) -> list[str]:
    """The methods that such a decorator gives a class."""
    is_known = decorator.startswith("dataclasses_json.") and decorator.endswith(".dataclass_json")
    return _JSON_NAMES.split() if is_known else []


def maker_of(base: str) -> Maker | None:
    top, last = base.partition(".")[0], base.rpartition(".")[2]
    if is_pydantic(base) and last in _PYDANTIC_BASES:
        return Maker.PYDANTIC_1 if ".v1." in base else Maker.PYDANTIC_2
    return Maker.MSGSPEC if (top, last) == ("msgspec", "Struct") else None


def is_pydantic(name: str) -> bool:
    return name.partition(".")[0] in _PYDANTIC_PACKAGES


def marks_a_model(name: str) -> bool:
    """Whether a class that derives from it, or calls it in its body, is one of pydantic's."""
    return is_pydantic(name) and name.rpartition(".")[2] in (*_PYDANTIC_BASES, *_PYDANTIC_CALLS)


def binds_to_class(decorator: str, method: Member) -> bool:
    """A validator that takes `cls` is a class method, whether or not it says so."""
    parameters = method.signature.parameters[:1] if method.signature else ()
    is_validator = is_pydantic(decorator) and decorator.endswith("validator")
    return is_validator and [each.name for each in parameters] == ["cls"]


def choices_in(alias: Value) -> tuple[Value, ...]:
    """Each of them will do as the field's keyword."""
    if isinstance(alias, Call) and alias.callee.endswith("AliasChoices"):
        return alias.arguments
    return (alias,)


def generator_in(option: Value) -> Value:
    """The function that makes the keywords, where one is given for each direction."""
    if isinstance(option, Call) and option.callee.endswith("AliasGenerator"):
        given = option.keywords.get("validation_alias") or option.keywords.get("alias")
        return given or next(iter(option.arguments), option)
    return option


def generated_alias(name: str, generator: str) -> str | None:
    """What a model's `alias_generator` makes of a field's name, going by the function's own."""
    first, *rest = name.split("_")
    if "pascal" in generator.lower():
        return "".join(word.title() for word in (first, *rest))
    return first + "".join(map(str.title, rest)) if "camel" in generator.lower() else None


@cache
def required_pydantic(requirements: tuple[str, ...]) -> Maker | None:
    """Which pydantic the project's requirements leave it, if they leave only one."""
    if not (texts := [text for text in requirements if text.lower().startswith("pydantic")]):
        return None
    from packaging.requirements import InvalidRequirement, Requirement

    try:
        named = list(map(Requirement, texts))
        ranges = [each.specifier for each in named if each.name.lower() == "pydantic"]
        bounds = {Version(each.version.rstrip(".*")) for allowed in ranges for each in allowed}
    except (InvalidRequirement, InvalidVersion):
        return None
    tried = bounds | set(map(Version, ("1.0", "1.10.99", "1.99", "2.0", "2.99")))
    tried |= {Version(f"{each.major}.{each.minor}.{each.micro + 1}") for each in bounds}
    majors = {each.major for each in tried if any(each in allowed for allowed in ranges)}
    if not majors or min(majors) < 2 <= max(majors):
        return None
    return Maker.PYDANTIC_1 if max(majors) < 2 else Maker.PYDANTIC_2


def implied_requirements(summaries: Iterable[Summary]) -> tuple[str, ...]:
    """Which pydantic the code is written for, if it shows that and does not provide for both."""
    signs = {sign for summary in summaries for sign in _signs_in(summary)}
    if _Sign.NEEDS_2 in signs:
        signs.discard(_Sign.OPTION_OF_1)  # It is left over, and pydantic 2 only warns of it.
    if signs and signs <= {_Sign.NEEDS_1, _Sign.OPTION_OF_1}:
        return ("pydantic<2",)
    return ("pydantic>=2",) if signs and signs <= {_Sign.NEEDS_2, _Sign.OPTION_OF_2} else ()


def _signs_in(summary: Summary) -> Iterator[_Sign]:
    needs = [need for need in summary.needs if need.module.startswith("pydantic")]
    for need in needs:
        top, *rest = need.module.split(".")
        if top not in ("pydantic", *_PACKAGES_OF_2):
            continue
        if not {"v1", "version", "VERSION", "__version__"}.isdisjoint((*rest, need.name)):
            yield _Sign.EITHER
        elif top in _PACKAGES_OF_2 or need.name in _IMPORTS_OF_2:
            yield _Sign.EITHER if need.is_guarded else _Sign.NEEDS_2
        elif need.name in _IMPORTS_OF_1:
            yield _Sign.NEEDS_1
    values = (each[-1].value for each in summary.names.values()) if needs else ()
    for body in (value.names for value in values if isinstance(value, Class) and value.bases):
        options = getattr(body["Config"][-1].value, "names", ()) if "Config" in body else ()
        if MODEL_OPTIONS in body and body[MODEL_OPTIONS][-1].qualifier != "field":
            is_certain = body[MODEL_OPTIONS][-1].standing is Standing.LIVE and not options
            yield _Sign.OPTION_OF_2 if is_certain else _Sign.EITHER
        elif "__root__" in body or any(_is_field_of_1(each[-1].value) for each in body.values()):
            yield _Sign.NEEDS_1
        elif not _OPTIONS_OF_1.isdisjoint(options):
            yield _Sign.OPTION_OF_1


def _is_field_of_1(value: Value) -> bool:
    if not (isinstance(value, Call) and value.callee in ("Field", "pydantic.Field")):
        return False
    return "regex" in value.keywords or "const" in value.keywords


def outgrown_bases(old: tuple[str, ...], new: tuple[str, ...]) -> dict[str, str]:
    """Where requirements move from pydantic 1 to 2, what the old bases are called from then on."""
    if (required_pydantic(old), required_pydantic(new)) != (Maker.PYDANTIC_1, Maker.PYDANTIC_2):
        return {}
    return dict.fromkeys(_UNVERSIONED, "pydantic.v1.BaseModel")


def current_bases(requirements: tuple[str, ...]) -> frozenset[str]:
    """The bases that these requirements make pydantic 2's."""
    is_second = required_pydantic(requirements) is Maker.PYDANTIC_2
    return frozenset(_UNVERSIONED if is_second else ())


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
