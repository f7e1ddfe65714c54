"""attrs, under either of its package names, or copied into the project."""

from collections.abc import Callable

from msgspec.structs import replace

from semverguard.model.api import ParameterKind
from semverguard.model.dunders import ORDERING
from semverguard.source.libraries import fields
from semverguard.source.libraries.protocol import (
    Attribute,
    ClassView,
    Expression,
    Field,
    Library,
    Options,
    Record,
    flag,
    matches,
)
from semverguard.source.parsing.syntax import FunctionNode
from semverguard.source.summarise.summary import Call, Class, Function, Reference

_CLASSIC = ("s", "attrs", "attributes", "dataclass")
_MODERN = ("define", "mutable", "frozen")


class Attrs(Library):
    origins = frozenset({"attr.*", "attrs.*", "*.attr._make.*", "*.attr._next_gen.*"})
    unset = frozenset({"*.NOTHING"})
    initialisers = ("__attrs_post_init__",)
    words = (b"default",)

    def note_method(
        self, name: str, function: Function, cls: Class, parse: Callable[[], FunctionNode]
    ) -> None:
        """A method under `@size.default` gives the attrs field `size` its default."""
        for decorator in function.decorators:
            owner, _, method = decorator.callee.rpartition(".")
            field = cls.names[owner][-1].value if owner in cls.names else None
            if method == "default" and isinstance(field, Call):
                field.keywords["factory"] = Reference(name)

    def record(self, cls: ClassView) -> Record | None:
        for decorator in cls.decorators:
            for step in reversed(decorator.steps()):
                maker = step.origin.rpartition(".")[2]
                if matches(step.origin, self.origins) and maker in (*_CLASSIC, *_MODERN):
                    return _record(cls, maker, step.entries())
        return None


def _record(cls: ClassView, maker: str, options: Options) -> Record:
    def option(name: str, default: bool) -> bool:
        return flag(options.get(name), default)

    def defers_to(*methods: str) -> bool:
        """Whether the class has one of these, and attrs is to leave it in place."""
        return option("auto_detect", not is_classic) and any(m in cls.attributes for m in methods)

    is_classic, keyword_only = maker in _CLASSIC, option("kw_only", False)
    own = {each.name: _field(each, keyword_only) for each in _declared(cls, maker, options)}
    whole = _with_inherited(cls, own, by_mro=option("collect_by_mro", not is_classic))
    # Since attrs 25.4, `define(kw_only=True)` leaves the inherited fields alone.
    if keyword_only and option("force_kw_only", is_classic):
        whole = {name: _as_keyword_only(field) for name, field in whole.items()}
        own = {name: whole[name] for name in own}
    whole = {name: _under_hook(field, options.get("on_setattr")) for name, field in whole.items()}
    frozen = option("frozen", maker == "frozen")
    frozen |= any(record.frozen for record in fields.ancestor_records(cls))
    eq = option("eq", option("cmp", not defers_to("__eq__", "__ne__")))
    order = option("order", is_classic and option("eq", option("cmp", not defers_to(*ORDERING))))
    hashes = options.get("unsafe_hash") or options.get("hash")
    hashable: bool | None = None
    if "BaseException" in cls.foreign and option("auto_exc", not is_classic):
        eq = order = False  # An exception goes by identity.
    elif flag(hashes, False):
        hashable = True
    elif eq and flag(hashes, True) and not defers_to("__hash__", "__eq__"):
        hashable = frozen
    elif eq and option("slots", not is_classic) and "__hash__" not in cls.attributes:
        hashable = False  # The class is made anew, and so Python sees `__eq__` with no `__hash__`.
    return Record(
        own,
        whole,
        init=option("init", True),
        frozen=frozen,
        eq=eq,
        order=order,
        hashable=hashable,
        match_args=fields.match_args(cls, whole, options),
        slots=fields.slots_by(options, by_default=not is_classic, with_weakref=True),
    )


def _declared(cls: ClassView, maker: str, options: Options) -> list[Attribute]:
    """Its own fields. One `field()` with no annotation makes `define` ignore all annotations."""
    specified = [each for each in cls.attributes.values() if fields.specifier_of(each)]
    detects = maker in _MODERN and all(map(fields.is_annotated, specified))
    if flag(options.get("auto_attribs"), detects or maker == "dataclass"):
        return list(filter(fields.is_annotated, cls.attributes.values()))
    return specified


def _with_inherited(cls: ClassView, own: dict[str, Field], by_mro: bool) -> dict[str, Field]:
    """A field that is declared again moves to its new place."""
    whole: dict[str, Field] = {}
    if by_mro:
        tables = [*(record.own for record in fields.ancestor_records(cls)), own]
    else:  # The old way, which starts from the nearest base.
        tables = [own]
        for table in reversed(fields.inherited_tables(cls)):
            whole |= {name: field for name, field in table.items() if name not in whole}
    for table in tables:
        for name, field in table.items():
            whole.pop(name, None)
            whole[name] = field
    return whole


def _field(attribute: Attribute, keyword_only: bool) -> Field:
    options = fields.options_of(attribute)
    return Field(
        attribute,
        fields.parameter_of(attribute, options, keyword_only, attribute.name.lstrip("_")),
        is_frozen=_freezes(options.get("on_setattr")),
    )


def _as_keyword_only(field: Field) -> Field:
    parameter = field.parameter and replace(field.parameter, kind=ParameterKind.KEYWORD_ONLY)
    return replace(field, parameter=parameter)


def _under_hook(field: Field, class_hook: Expression | None) -> Field:
    """A class's `on_setattr` holds for each field that has none, and not in the class's heirs."""
    if not (class_hook or field.is_frozen):
        return field
    hook = fields.options_of(field.attribute).get("on_setattr")
    return replace(field, is_frozen=_freezes(hook if fields.is_set(hook) else class_hook))


def _freezes(hook: Expression | None) -> bool:
    """Whether it is `setters.frozen`, or a list or pipe with that in it."""
    if hook is None:
        return False
    return fields.last_name(hook.origin) == "frozen" or any(map(_freezes, hook.arguments))


LIBRARY = Attrs()
