"""The standard library, as typeshed describes it."""

import ast
import random
from importlib.util import find_spec
from pathlib import Path

from semverguard.source.foreign import Outlines

TYPESHED = Path(find_spec("typeshed_client").origin).with_name("typeshed")


def definitions(content):
    """The name and the decorators of each function, and every other simple statement in full."""
    found = set()
    for holder in ast.walk(ast.parse(content)):
        for node in ast.iter_child_nodes(holder):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                marks = set(map(ast.unparse, node.decorator_list)) - {"overload"}
                found |= {(getattr(holder, "name", ""), node.name, mark) for mark in ("", *marks)}
            elif isinstance(node, ast.Assign | ast.AnnAssign | ast.Import | ast.ImportFrom):
                found.add((getattr(holder, "name", ""), ast.unparse(node)))
    return found


def test_an_outline_loses_nothing_but_signatures():
    paths = sorted(path.relative_to(TYPESHED).as_posix() for path in TYPESHED.rglob("*.pyi"))
    chosen = ["builtins.pyi", "typing.pyi", *random.Random(0).sample(paths, 40)]
    for path, outline in Outlines(TYPESHED, "typeshed", ()).read_many(chosen):
        assert definitions(outline) == definitions((TYPESHED / path).read_bytes()), path
