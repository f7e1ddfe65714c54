"""Whether a project runs on pydantic 1 or 2: by its requirements, or else by its code."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto

from semverguard.source.libraries.protocol import Project
from semverguard.source.libraries.pydantic.syntax import MODEL_OPTIONS
from semverguard.source.summarise.summary import Call, Class, Standing, Summary, Value

# What code says that works only with pydantic 1, and only with 2.
_OPTIONS_OF_1 = {"allow_population_by_field_name", "allow_mutation", "orm_mode", "schema_extra"}
_OPTIONS_OF_1 |= {"anystr_strip_whitespace", "keep_untouched", "smart_union", "validate_all"}
_OPTIONS_OF_1 |= {"underscore_attrs_are_private", "copy_on_model_validation"}
_IMPORTS_OF_1 = {"BaseSettings", "ModelField", "GenericModel", "ConstrainedStr", "ErrorWrapper"}
_IMPORTS_OF_2 = {"field_validator", "model_validator", "field_serializer", "model_serializer"}
_IMPORTS_OF_2 |= {"RootModel", "TypeAdapter", "computed_field", "AliasChoices", "ValidationInfo"}
_IMPORTS_OF_2 |= {"BeforeValidator", "AfterValidator", "PlainSerializer", "GetCoreSchemaHandler"}
_PACKAGES_OF_2 = ("pydantic_core", "pydantic_settings")


class _Sign(Enum):
    """What code shows of the pydantic that it runs on."""

    NEEDS_1 = auto()
    NEEDS_2 = auto()
    OPTION_OF_1 = auto()
    OPTION_OF_2 = auto()
    EITHER = auto()  # It looks to see which one is there.


def major_of(project: Project) -> int | None:
    """1 or 2, or None where the project leaves it open."""
    return _required(project.requirements) or _implied(project.summaries())


def _required(requirements: tuple[str, ...]) -> int | None:
    """Which pydantic the project's requirements leave it, if they leave only one."""
    if not (texts := [text for text in requirements if text.lower().startswith("pydantic")]):
        return None
    from packaging.requirements import InvalidRequirement, Requirement
    from packaging.version import InvalidVersion, Version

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
    return 1 if max(majors) < 2 else 2


def _implied(summaries: Iterable[Summary]) -> int | None:
    """Which pydantic the code is written for, if it shows that and does not provide for both."""
    signs = {sign for summary in summaries for sign in _signs_in(summary)}
    if _Sign.NEEDS_2 in signs:
        signs.discard(_Sign.OPTION_OF_1)  # It is left over, and pydantic 2 only warns of it.
    if signs and signs <= {_Sign.NEEDS_1, _Sign.OPTION_OF_1}:
        return 1
    return 2 if signs and signs <= {_Sign.NEEDS_2, _Sign.OPTION_OF_2} else None


def _signs_in(summary: Summary) -> Iterator[_Sign]:
    statements = [
        statement for statement in summary.imports if statement.module.startswith("pydantic")
    ]
    for statement in statements:
        top, *rest = statement.module.split(".")
        if top not in ("pydantic", *_PACKAGES_OF_2):
            continue
        if not {"v1", "version", "VERSION", "__version__"}.isdisjoint((*rest, statement.name)):
            yield _Sign.EITHER
        elif top in _PACKAGES_OF_2 or statement.name in _IMPORTS_OF_2:
            yield _Sign.EITHER if statement.is_guarded else _Sign.NEEDS_2
        elif statement.name in _IMPORTS_OF_1:
            yield _Sign.NEEDS_1
    values = (each[-1].value for each in summary.names.values()) if statements else ()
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
