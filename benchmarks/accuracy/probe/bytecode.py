"""What bytecode tells where objects cannot: which names a module binds, and what `self` gets."""

import dis
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType

_WRAPPER_FIELDS = ("__wrapped__", "__func__", "fget", "fset", "func")
_INDIRECT_STORES = {"setattr", "__setattr__", "__dict__"}


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    return (each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG")


def bindings(module: ModuleType) -> dict[str, str | None]:
    """Each name that a module's body binds, and the module it comes from. None: defined here."""
    get_code = getattr(module.__spec__ and module.__spec__.loader, "get_code", None)
    code = get_code(module.__name__) if get_code else None
    steps = list(_instructions(code)) if code else []
    found: dict[str, str | None] = {}
    source = ""
    for index, step in enumerate(steps):
        if step.opname == "IMPORT_NAME":
            source = "." * steps[index - 2].argval + step.argval
        elif step.opname in ("STORE_NAME", "STORE_GLOBAL"):
            imported = any(each.opname.startswith("IMPORT_") for each in steps[index - 1 : index])
            # A fallback, as in `except ImportError: lxml = None`, does not make it a definition.
            if imported:
                found[step.argval] = resolve_name(source, module.__package__)
            else:
                found.setdefault(step.argval, None)
    return found


@cache
def stored_on_self(cls: type, method: str | None = None) -> frozenset[str]:
    """The attributes that the class's own methods, or that one method, assign on `self`."""
    values = (value for name, value in vars(cls).items() if method in (None, name))
    return frozenset(
        name
        for value in values
        for function in _functions(value, depth=3)
        for name in _stores(function.__code__, {"self", *_receiver(value)})
    )


def _receiver(value: object) -> tuple[str, ...]:
    """What a plain method calls its instance, which need not be `self`."""
    if type(value) is not FunctionType:
        return ()
    return value.__code__.co_varnames[: value.__code__.co_argcount][:1]


def _functions(value: object, depth: int) -> Iterator[FunctionType]:
    """The function itself, and those that decorators and descriptors wrap."""
    inner = []
    if type(value) is FunctionType:
        yield value
        cells = (cell for cell in value.__closure__ or () if "empty" not in repr(cell))
        inner = [cell.cell_contents for cell in cells]
    for field in _WRAPPER_FIELDS:
        try:
            inner.append(object.__getattribute__(value, field))
        except Exception:
            continue
    if depth:
        for each in inner:
            yield from _functions(each, depth - 1)


def _stores(code: CodeType, receivers: set[str]) -> Iterator[str]:
    for load, store in pairwise(_instructions(code)):
        loaded = load.argval[-1:] if isinstance(load.argval, tuple) else (load.argval,)
        if store.opname == "STORE_ATTR" and loaded and loaded[0] in receivers:
            yield store.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            # A class that is nested in the method has a `self` of its own.
            yield from _stores(constant, receivers.intersection(constant.co_freevars))


@cache
def stored_by_string(cls: type) -> frozenset[str]:
    """The strings in methods that use `setattr` or `__dict__`, and so may be attributes."""
    codes = (f.__code__ for value in vars(cls).values() for f in _functions(value, depth=3))
    indirect = (code for code in codes if _INDIRECT_STORES.intersection(code.co_names))
    return frozenset(each for code in indirect for each in code.co_consts if isinstance(each, str))


def returns_a_value(code: CodeType) -> bool:
    """Whether a function can return anything but a constant."""
    steps = pairwise(_instructions(code))
    return any(b.opname == "RETURN_VALUE" and a.opname != "LOAD_CONST" for a, b in steps)


def can_return(code: CodeType) -> bool:
    """The compiler drops what follows a `raise`, so a body that always raises has no return."""
    return any(each.opname in ("RETURN_VALUE", "RETURN_CONST") for each in _instructions(code))


def makes_calls(code: CodeType) -> bool:
    return any(each.opname.startswith("CALL") for each in _instructions(code))


def tuple_lengths(code: CodeType) -> list[int] | None:
    """The lengths of the tuples that a function returns, if it returns nothing else."""
    lengths = set()
    for made, then in pairwise(_instructions(code)):
        if then.opname == "RETURN_VALUE":
            if made.opname == "BUILD_TUPLE":
                lengths.add(made.argval)
            elif made.opname == "LOAD_CONST" and isinstance(made.argval, tuple):
                lengths.add(len(made.argval))
            else:
                return None
    return sorted(lengths)
