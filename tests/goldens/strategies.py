"""Random APIs, with every field of the model in play."""

from hypothesis import strategies as st

from semverguard.model.api import (
    Api,
    Binding,
    CallStyle,
    Doc,
    Form,
    Kind,
    Member,
    Open,
    Opening,
    Parameter,
    ParameterKind,
    Role,
    Scope,
    Signature,
    TypeParameter,
)
from semverguard.model.spelling import stored_type

names = st.sampled_from(["a", "A", "b", "self", "cls", "größe", "Größe", "__eq__", "x_1"])
texts = st.text("a1 =:,.'\"\\\n\r\t\0é\u2028😀#{}<>/*", min_size=1, max_size=8) | st.sampled_from(
    ["None", "1", "'1'", "'None'", "''", "(1, 'a')", "<Mode.READ>", "<m.x>", "f(a = 1)", "type"]
)
maybe_text = st.none() | texts
annotations = st.none() | (texts | st.sampled_from(["list[T] | None", "Literal['a']"])).map(
    stored_type
)
openings = st.none() | st.builds(Open, st.sampled_from([Opening.GETATTR, Opening.OTHER]), texts)
answers = st.sampled_from([None, True, False])


@st.composite
def signatures(draw):
    chosen = draw(st.lists(names, unique=True, max_size=4))
    order = list(ParameterKind)
    kinds = sorted((draw(st.sampled_from(order)) for _ in chosen), key=order.index)
    parameters = {}
    for name, kind in zip(chosen, kinds, strict=True):
        is_variadic = Parameter(name, kind).is_variadic
        default = None if is_variadic else draw(maybe_text)
        parameters[kind if is_variadic else name] = Parameter(
            name, kind, default, draw(annotations)
        )
    return Signature(tuple(parameters.values()), draw(annotations))


functions = st.builds(
    Member,
    kind=st.just(Kind.FUNCTION),
    is_final=st.booleans(),
    doc=st.sampled_from([Doc.UNKNOWN, Doc.PRIVATE]),
    role=st.sampled_from(Role),
    deprecation=maybe_text | st.just(""),
    signature=st.none() | signatures(),
    overloads=st.lists(signatures(), max_size=2).map(tuple),
    binding=st.sampled_from(Binding),
    style=st.none() | st.sampled_from(CallStyle),
    wrappers=st.lists(names, max_size=2).map(tuple),
    deprecated_parameters=st.lists(
        st.tuples(names, st.sampled_from(["", "Use: b."])), max_size=2
    ).map(tuple),
    shims=st.lists(names, max_size=2).map(tuple),
)
values = st.builds(
    Member,
    kind=st.sampled_from([kind for kind in Kind if kind is not Kind.FUNCTION]),
    role=st.sampled_from(Role),
    deprecation=maybe_text,
    writable=answers,
    type=maybe_text,
    value=maybe_text,
    annotation=annotations,
)
members = st.dictionaries(names, functions | values, max_size=4)
modules = st.builds(
    Scope,
    form=st.just(Form.MODULE),
    members=members,
    open_because=openings,
    has_all=st.booleans(),
    importable=st.dictionaries(
        names.filter(lambda name: name[0] != "_"), st.just(Member(Kind.UNKNOWN)), max_size=2
    ),
)
classes = st.builds(
    Scope,
    form=st.sampled_from([form for form in Form if form is not Form.MODULE]),
    members=members,
    open_because=openings,
    origin=st.just("lib._impl.Thing"),
    bases=st.lists(st.sampled_from(["Exception", "tuple", "a.B"]), unique=True).map(tuple),
    bases_complete=st.booleans(),
    fields=st.lists(names, max_size=2).map(tuple),
    hashable=answers,
    has_dict=answers,
    has_weakref=answers,
    match_args=st.sampled_from([None, (), ("x", "y")]),
    type_parameters=st.sampled_from(
        [None, (TypeParameter("T", "out"), TypeParameter("T", "fixed", True))]
    ),
    runtime_checkable=st.booleans(),
    sets_attributes=st.booleans(),
)
surfaces = st.builds(
    lambda top, inner: {"lib": top} | {f"lib.{name}": scope for name, scope in inner.items()},
    modules,
    st.dictionaries(names, modules | classes, max_size=2),
)
apis = st.builds(
    lambda surface, python: Api("python", {"": surface}, python),
    surfaces,
    st.sampled_from([None, ">=3.11"]),
)
