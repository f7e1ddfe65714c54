import pytest

WIDGET = "class Widget:\n    def draw(self): ...\n"
SIZE = "    def size(self, unit=None): ...\n"
HEIR = "class Button(Widget): ...\n"


def released(repo, first, second, now):
    repo.commit({"lib.py": first}, "v1.0.0")
    repo.commit({"lib.py": second}, "v1.1.0")
    repo.commit({"lib.py": now})


@pytest.mark.parametrize(
    ("first", "second", "now"),
    [
        (WIDGET + SIZE, WIDGET, WIDGET + SIZE),
        (WIDGET + SIZE, WIDGET + HEIR, WIDGET + SIZE + HEIR),
        (WIDGET + HEIR, WIDGET, WIDGET + HEIR),
        ("def f(a, b=1): ...", "def f(a): ...", "def f(a, b=1): ..."),
        ("def f(a, b=1): ...", "def f(a, b): ...", "def f(a, b=1): ..."),
        ("def f(a, b=1): ...", "def f(a, *, b=1): ...", "def f(a, b=1): ..."),
        ("def f(): ...", "def g(): ...", "def g(): ...\ndef f(): ..."),
        ("def f(): ...", "def g(): ...", "def g(): ...\nf = g"),
    ],
)
def test_a_patch_may_put_back_what_the_last_release_took(repo, first, second, now):
    released(repo, first, second, now)
    result = repo.run("check", "--proposed", "1.1.1")
    assert (result.code, "as in v1.0.0" in result.out) == (0, True), result.out
    assert repo.run("next").out == "1.1.1\n"


@pytest.mark.parametrize(
    ("first", "second", "now", "lowest"),
    [
        (WIDGET + SIZE, WIDGET, WIDGET + SIZE + "    def spin(self): ...", "1.2.0"),
        (WIDGET + SIZE, WIDGET, WIDGET + "    def size(self, unit=None, x=1): ...", "1.2.0"),
        (WIDGET + SIZE, WIDGET, WIDGET + "    def size(self): ...", "1.2.0"),
        (WIDGET + SIZE, WIDGET, WIDGET + SIZE + "    extent = size", "1.2.0"),
        ("x = 1\n" + WIDGET, "x = 1", "x = 1\n" + WIDGET + SIZE, "1.2.0"),
        (WIDGET, WIDGET + HEIR, WIDGET + SIZE + HEIR, "1.2.0"),
        ("def f(a, b=1, c=2): ...", "def f(a, c=2): ...", "def f(a, b=1, c=2): ...", "2.0.0"),
        ("def f(): ...", "def g(): ...", "def f(): ...", "2.0.0"),
    ],
)
def test_anything_more_or_any_break_is_refused(repo, first, second, now, lowest):
    released(repo, first, second, now)
    assert repo.run("check", "--proposed", "1.1.1").code == 1
    assert repo.run("next").out == f"{lowest}\n"


def test_next_agrees_where_a_larger_version_is_declared(repo):
    released(repo, WIDGET + SIZE, WIDGET, WIDGET + SIZE)
    repo.commit({"pyproject.toml": '[project]\nname = "lib"\nversion = "1.2.0"'})
    assert repo.run("next").out == "1.1.1\n"
    assert "as in" not in repo.run("check").out


@pytest.mark.parametrize(("more", "lowest"), [({}, "1.0.1"), ({"lib/new.py": "x = 1"}, "1.1.0")])
def test_a_patch_may_ship_the_module_that_the_last_release_left_out(repo, more, lowest):
    # With only a few modules, none of which could be imported, there is nothing to compare.
    others = {f"lib/part{n}.py": "def f(): ..." for n in range(8)}
    repo.commit({"lib/__init__.py": "import lib.aio"} | others, "v1.0.0")
    repo.commit({"lib/aio/__init__.py": "def g(): ..."} | more)
    assert repo.run("next").out == f"{lowest}\n"
    result = repo.run("check", "--proposed", "1.0.1", "--all")
    assert (result.code, "left out" in result.out) == (1 if more else 0, True), result.out
