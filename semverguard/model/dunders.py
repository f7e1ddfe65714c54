"""The special methods that are API."""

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


def is_public_member(name: str) -> bool:
    return not name.startswith("_") or name in PROTOCOL_DUNDERS
