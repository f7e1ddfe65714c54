"""Class statements for each record maker, drawn at random. The library may refuse some of them."""

from typing import NamedTuple

HEADER = """\
import dataclasses
from dataclasses import KW_ONLY, MISSING, InitVar, dataclass
from typing import Annotated, ClassVar, Final, NamedTuple, Optional
"""
# Each starts with a letter of its own, and so do all the keywords that can stand for it.
NAMES = ("a", "b_two", "c", "d", "_e")
_FLAG = ("True", "False")


class Maker(NamedTuple):
    imports: str
    # In these, `{n}` is a field's name, and `{o}` is where a few options go.
    decorators: tuple[str, ...]
    fields: tuple[str, ...]
    class_options: dict[str, tuple[str, ...]] = {}  # noqa: RUF012
    field_options: dict[str, tuple[str, ...]] = {}  # noqa: RUF012
    base: str = ""
    # Where the class's options go, if it has no decorator. "" is among the class's keywords.
    settings: tuple[str, ...] = ("",)
    extras: tuple[str, ...] = ()
    # A pattern for code in which the library goes by an accident that we do not follow.
    accident: str = "(?!)"


def _flags(names):
    return dict.fromkeys(names.split(), _FLAG)


_PLAIN = ("{n}: int", "{n}: int", "{n}: int = 1", "{n}: int = 1", "{n} = 1", "{n}: Final[int] = 1")
_PLAIN += ("{n}: ClassVar[int] = 1",)
_IN_PLAIN_CLASSES = ("{n}: int", "{n} = 1", "{n}: ClassVar[int] = 1")
_METHODS = ("def __eq__(self, other): return True", "def __hash__(self): return 1")
_METHODS += ("__match_args__ = ('c', 'a')",)

DATACLASSES = Maker(
    "from dataclasses import field",
    ("@dataclass({o})", "@dataclass({o})", "@dataclasses.dataclass({o})", "@dataclass", ""),
    (*_PLAIN, *["{n}: int = field({o})"] * 4, "{n}: InitVar[int]", "{n}: InitVar[int] = 1"),
    _flags("init eq order frozen unsafe_hash kw_only match_args slots weakref_slot"),
    _flags("init kw_only")
    | {"default": ("1", "MISSING"), "default_factory": ("int", "dataclasses.MISSING")},
    extras=(*_METHODS, "_: KW_ONLY", "_: KW_ONLY"),
)

_ATTRS_FIELD = _flags("init kw_only") | {
    "default": ("1", "attr.NOTHING", "attr.Factory(int)"),
    "factory": ("int", "None"),
    "alias": ("'{n}_alias'", "None"),
    "on_setattr": ("setters.frozen", "setters.NO_OP", "[setters.validate, setters.frozen]", "None"),
}
_ATTRS_CLASS = _flags("init eq order frozen unsafe_hash kw_only match_args slots auto_attribs")
_ATTRS_CLASS |= _flags("auto_detect weakref_slot")
_ATTRS_CLASS["on_setattr"] = ("setters.frozen", "setters.validate", "setters.pipe(setters.frozen)")
_DEFAULT_METHOD = "\n    @{n}.default\n    def _make_{n}(self): return 1"

ATTRS = Maker(
    "import attr, attrs\nfrom attrs import define, field, frozen, setters",
    ("@define({o})", "@attrs.define({o})", "@attrs.mutable({o})", "@frozen({o})", "@define", ""),
    (
        *_PLAIN,
        *["{n}: int = field({o})"] * 4,
        "{n} = attrs.field({o})",
        "{n}: int = field({o})" + _DEFAULT_METHOD,
        "{n}: int = attrs.Factory(int)",
    ),
    _ATTRS_CLASS | _flags("force_kw_only"),
    _ATTRS_FIELD,
    extras=_METHODS,
    # A frozen class lets a hook through on a field with `init=False`, and that thaws its heirs.
    accident=r"(?m)^    (?=.*init=False).*on_setattr",
)

CLASSIC_ATTRS = ATTRS._replace(
    decorators=(
        "@attr.s({o})",
        "@attr.attrs({o})",
        "@attr.dataclass({o})",
        "@attr.s",
        "@define",
        "",
    ),
    fields=(
        *_PLAIN[1:],
        *["{n} = attr.ib({o})", "{n}: int = attr.attrib({o})"] * 3,
        "{n} = attr.ib(1)",
        "{n} = attr.ib({o})" + _DEFAULT_METHOD,
    ),
    class_options=_ATTRS_CLASS | _flags("cmp hash collect_by_mro"),
)

MSGSPEC = Maker(
    "import msgspec\nfrom msgspec import NODEFAULT, UNSET, Struct, field",
    (),
    (*_PLAIN, *["{n}: int = field({o})"] * 3, "{n}: int = UNSET", "{n}: int = NODEFAULT"),
    _flags("eq order frozen kw_only dict weakref") | {"rename": ("'upper'",)},
    {"default": ("1", "NODEFAULT"), "default_factory": ("int", "NODEFAULT"), "name": ("'{n}_x'",)},
    base="Struct",
    extras=_METHODS,
)

_MODEL_FIELDS = (*_PLAIN, *["{n}: int = Field({o})"] * 4, "{n}: Annotated[int, Field({o})]")
_MODEL_FIELDS += ("{n}: Optional[int]", "{n}: int = Field(..., {o})", "{n}: int = ...")

PYDANTIC = Maker(
    "import pydantic\n"
    "from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field\n"
    "from pydantic.alias_generators import to_camel, to_pascal\n"
    "from pydantic_core import PydanticUndefined",
    (),
    (*_MODEL_FIELDS, "{n}: Annotated[int, Field({o})] = Field(default=1)"),
    _flags("frozen populate_by_name validate_by_name validate_by_alias")
    | {"alias_generator": ("to_pascal",)},
    _flags("frozen")
    | {
        "default": ("1", "...", "PydanticUndefined"),
        "default_factory": ("int", "None"),
        "alias": ("'{n}_alias'", "None"),
        "serialization_alias": ("'{n}_out'",),
        "alias_priority": ("1", "2"),
        "validation_alias": (
            "'{n}_in'",
            "AliasChoices('{n}_in', '{n}')",
            "AliasPath('{n}_path', 0)",
            "AliasChoices(AliasPath('{n}_path', 0), '{n}_in')",
        ),
    },
    base="BaseModel",
    settings=("", "model_config = ConfigDict({o})", "class Config: {lines}"),
    extras=_METHODS[1:2],
    # An heir loses what `Annotated` says of a field, where a more distant base has a constant.
    accident=r"(?ms)^    (\w+): (?:ClassVar|Final).*^    \1: Annotated",
)

PYDANTIC_1 = Maker(
    "from pydantic.v1 import BaseModel, Field",
    (),
    _MODEL_FIELDS,
    _flags("frozen allow_mutation allow_population_by_field_name validate_assignment"),
    _flags("allow_mutation")
    | {"default": ("1", "..."), "default_factory": ("int", "None"), "alias": ("'{n}_alias'",)},
    base="BaseModel",
    settings=("", "class Config: {lines}"),
    extras=_METHODS[1:2],
    accident=r"(?s)class C0\(\):.*__hash__",  # A plain mixin's is overwritten.
)

PYDANTIC_DATACLASSES = Maker(
    PYDANTIC.imports,
    ("@pydantic.dataclasses.dataclass({o})",) * 3 + ("@pydantic.dataclasses.dataclass",),
    (*_MODEL_FIELDS, "{n}: int = dataclasses.field(default=1)", "{n}: InitVar[int] = 1"),
    _flags("eq order frozen unsafe_hash kw_only")
    | {
        "config": (
            "ConfigDict(frozen=True)",
            "ConfigDict(populate_by_name=True)",
            "ConfigDict(alias_generator=to_camel)",
            "{{'frozen': True}}",
        )
    },
    _flags("kw_only")
    | {key: PYDANTIC.field_options[key] for key in ("default", "alias", "validation_alias")},
    extras=(*_METHODS, "_: KW_ONLY"),
    # A name's last value in any base is taken for its `Field()`.
    accident=r"(?ms)^    ([a-d]\w*|_e)[: ].*^    \1[: ]",
)

NAMED_TUPLE = Maker("", (), _PLAIN[:5], base="NamedTuple", extras=_METHODS[:2])


def statement(dice, maker, name, earlier):
    """A class that may derive from those in `earlier`."""

    def options(table, field=""):
        keys = dice.sample(sorted(table), min(len(table), dice.choice((0, 1, 1, 2, 2, 3))))
        return [f"{key}={dice.choice(table[key]).format(n=field)}" for key in keys]

    bases = dice.sample(earlier, min(len(earlier), dice.choice((1, 1, 1, 2))))
    is_mixin = bool(maker.base) and not earlier and dice.random() < 0.15
    if maker.base and not is_mixin and (not bases or dice.random() < 0.3):
        bases.append(maker.base)
    chosen = options(maker.class_options)
    decorator = dice.choice(maker.decorators or [""]).format(o=", ".join(chosen))
    is_plain = (
        not decorator if maker.decorators else maker is NAMED_TUPLE and maker.base not in bases
    )
    shapes = _IN_PLAIN_CLASSES if is_plain else maker.fields
    body = []
    for field in dice.sample(NAMES, dice.randint(0, 3)):
        given = ", ".join(options(maker.field_options, field.lstrip("_")))
        body.append(dice.choice(shapes).format(n=field, o=given))
    if not is_mixin and dice.random() < 0.25:
        body.insert(dice.randint(0, len(body)), dice.choice(maker.extras))
    if chosen and not maker.decorators:
        if setting := dice.choice(maker.settings):
            body.append(setting.format(o=", ".join(chosen), lines="; ".join(chosen)))
        else:
            bases += chosen
    lines = "".join(f"    {line}\n" for line in body or ["pass"])
    return f"{decorator}\nclass {name}({', '.join(bases)}):\n{lines}"
