"""The standard library, as typeshed describes it."""

import ast
import random
from importlib.util import find_spec
from pathlib import Path

from semverguard.source.foreign import Outlines

TYPESHED = Path(find_spec("typeshed_client").origin).with_name("typeshed")


def definitions(content):
    """Each function's name and decorators, and all else in full."""
    tree = ast.parse(content)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            node.args, node.returns = ast.parse("def f(): ...").body[0].args, None
            node.decorator_list = [d for d in node.decorator_list if ast.unparse(d) != "overload"]
    return ast.dump(tree)


def test_an_outline_loses_nothing_but_signatures():
    paths = sorted(path.relative_to(TYPESHED).as_posix() for path in TYPESHED.rglob("*.pyi"))
    chosen = ["builtins.pyi", "typing.pyi", *random.Random(0).sample(paths, 40)]
    for path, outline in Outlines(TYPESHED, "typeshed", ()).read_many(chosen):
        assert definitions(outline) == definitions((TYPESHED / path).read_bytes()), path
