"""How entries read where several changes could be told as one, or one name has unlike changes."""

from tests.changelog.test_entries import entries

WARN = "warnings.warn({!r}, DeprecationWarning)"


def script(requires, *arguments):
    calls = "".join(f"    parser.add_argument({each})\n" for each in arguments)
    return {
        "pyproject.toml": f'[project]\nname = "lib"\nversion = "1"\n{requires}\n'
        '[project.scripts]\ntool = "lib:main"\n',
        "lib/__init__.py": "import argparse\ndef main():\n"
        f"    parser = argparse.ArgumentParser()\n{calls}    parser.parse_args()\n",
    }


def warning_of(**messages):
    lines = (f"    if {name} is not None: {WARN.format(text)}\n" for name, text in messages.items())
    return "import warnings\ndef f(*, a=None, b=None):\n" + "".join(lines)


def test_options_and_requirements_do_not_share_an_entry():
    old = script('dependencies = ["a>=1"]', "'--a'", "'--b'", "'--out'")
    new = script('dependencies = ["a>=2"]', "'--new'", "'--out', required=True")
    assert entries(old, new) == [
        "**Breaking:** Options `--a` and `--b` of `tool` removed.",
        "**Breaking:** Option `--out` of `tool` is now required.",
        "`lib` now requires `a>=2` in place of `a>=1`.",
        "Option `--new` of `tool` added.",
    ]


def test_a_message_is_left_out_if_it_adds_nothing_and_quoted_if_it_is_no_sentence():
    new = warning_of(a="The 'a' argument is deprecated", b="use c")
    assert entries("def f(*, a=None, b=None): ...", new) == [
        "`lib.f()`: parameter `a` deprecated.",
        '`lib.f()`: parameter `b` deprecated. "use c."',
    ]


def test_it_is_the_parameters_that_had_been_deprecated():
    old = warning_of(a="a is deprecated", b="b is deprecated")
    assert entries(old, "def f(): ...")[0].endswith("removed. `a` and `b` had been deprecated.")


def test_names_that_lose_the_same_parameters_are_listed_once():
    old, new = ("".join(f"def {name}({each}): ...\n" for name in "fgh") for each in ("*, a, b", ""))
    assert entries(old, new) == [
        "**Breaking:** `lib.f()`, `lib.g()` and `lib.h()`: parameters `a` and `b` removed."
    ]


def test_parameters_that_widen_alike_share_a_clause():
    assert entries("def f(*, a, b): ...", "def f(a, b): ...")[0] == (
        "`lib.f()`: `a` and `b` can now be passed by position."
    )


def test_words_that_a_family_of_names_shares_do_not_suggest_a_renaming():
    def family(*words):
        return "".join(f"class Library{word}Warning: ...\n" for word in ("Cache", "Config", *words))

    assert "renamed" not in entries(family("Return"), family("FD"))[0]
    assert "renamed to `LibraryColourWarning`" in entries(family("Color"), family("Colour"))[0]
