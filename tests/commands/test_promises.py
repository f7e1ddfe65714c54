"""Calendar versions, branches, waivers by name, and the environment."""

import pytest

from tests.support import pyproject

INIT = "lib/__init__.py"


def test_under_the_calendar_a_break_needs_notice(repo):
    warned = "from warnings import deprecated\n@deprecated('')\ndef a(): ...\n"
    repo.commit({INIT: warned + "def b(): ..."} | pyproject("2025.1"), "2025.1")
    assert "calendar" in repo.run("init").out
    repo.write({INIT: "def b(): ..."} | pyproject("2025.4"))
    assert repo.run("check").code == 0
    repo.write({INIT: ""} | pyproject("2026.1"))
    result = repo.run("check")
    assert (result.code, "Release" in result.out) == (1, False)


def test_every_command_knows_a_module_that_its_class_hides(repo):
    warned = "from warnings import deprecated\n@deprecated('')\ndef cut(): ...\n"
    files = {INIT: "from .Parser import Parser", "lib/Parser.py": warned + "class Parser: ..."}
    repo.commit(files | pyproject("2025.1"), "2025.1")
    assert repo.run("init").code == 0
    assert "lib.Parser defines it" in repo.run("explain", "lib.Parser.cut").out
    assert "is deprecated" in repo.run("history", "--symbol", "lib.Parser.cut").out
    repo.write({"lib/Parser.py": "class Parser: ..."} | pyproject("2025.4"))
    result = repo.run("check")
    assert (result.code, "lib.Parser.cut" in result.out) == (0, True)


def test_init_gates_tags_where_they_give_the_version(repo):
    repo.commit(
        {INIT: "", "pyproject.toml": '[project]\nname = "lib"\n[tool.setuptools_scm]'}, "v1.0"
    )
    assert repo.run("init").code == 0
    assert "tags:" in (repo.path / ".github/workflows/semverguard.yml").read_text()


def test_a_branch_answers_for_its_own_breaks(repo):
    repo.commit({INIT: "A = B = C = 1"} | pyproject("1.0.0"), "v1.0.0")
    repo.commit({INIT: "A = B = 1"})
    repo.git("switch", "-qc", "topic")
    repo.commit({INIT: "A = B = D = 1"})
    assert repo.run("check", "--base", "main").code == 0
    repo.write({INIT: "A = 1"})
    changes = repo.run("check", "--base", "main", "--format", "json").json["changes"]
    assert [(change["symbol"], change["blocking"]) for change in changes] == [("lib.B", True)]


@pytest.mark.parametrize(
    ("options", "waived"), [([], "lib.A lib.B"), (["--symbol", "*.[AC]"], "lib.A lib.C")]
)
def test_what_is_waived(repo, options, waived):
    repo.commit({INIT: "A, B = 1, 3"} | pyproject("1.0.0"), "v1.0.0")
    repo.write({INIT: "C = 2"} | pyproject("1.0.1"))
    changes = repo.run("check", "--waive", "Why", "--format", "json", *options).json["changes"]
    assert " ".join(sorted(change["symbol"] for change in changes if change["waiver"])) == waived


def test_a_report_gives_the_place_and_the_cure_once_for_siblings(repo):
    def code(parameters):
        return {INIT: "".join(f"def {name}({parameters}): ...\n" for name in ("get", "put"))}

    repo.commit(code("url, data=None") | pyproject("1.0.0"), "v1.0.0")
    repo.write(code("url, timeout=5, data=None") | pyproject("1.1.0"))
    for form in ("text", "markdown"):
        out = repo.run("check", "--format", form).out
        assert out.count("put `timeout` last, or make it keyword-only") == 1
        assert all(text in out for text in ("lib/__init__.py:1", "lib.put"))


def test_a_dependency_settles_a_doubt_without_being_imported(repo):
    def key(*names):
        methods = "".join(f"    def {name}(self): ...\n" for name in names)
        return {INIT: f"import wire\nclass Key(wire.Auth):\n    pass\n{methods}"}

    def rules(*options):
        changes = repo.run("check", "--format", "json", *options).json["changes"]
        return {change["symbol"]: change["rule"] for change in changes}

    repo.commit(key("sign", "rotate") | {".gitignore": "env"}, "v1.0.0")
    base = "raise SystemExit\nclass Auth:\n    def sign(self): ..."
    repo.write(key() | {"env/lib/python3.12/site-packages/wire.py": base})
    assert set(rules().values()) == {"unverifiable"}
    assert rules("--python", "env") == {"lib.Key.rotate": "member-removed"}
    assert "has no site-packages" in repo.run("check", "--python", "lib").err
    open_base = "class Auth:\n    def __getattr__(self, name): return name"
    repo.write({"env/lib/python3.12/site-packages/wire.py": open_base})
    assert set(rules("--python", "env").values()) == {"member-removed"}
    repo.write({"lib/_remote.py": "COMMANDS = ['rotate']"})
    told = repo.run("check", "--python", "env").out
    assert ("wire.Auth may still supply it" in told, "pass --python" in told) == (True, False)


def test_a_dependency_in_a_namespace_package_is_read(repo):
    header = "from acme.wire import Auth\nclass Key(Auth):\n    pass\n"
    methods = "    def sign(self): ...\n    def rotate(self): ..."
    repo.commit({INIT: header + methods, ".gitignore": "env"}, "v1.0.0")
    base = "class Auth:\n    def sign(self): ..."
    repo.write({INIT: header, "env/lib/python3.12/site-packages/acme/wire/__init__.py": base})
    [change] = repo.run("check", "--format", "json", "--python", "env").json["changes"]
    assert (change["symbol"], change["rule"]) == ("lib.Key.rotate", "member-removed")


def test_a_dependency_s_model_has_its_own_names_and_those_of_every_model(repo):
    header = "import wire\nclass Key(wire.Auth):\n    pass\n"
    methods = "".join(f"    def {name}(self): ...\n" for name in ("sign", "copy", "rotate"))
    repo.commit({INIT: header + methods, ".gitignore": "env"}, "v1.0.0")
    installed = {
        "wire.py": "import pydantic\nclass Auth(pydantic.BaseModel):\n    def sign(self): ...",
        "pydantic/__init__.py": "class BaseModel:\n    def __getattr__(self, name): return name",
    }
    repo.write({f"env/lib/python3.12/site-packages/{p}": text for p, text in installed.items()})
    repo.write({INIT: header + "def rotate(): ..."})
    changes = repo.run("check", "--format", "json", "--python", "env").json["changes"]
    rules = {change["symbol"]: change["rule"] for change in changes}
    assert rules == {"lib.Key.rotate": "member-removed", "lib.rotate": "member-added"}


def test_a_compiled_dependency_lacks_the_names_that_its_code_does_not_hold(repo):
    def key(*names):
        methods = "".join(f"    def {name}(self): ...\n" for name in names)
        return {INIT: f"from wire import core\nclass Key(core.Auth):\n    pass\n{methods}"}

    def outcome():
        report = repo.run("check", "--format", "json", "--python", "env").json
        assert "--python" not in str(report)
        return {change["symbol"]: change["rule"] for change in report["changes"]}

    repo.commit(key("sign", "rotate") | {".gitignore": "env"}, "v1.0.0")
    package = "env/lib/python3.12/site-packages/wire"
    repo.write(key() | {f"{package}/__init__.py": "", f"{package}/core.py": "Auth = build()"})
    assert outcome() == {"lib.Key.sign": "unverifiable", "lib.Key.rotate": "unverifiable"}
    repo.write({f"{package}/core.abi3.so": "\x7fELF\0wire.core.Auth\0sign\0rotate it\0"})
    assert outcome() == {"lib.Key.sign": "unverifiable", "lib.Key.rotate": "member-removed"}


def test_a_base_that_sets_attributes_supplies_only_what_a_table_names(repo):
    def release(body):
        return {INIT: f"import wire\nclass Key(wire.Traits):\n    {body}"}

    base = "class Traits:\n    def load(self, name):\n        setattr(self, name, 0)"
    repo.commit(release("size = kind = 0") | {".gitignore": "env"}, "v1.0.0")
    repo.write(release("_size, FIELDS = 0, ['kind']"))
    repo.write({"env/lib/python3.12/site-packages/wire.py": base})
    changes = repo.run("check", "--format", "json", "--python", "env").json["changes"]
    rules = {change["symbol"]: change["rule"] for change in changes}
    assert (rules["lib.Key.size"], rules["lib.Key.kind"]) == ("member-removed", "unverifiable")


def test_a_dependency_shows_whether_a_typed_dict_is_still_one(repo):
    def rules(*options):
        changes = repo.run("check", "--format", "json", *options).json["changes"]
        return {change["rule"] for change in changes if change["symbol"] == "lib.Claims"}

    typed = "from typing import TypedDict\nclass Claims(TypedDict): ..."
    repo.commit({INIT: typed, ".gitignore": "env"}, "v1.0.0")
    repo.write({INIT: "import wire\nclass Claims(wire.Claims): ..."})
    assert "unverifiable" in rules()
    for code, is_broken in ((typed, False), ("class Claims: ...", True)):
        repo.write({"env/lib/python3.12/site-packages/wire.py": code})
        assert ("record-changed" in rules("--python", "env")) is is_broken


def test_a_dependency_shows_whether_its_class_brings_in_a_lost_base(repo):
    def release(bases):
        return {INIT: f"import wire\nclass Key({bases}): ..."}

    def rules(*options):
        changes = repo.run("check", "--format", "json", *options).json["changes"]
        return [change["rule"] for change in changes]

    repo.commit(release("wire.Macro, wire.Element") | {".gitignore": "env"}, "v1.0.0")
    repo.write(release("wire.Macro"))
    assert rules() == ["unverifiable"]
    for bases, expected in {"Element": [], "": ["base-removed"]}.items():
        code = f"class Element: ...\nclass Macro({bases}): ..."
        repo.write({"env/lib/python3.12/site-packages/wire.py": code})
        assert rules("--python", "env") == expected


def test_a_dependency_shows_which_required_fields_are_new(repo):
    model = "import wire, pydantic\nclass Key(wire.Model):\n    bits: int = pydantic.Field(8)\n"
    repo.commit({INIT: model, ".gitignore": "env"}, "v1.0.0")
    base = "import pydantic\nclass Model(pydantic.BaseModel):\n    owner: object"
    fields = "    owner: str\n    curve: str"
    repo.write({INIT: model + fields, "env/lib/python3.12/site-packages/wire.py": base})
    changes = repo.run("check", "--format", "json", "--python", "env").json["changes"]
    rules = {change["parameter"]: change["rule"] for change in changes if change["parameter"]}
    assert rules == {"owner": "unverifiable", "curve": "parameter-added-required"}


def test_a_class_that_moves_to_a_dependency_is_held_to_its_names(repo):
    own = "class Result:\n    tag = 0\n    def unwrap(self): ...\n    def get(self): ..."
    repo.commit({INIT: f"__all__ = ['Result']\n{own}", ".gitignore": "env"}, "v1.0.0")
    repo.write({INIT: "__all__ = ['Result']\nfrom wire import Result"})

    def rules(code):
        repo.write({"env/lib/python3.12/site-packages/wire.py": code})
        changes = repo.run("check", "--format", "json", "--python", "env").json["changes"]
        return {each["symbol"]: each["rule"] for each in changes}

    doubt = {"lib.Result": "unverifiable"}
    smaller = "class Result(dict):\n    tag = 0\n"
    assert rules(own) == doubt
    assert rules(smaller) == doubt | {"lib.Result.unwrap": "member-removed"}
    assert rules(smaller + "    def __getattr__(self, name): return find(name)") == doubt


def test_a_class_that_gives_way_to_a_built_in_loses_its_attributes(repo):
    repo.commit({INIT: "class Name:\n    title = ''\n    kind = 0"}, "v1.0.0")
    repo.write({INIT: "Name = str"})
    changes = repo.run("check", "--format", "json").json["changes"]
    assert [each["symbol"] for each in changes if each["level"] == "major"] == ["lib.Name.kind"]


def test_a_new_base_with_no_constructor_gives_no_attribute_from_data(repo):
    own = "class Fit:\n    def __init__(self):\n        self.rounds = 0"
    repo.commit({INIT: own, ".gitignore": "env"}, "v1.0.0")
    repo.write({INIT: "import wire\nclass Fit(wire.Base):\n    def __init__(self): ..."})
    for method, rule in {"set_options": "member-removed", "__init__": "unverifiable"}.items():
        base = (
            f"class Base:\n    def {method}(self, key, value):\n        setattr(self, key, value)"
        )
        repo.write({"env/lib/python3.12/site-packages/wire.py": base})
        changes = repo.run("check", "--format", "json", "--python", "env").json["changes"]
        assert {each["symbol"]: each["rule"] for each in changes}["lib.Fit.rounds"] == rule


def test_a_bundled_package_that_becomes_a_dependency_still_supplies_its_members(repo):
    node = "class Node:\n    def attach(self): ..."
    files = {INIT: "from wire import Node\nclass Link(Node): ...", ".gitignore": "env"}
    repo.commit(files | {"wire/__init__.py": node}, "v1.0.0")
    repo.write({"wire/__init__.py": None, "env/lib/python3.12/site-packages/wire.py": node})
    changes = repo.run("check", "--format", "json", "--python", "env").json["changes"]
    assert [each["symbol"] for each in changes if each["level"] == "major"] == ["wire"]


def test_a_dependency_that_sets_attributes_supplies_no_enum_value(repo):
    enum = "import enum\nclass Kind(enum.Enum):\n    RESUME = 1"
    repo.commit({INIT: enum, ".gitignore": "env"}, "v1.0.0")
    base = "class Model:\n    def __init__(self, key, value):\n        setattr(self, key, value)"
    model = "import wire\nclass Kind(wire.Model): ..."
    repo.write({INIT: model, "env/lib/python3.12/site-packages/wire.py": base})
    changes = repo.run("check", "--format", "json", "--python", "env").json["changes"]
    assert {each["symbol"]: each["rule"] for each in changes}["lib.Kind.RESUME"] == "member-removed"


@pytest.mark.parametrize(
    ("old", "new", "is_break"),
    [
        ("<2", ">=2.5", True),
        ("==1.10.13", "~=2.7.1", True),
        (">=1.6,<1.9", ">2.1,<2.2", True),
        ("<2", ">=1.10,<3", False),
        ("<2", "", False),
        (">=1.10", ">=2", False),
        (">=2.1", ">=2.5", False),
    ],
)
def test_requirements_that_leave_pydantic_1_change_every_model(repo, old, new, is_break):
    def project(version, bounds):
        head = f'[project]\nname = "lib"\nversion = "{version}"\n'
        return {"pyproject.toml": f'{head}dependencies = ["pydantic{bounds}"]\n'}

    models = "from pydantic import BaseModel\nclass Doc(BaseModel): ...\nclass Page(BaseModel): ..."
    repo.commit({INIT: models} | project("1.0.0", old), "v1.0.0")
    repo.write(project("1.1.0", new))
    changes = repo.run("check", "--format", "json").json["changes"]
    majors = (change for change in changes if change["level"] == "major")
    found = [(change["rule"], change["symbol"], change["also"]) for change in majors]
    assert found == [("base-removed", "lib.Doc", ["lib.Page"])] * is_break
    assert ("cure: derive from `pydantic.v1.BaseModel`" in repo.run("check").out) is is_break


def test_warnings_of_what_may_not_import_or_check(repo):
    repo.commit({INIT: "", "lib/py.typed": ""} | pyproject("1.0.0"), "v1.0.0")
    repo.write({INIT: "# type: ignore\nimport wire"})
    undeclared, unchecked = repo.run("check", "--format", "json").json["warnings"]
    assert ("now imports wire" in undeclared, "type: ignore" in unchecked) == (True, True)
