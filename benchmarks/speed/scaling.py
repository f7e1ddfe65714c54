"""Generated inputs at the size of the largest real one, and at ten times that.

The real sizes are those of TensorFlow 2.16.1, Django 5.2, SQLAlchemy 2.0.36 and networkx 3.4. In
each input the new release drops `doomed`, or changes every part of it. A report that does not
say so counts as a failure.
"""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import workshop
from benchmarks.speed.measure import Command

from .measure import CommandError, Cost, measure
from .pairs import check
from .table import MISSED, cost_cell, mark

HEADER = ("Input", "Sizes", "1x", "10x", "Time", "Memory")
FACTOR = 10
LIMIT = 12

Texts = dict[str, str]


def _names(stem: str, count: int, *, doomed: bool) -> list[str]:
    return [f"{stem}_{number}" for number in range(count)] + ["doomed"] * doomed


def _functions(names: list[str], indent: str = "") -> str:
    receiver = "self, " if indent else ""
    lines = (
        line
        for name in names
        for line in (
            f"def {name}({receiver}path: str, limit: int = 10, *, strict: bool = False) -> list:",
            f'    """Return the first entries of {name}."""',
            "    entries = [each.strip() for each in path.split('/') if each or strict]",
            "    return entries[:limit]",
        )
    )
    return "".join(f"{indent}{line}\n" for line in lines)


def _class(name: str, base: str, methods: list[str]) -> str:
    return f"class {name}({base}):\n{_functions(methods, '    ')}"


def _modules(size: int, is_old: bool) -> Texts:
    """Packages of 30 modules, a tenth of which change."""
    files = {"lib/__init__.py": ""}
    for number in range(size):
        package = f"lib/part_{number // 30}"
        methods = _names(f"method_{number}", 15, doomed=is_old and number % 10 == 0)
        files[f"{package}/module_{number}.py"] = _class(f"Thing{number}", "", methods) + _functions(
            _names(f"function_{number}", 8, doomed=False)
        )
        export = f"from .module_{number} import Thing{number}\n"
        files[f"{package}/__init__.py"] = files.get(f"{package}/__init__.py", "") + export
    return files


def _inheritance_chain(size: int, is_old: bool) -> Texts:
    root = _class("Link0", "", _names("root", 3, doomed=is_old))
    links = (
        _class(f"Link{n}", f"Link{n - 1}", _names(f"link_{n}", 3, doomed=False))
        for n in range(1, size)
    )
    return {"lib/__init__.py": root + "".join(links)}


def _star_chain(size: int, is_old: bool) -> Texts:
    files = {"lib/__init__.py": "from .link_1 import *\n"}
    for n in range(1, size + 1):
        star = f"from .link_{n + 1} import *\n" if n < size else ""
        names = _names(f"function_{n}", 50, doomed=is_old and n == size)
        files[f"lib/link_{n}.py"] = star + _functions(names)
    return files


def _large_class(size: int, is_old: bool) -> Texts:
    return {"lib/__init__.py": _class("Large", "", _names("method", size, doomed=is_old))}


def _empty_heirs(size: int, is_old: bool) -> Texts:
    links = "".join(f"class Link{n}(Link{n - 1}): ...\n" for n in range(1, size))
    return {"lib/__init__.py": _class("Link0", "", _names("root", 3, doomed=is_old)) + links}


def _empty_stars(size: int, is_old: bool) -> Texts:
    files = {f"lib/link_{n}.py": f"from .link_{n + 1} import *\n" for n in range(size)}
    last = _functions(_names("function", 3, doomed=is_old))
    return files | {"lib/__init__.py": "", f"lib/link_{size}.py": last}


def _overloads(size: int, is_old: bool) -> Texts:
    forms = "".join(f"@overload\ndef pick(key: Literal[{n}]) -> int: ...\n" for n in range(size))
    rest = _functions(_names("function", 1, doomed=is_old))
    imports = "from typing import Literal, overload\n"
    return {"lib/__init__.py": f"{imports}{forms}def pick(key): ...\n{rest}"}


def _model(old: str, new: str, size: int, is_old: bool) -> Texts:
    """`old` and `new` spell one field. `{n}` counts up, and `{back}` down."""
    fields = "".join(f"    {field}\n" for field in _each(old if is_old else new, size))
    header = "from pydantic import BaseModel\nclass doomed(BaseModel):\n    kept: int = 0\n"
    return {"lib/__init__.py": header + fields}


def _function(old: str, new: str, size: int, is_old: bool) -> Texts:
    return {"lib/__init__.py": f"def doomed({', '.join(_each(old if is_old else new, size))}): ..."}


def _each(template: str, size: int) -> list[str]:
    return [template.format(n=n, back=size - n - 1) for n in range(size) if template]


def _metadata(*lines: str) -> Texts:
    return {"pyproject.toml": "\n".join(["[project]", 'name = "doomed"', *lines, ""])}


def _script_options(size: int, is_old: bool) -> Texts:
    """Every option of a script is renamed."""
    template = "--item-{n}" if is_old else "--entry-{n}"
    options = "".join(f"    parser.add_argument('{each}')\n" for each in _each(template, size))
    head = "import argparse\ndef main():\n    parser = argparse.ArgumentParser()\n"
    files = {
        "doomed/__init__.py": "",
        "doomed/_cli.py": f"{head}{options}    parser.parse_args()\n",
    }
    return files | _metadata('scripts = {tool = "doomed._cli:main"}')


def _requirements(size: int, is_old: bool) -> Texts:
    """Half of them are narrowed, and half are dropped though a module still imports them."""
    kept = _each("kept{n}>=1" if is_old else "kept{n}>=2", size // 2)
    dropped = _each("dropped{n}", size // 2)
    files = {f"doomed/uses_{name}.py": f"import {name}\ndef f(): ...\n" for name in dropped}
    listed = f"dependencies = {[*kept, *dropped] if is_old else kept}"
    return files | {"doomed/__init__.py": ""} | _metadata(listed)


def _deprecated_parameters(size: int, is_old: bool) -> Texts:
    notice = "    if item_{n}:\n        warnings.warn('Drop item_{n}.', DeprecationWarning)\n"
    head = f"import warnings\ndef doomed({', '.join(_each('item_{n}=None', size))}):\n"
    return {"lib/__init__.py": head + "".join(_each("" if is_old else notice, size)) + "    pass\n"}


def _doubts(size: int, is_old: bool) -> Texts:
    """Each lost method may now come from a base that cannot be read."""
    methods = _names("method", size if is_old else 1, doomed=False)
    cls = _class("doomed", "" if is_old else "wire.Base", methods)
    return {"lib/__init__.py": f"import wire\n{cls}"}


def _slots(size: int, is_old: bool) -> Texts:
    """Every class of a chain gains slots."""
    body = "pass" if is_old else "__slots__ = ()"
    links = "".join(f"class Link{n}(Link{n - 1}): {body}\n" for n in range(1, size))
    return {"lib/__init__.py": "", "lib/doomed.py": f"class Link0: {body}\n{links}"}


def _golden(path: str, form: str, entries: list[str]) -> Texts:
    body = "".join(f"  {line}\n" for entry in entries for line in entry.splitlines())
    name = "".join(f"-{letter.lower()}" if letter.isupper() else letter for letter in path)
    return {f"api/golden/{name}.pbtxt": f'path: "{path}"\n{form} {{\n{body}}}\n'}


def _member(name: str, mtype: str) -> str:
    return f'member {{\n  name: "{name}"\n  mtype: "<type \\\'{mtype}\\\'>"\n}}'


def _method(name: str) -> str:
    argspec = f"args=['self', '{name}_input'], varargs=None, keywords=None, defaults=['None'], "
    escaped = argspec.replace("'", "\\'")
    return f'member_method {{\n  name: "{name}"\n  argspec: "{escaped}"\n}}'


def _goldens(size: int, is_old: bool) -> Texts:
    """Modules of 29 classes, a tenth of which change."""
    modules = [f"part_{number}" for number in range(size // 30)]
    classes = [f"Thing{number}" for number in range(29)]
    files = _golden("lib", "tf_module", [_member(name, "module") for name in modules])
    for module in modules:
        files |= _golden(f"lib.{module}", "tf_module", [_member(name, "type") for name in classes])
        for number, name in enumerate(classes):
            path = f"lib.{module}.{name}"
            bases = [f"is_instance: \"<class \\'{base}\\'>\"" for base in (path, "object")]
            methods = _names(f"{module}_{number}", 15, doomed=is_old and number % 10 == 0)
            files |= _golden(path, "tf_class", [*bases, *map(_method, sorted(methods))])
    return files


class Input(NamedTuple):
    title: str
    real_size: int
    generate: Callable[[int, bool], Texts]


_EDITS = {
    "made required": ("item_{n}: int = 0", "item_{n}: int"),
    "renamed": ("item_{n}: int", "entry_{n}: int"),
    "removed": ("item_{n}: int", ""),
    "added": ("", "item_{n}: int"),
    "retyped": ("item_{n}: int", "item_{n}: str"),
    "given other defaults": ("item_{n}: int = 0", "item_{n}: int = 1"),
}
_REVERSAL = ("item_{n}", "item_{back}")

INPUTS = (
    Input("goldens", 1200, _goldens),  # TensorFlow has 1,171.
    Input("modules", 900, _modules),  # Django has 883.
    Input("inheritance chain", 63, _inheritance_chain),  # SQLAlchemy's longest resolution order.
    Input("star-import chain", 3, _star_chain),  # From networkx's root.
    Input("class members", 300, _large_class),  # SQLAlchemy's largest has 297, inherited included.
    Input("chain of empty subclasses", 90, _empty_heirs),
    Input("chain of bare star imports", 90, _empty_stars),
    Input("overloads of one function", 150, _overloads),
    *(Input(f"fields {how}", 400, partial(_model, *edit)) for how, edit in _EDITS.items()),
    *(Input(f"parameters {how}", 400, partial(_function, *edit)) for how, edit in _EDITS.items()),
    Input("parameters reordered", 400, partial(_function, *_REVERSAL)),
    Input("parameters deprecated", 400, _deprecated_parameters),
    Input("script options renamed", 400, _script_options),
    Input("requirements changed", 200, _requirements),
    Input("members in doubt", 400, _doubts),
    Input("chain that gains slots", 90, _slots),
)


def repository(kind: Input, size: int) -> Path:
    def releases() -> Iterator[tuple[str, workshop.Files]]:
        for tag, is_old in (("v1.0.0", True), ("v1.1.0", False)):
            yield tag, {path: text.encode() for path, text in kind.generate(size, is_old).items()}

    key = workshop.digest(Path(__file__).read_bytes())
    return workshop.repository(f"{kind.title.replace(' ', '-')}-{size}-{key}", releases)


def _cost(kind: Input, size: int) -> Cost:
    cost, reports = measure(check(repository(kind, size), "v1.0.0", "v1.1.0", "--no-cache"), 1)
    for report in reports:
        changes = json.loads(report)["changes"]
        if not changes or any("doomed" not in change["symbol"].split(".") for change in changes):
            raise CommandError(f"at size {size}, the report is not just the planted change")
    return cost


def _tags(size: int) -> Iterator[tuple[str, workshop.Files]]:
    return ((f"v1.{n}", {"lib.py": b"def f(): ..."}) for n in range(size))


def _one_addition_each(size: int) -> Iterator[tuple[str, workshop.Files]]:
    return ((f"v{n}.0.0", {"lib.py": b"def f%d(): ..." % n}) for n in range(1, size))


def _renames(size: int) -> Iterator[tuple[str, workshop.Files]]:
    for tag, stem in (("v1.0.0", "old"), ("v2.0.0", "new")):
        yield tag, {"lib.py": "".join(f"def {stem}_{n}(a{n}): ...\n" for n in range(size)).encode()}


class History(NamedTuple):
    """An input whose size is in its tags or commits, with the command that it tries."""

    title: str
    real_size: int
    releases: Callable[[int], Iterator[tuple[str, workshop.Files]]]
    command: str


HISTORIES = (
    History("tags spelled v1.N", 300, _tags, "check"),
    History("releases in one changelog", 40, _one_addition_each, "changelog --all --write"),
    History("renames in one changelog", 600, _renames, "changelog"),
)


def _history_cost(kind: History, size: int) -> Cost:
    folder = workshop.repository(
        f"{kind.title.replace(' ', '-')}-{size}", lambda: kind.releases(size)
    )
    arguments = [*workshop.product(), *kind.command.split(), "--no-cache"]
    forget = partial((folder / "CHANGELOG.md").unlink, missing_ok=True)
    return measure(Command(arguments, folder, prepare=forget), 1)[0]


def row(kind: Input | History) -> list[str]:
    sizes = (kind.real_size, kind.real_size * FACTOR)
    heading = [kind.title, "{:,} and {:,}".format(*sizes)]
    try:
        small, large = (
            _cost(kind, size) if isinstance(kind, Input) else _history_cost(kind, size)
            for size in sizes
        )
    except CommandError as error:
        return [*heading, f"{MISSED}: {error}"]
    ratios = (after / before for before, after in zip(small, large, strict=True))
    growth = (f"{ratio:.1f}x, {mark(ratio <= LIMIT)}" for ratio in ratios)
    return [*heading, cost_cell(small), cost_cell(large), *growth]
