"""The special methods that are API."""

import re

_BINARY = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and xor or"
ORDERING = ("__lt__", "__le__", "__gt__", "__ge__")
# The methods behind syntax and built-ins that a plain object does not support.
PROTOCOL_DUNDERS = frozenset(
    [f"__{side}{name}__" for name in _BINARY.split() for side in ("", "r", "i")]
    + [f"__{name}__" for name in ("call", "len", "iter", "next", "reversed", "contains", "missing")]
    + [f"__{name}__" for name in ("getitem", "setitem", "delitem", "class_getitem", "get", "set")]
    + [f"__{name}__" for name in ("enter", "exit", "aenter", "aexit", "await", "aiter", "anext")]
    + [f"__{name}__" for name in ("bool", "int", "float", "complex", "index", "bytes", "fspath")]
    + [f"__{name}__" for name in ("neg", "pos", "abs", "invert", "round", "floor", "ceil", "trunc")]
    + ["__eq__", "__buffer__", "__delete__", *ORDERING]
)


# What `object` gives every class. It has the comparisons too, but only to refuse, or by identity.
OF_EVERY_OBJECT = frozenset(
    f"__{name}__"
    for names in (
        ("class", "delattr", "dir", "doc", "format", "getattribute", "getstate", "hash", "init"),
        ("init_subclass", "ne", "new", "reduce", "reduce_ex", "repr", "setattr", "sizeof", "str"),
        ("subclasshook",),
    )
    for name in names
)


SUBCLASS_HOOK = "__init_subclass__"
# What Python, or a record's maker, uses to build and describe a class, or makes up for where it is
# missing. An object without `__getstate__` is still pickled.
_MACHINERY = OF_EVERY_OBJECT | {
    f"__{name}__"
    for names in (
        "del getattr set_name length_hint release_buffer getnewargs getnewargs_ex setstate",
        "prepare mro_entries instancecheck subclasscheck subclasses mro base bases orig_bases",
        "name qualname module dict weakref slots match_args signature wrapped isabstractmethod",
        "annotate annotate_func annotations post_init",
        "attrs_init attrs_pre_init attrs_post_init attrs_init_subclass",
        # Python 2's, which nothing calls any more.
        "nonzero unicode metaclass cmp long div rdiv idiv getslice setslice delslice coerce",
        "oct hex getinitargs",
    )
    for name in names.split()
}
# Any other double-underscore name is one by which some library knows a class, as numpy does by
# `__array__`. IPython spells its own with one underscore, as in `_repr_html_`.
DUNDER = re.compile(r"__[^\W_]\w*__|_(?:repr|ipython)_\w*[^\W_]_")
PYTHONS_OWN = _MACHINERY | PROTOCOL_DUNDERS


def is_library_dunder(name: str) -> bool:
    """It is API where it is a method or a property. Data of such a name is bookkeeping."""
    return name.endswith("_") and name not in PYTHONS_OWN and DUNDER.fullmatch(name) is not None


def is_public_member(name: str) -> bool:
    return not name.startswith("_") or name in PROTOCOL_DUNDERS
