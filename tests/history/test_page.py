"""The HTML history, in real browsers."""

import os

import pytest

from tests.history.browser import BROWSERS, Keys, launched
from tests.support import Repo, pyproject, run

HOSTILE = "</script><img src=x onerror=alert(1)><!--\N{SNOWMAN}"
MANY = 130
DEPRECATED = "@deprecated('Use argparse.')\n"
PARSER = "class Parser:\n    def parse(self): ...\n"
KEPT = """from warnings import deprecated
from elsewhere import Base
class _Bar:
    def update(self{0}): ...
def echo(): ...
def bar() -> _Bar: return _Bar()
def option(): ...
class Option:
    def __init__(self{0}): ...
class Widget(Base):
    def stay(self): ...
"""
SPIN = "    def spin(self): ...\n"
FIRST, LATER = KEPT.format(""), KEPT.format(", x=1")
LIVES = {
    "v1.0.0": {
        "lib/__init__.py": FIRST + SPIN + PARSER + "def get_args(): ...\ndef hidden(): ...\n",
        "lib/old.py": "class Thing:\n    def run(self): ...",
    },
    "v2.0.0": {"lib/__init__.py": LATER + SPIN + PARSER, "lib/old.py": None},
    "v2.0.1": {"lib/__init__.py": "print 'old'\n"},
    "v2.1.0": {
        "lib/__init__.py": LATER
        + SPIN
        + DEPRECATED
        + PARSER
        + "    def late(self): ...\ndef get_args_list(a=1): ...\ndef echo_all(): ...\n"
    },
    "v2.2.0": {
        "lib/__init__.py": LATER
        + DEPRECATED
        + PARSER
        + "    def late(self): ...\ndef get_args_list(a=g()): ...\ndef echo_all(): ...\n"
        + "def added(): ...\n"
    },
}


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    with launched(request.param) as page:
        yield page


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """The folder with the pages of one project's history, and of one name."""
    folder = tmp_path_factory.mktemp("pages")
    classes = "class Base:\n    def run(self{}): ...\nclass Heir(Base): ...\n"
    many = "".join(f"def f{index}(): ...\n" for index in range(MANY))
    releases = {
        "v0.9.0": "print 'old'\n",
        "v1.0.0": classes.format("") + "def greet(text='hi'): ...\n",
        "v1.1.0": classes.format("") + "def greet(text='hi'): ...\n" + many,
        "v1.2.0": classes.format(", x") + f"def greet(text={HOSTILE!r}): ...\n" + many,
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        repo = Repo(folder / "repo")
        for tag, text in releases.items():
            repo.commit(pyproject("0", "<i>lib</i>") | {"lib/__init__.py": text}, tag, "<u>" + tag)
        for name, options in (("history", []), ("symbol", ["--symbol", "lib.greet"])):
            output = ["--format", "html", "--output", folder / f"{name}.html"]
            assert repo.run("history", "--no-cache", *output, *options) == (0, "", "")
        repo = Repo(folder / "lives")
        for tag, files in LIVES.items():
            repo.commit(files | {"semverguard.yaml": "ignore: [lib.hidden]\n"}, tag)
        output = ["--format", "html", "--output", folder / "lives.html"]
        assert repo.run("history", "--no-cache", *output) == (0, "", "")
    return folder


@pytest.fixture
def visit(browser, pages):
    """Opens a page. Any error, dialog or further request fails the test."""

    def open_page(name="history", fragment="", frame=None):
        if frame is None:
            return browser.open(pages / f"{name}.html", fragment)
        # A frame's attributes set the width, the colour scheme and scripting in any browser.
        (pages / "frame.html").write_text(f'<iframe src="{name}.html" height=800 {frame}></iframe>')
        browser.open(pages / "frame.html").driver.switch_to.frame(0)
        return browser

    yield open_page
    faults = browser.run("[window.fault, performance.getEntriesByType('resource').length]")
    browser.driver.switch_to.default_content()
    assert faults == [None, 0]


def listed(page):
    return page.texts("#list .text > code")


def controls(page):
    return page.run("['release', 'level', 'search'].map(id => document.getElementById(id).value)")


def focused(page):
    """The id or the text of what has the focus."""
    return page.run("document.activeElement.id || document.activeElement.innerText")


def fragment(page):
    return page.run("location.hash")


def test_the_chart_is_to_scale_and_marks_failures_with_a_sign(visit):
    page = visit()

    def height(selector):
        return page.box(f'.column[data-release="v1.1.0"] {selector}')["height"]

    sizes, changes = map(int, page.texts(".ticks span:first-child"))
    symbols = int(page.texts("tbody tr:nth-child(3) .number")[-1])
    assert symbols > MANY
    assert height(".size") / height(".sizes") == pytest.approx(symbols / sizes, abs=0.01)
    assert height(".minor") / height(".changes") == pytest.approx(MANY / changes, abs=0.01)
    assert page.texts(".column .marks") == ["?", "", "", "\xd7"]
    assert "FAIL" in page.text("tbody tr:last-child")


def test_search_finds_words_and_other_names(visit):
    page = visit()
    page.search("HEIR.run")
    assert (listed(page), page.text(".alias")) == (["lib.Base.run"], "also lib.Heir.run")
    page.search("member-added f12")
    assert len(listed(page)) == 11
    page.choose("#level", "major")
    assert (listed(page), page.text("#count")) == ([], "0 of 132 changes.")


def test_a_member_is_deprecated_with_its_class_and_the_row_has_the_message(visit):
    page = visit("lives", "#search=lib.Parser.parse")
    assert (listed(page), page.text(".alias")) == (["lib.Parser"], "with it, lib.Parser.parse")
    assert page.text("#list summary").count("Use argparse.") == 1
    assert page.text("#answer") == (
        "lib.Parser.parse: deprecated in v2.1.0. It is in v2.2.0, deprecated."
    )


@pytest.mark.parametrize(
    "name",
    [
        "lib.Parser.parse",
        "lib.Parser.late",
        "lib.old.Thing.run",
        "lib.Option",
        "lib.option",
        "`lib.get_args()`",
        "lib.Widget.spin",
        "lib.bar().update",
    ],
)
def test_the_page_and_the_command_find_the_same(visit, pages, name):
    life = run(pages / "lives", "history", "--symbol", name, "--format", "json").json
    page = visit("lives")
    page.search(name)
    rows = zip(page.texts("#list .tag"), listed(page), strict=True)
    loose = len(page.texts("li:has(.divider), li:has(.divider) ~ li"))
    own = list(rows)[: -loose or None]
    assert sorted(own) == sorted((e["tag"], e["symbol"]) for e in life["events"] if e["rule"])
    assert page.texts("#answer code") == [life["symbol"]]
    if "()." not in name:  # A result's member is in no module or class, so it has no status.
        assert ("It is not in" in page.text("#answer")) == (life["status"] == "absent")


def test_a_function_has_the_changes_to_its_result(visit, pages):
    assert (
        "1 change inside it: update" in run(pages / "lives", "history", "--symbol", "lib.bar").out
    )
    page = visit("lives", "#search=bar()")
    assert (listed(page), page.texts(".divider")) == (["lib.bar().update"], [])
    assert page.text("#answer") == "lib.bar: changed in v2.0.0. It is in v2.2.0."


def test_a_pasted_name_is_found_and_comes_first(visit):
    page = visit("lives")
    for text in ("get_args()", "`get_args`", "``get_args(a, b)``", ":func:`~lib.get_args`"):
        page.search(text)
        assert listed(page) == ["lib.get_args", "lib.get_args_list", "lib.get_args_list"], text
        assert page.text("#answer") == "lib.get_args: removed in v2.0.0. It is not in v2.2.0."
        assert page.texts("li:nth-child(2) .divider") == ["Other matches"]


def test_a_typo_an_unchanged_name_and_an_ignored_one_are_told_apart(visit):
    page = visit("lives")
    page.search("echo")
    assert page.text("#answer") == "lib.echo: no release reports a change to it. It is in v2.2.0."
    assert page.texts("li:first-child .divider") == ["Other matches"]
    page.search("lib.hidden")
    assert page.text("#answer") == "lib.hidden: removed in v2.0.0. It is not in v2.2.0."
    page.search("nonesuch")
    assert page.text("#answer") == (
        "No release has the public name nonesuch, and no change mentions it."
    )
    page.search("lib.get_agrs")
    assert page.text("#answer").endswith("mentions it. Did you mean lib.get_args?")
    page.one("#answer a").click()
    assert (controls(page), listed(page)[0]) == (["", "", "lib.get_args"], "lib.get_args")


def test_an_incomplete_release_leads_with_what_was_not_checked(visit):
    page = visit("lives", "#release=v2.2.0")
    assert page.texts(".column .marks") == ["", "", "?", "", "!"]
    assert "INCOMPLETE" in page.text("tbody tr:last-child")
    assert "could not check lib.Widget.spin" in page.text("tbody tr:last-child")
    assert (listed(page)[0], page.texts(".badge.open")) == ("lib.Widget.spin", ["not checked"])
    page.one("#list summary").click()
    assert "member-removed, a major change" in page.text("details[open]")
    assert "semverguard check --from v2.1.0 --to v2.2.0" in page.text("details[open]")


def test_a_long_list_is_shown_in_parts(visit):
    page = visit()
    assert len(listed(page)) == 100
    page.one("#more").send_keys(Keys.ENTER)
    assert len(set(listed(page))) == MANY + 2
    assert not page.one("#more").is_displayed()
    assert page.run("document.activeElement.tagName") == "SUMMARY"


def test_the_keyboard_alone_is_enough(visit):
    page = visit()
    page.press(Keys.TAB * 4)
    assert page.text("#readout").startswith("v1.2.0: broke its promise")
    page.press(Keys.HOME, Keys.LEFT, Keys.ENTER)
    assert "cannot be parsed" in page.text("#reason")
    page.press(Keys.TAB * 2, Keys.UP * 3, Keys.TAB * 2, Keys.ENTER)
    assert listed(page) == ["lib.Base.run", "lib.greet"]
    assert "base.run()" in page.text("details[open]")
    page.press("/greet")
    assert listed(page) == ["lib.greet"]


@pytest.mark.parametrize("name", ["history", "symbol"])
def test_users_text_stays_text(visit, name):
    page = visit(name)
    assert HOSTILE in page.text("body") and "<i>lib</i>" in page.text("body")
    assert page.texts("img, i, u") == []


def test_the_address_stays_text(visit):
    page = visit(fragment="#release=<i>x</i>&search=<u>y</u>")
    assert "<i>x</i>" in page.text("#notice") and "<u>y</u>" in page.text("#answer")
    assert page.texts("i, u") == []


@pytest.mark.parametrize(("scheme", "is_dark"), [("light", False), ("dark", True)])
def test_text_is_legible_in_each_scheme(visit, scheme, is_dark):
    page = visit(frame=f'width=1000 style="color-scheme: {scheme}"')

    def luminance(selector, style):
        colour = page.run(f"getComputedStyle(arguments[0]).{style}", page.one(selector))
        parts = [int(part) / 255 for part in colour[4:-1].split(",")]
        linear = [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    ground = luminance(".card", "backgroundColor")
    assert (ground < 0.1) == is_dark
    for selector in ("h1", ".date", "tbody a", ".badge.major", ".badge.minor"):
        darker, lighter = sorted([ground, luminance(selector, "color")])
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, selector


@pytest.mark.parametrize(("name", "cell"), [("history", "td.verdict"), ("symbol", "td.change")])
def test_it_fits_a_phone_with_what_matters_on_screen(visit, name, cell):
    page = visit(name, frame="width=360")
    assert page.run("document.documentElement.scrollWidth") <= 360
    assert page.box(f"tr:last-child {cell}")["right"] <= 360


def test_the_chart_and_the_table_need_no_script(visit):
    page = visit(frame="width=1000 sandbox")
    assert [len(page.texts(each)) for each in (".column", "tbody tr", "#list li")] == [4, 4, 0]


def test_the_readout_is_above_the_fold(visit):
    assert visit().box("#readout")["y"] < 400


def test_the_address_holds_the_view(visit):
    page = visit()
    page.one("tbody a[data-release='v1.2.0']").click()
    page.choose("#level", "major")
    page.search("run")
    assert fragment(page) == "#release=v1.2.0&level=major&search=run"
    page.driver.refresh()
    assert (controls(page), listed(page)) == (["v1.2.0", "major", "run"], ["lib.Base.run"])
    page.driver.back()
    page.soon(lambda: listed(page), ["lib.Base.run", "lib.greet"])
    assert controls(page) == ["v1.2.0", "major", ""]


@pytest.mark.parametrize("spelling", ["1.2.0", "V1.2"])
def test_a_link_may_spell_a_release_another_way(visit, spelling):
    page = visit(fragment=f"#release={spelling}&level=Major")
    assert (controls(page), page.text("#notice")) == (["v1.2.0", "major", ""], "")


def test_a_link_to_no_release_gets_a_notice(visit):
    page = visit(fragment="#release=9.9&level=huge")
    assert 'no release "9.9"' in page.text("#notice") and 'no level "huge"' in page.text("#notice")
    page.choose("#release", "v1.2.0")
    assert page.text("#notice") == ""


def test_the_headers_links_keep_the_filters(visit):
    page = visit(fragment="#release=v1.1.0&search=f1")
    for section, title in (("releases", "Releases"), ("changes", "Changes")):
        page.one(f"nav [data-section={section}]").click()
        assert (controls(page), focused(page)) == (["v1.1.0", "", "f1"], title)
        assert 0 <= page.box(f"#{section}")["top"] < 50
    shared = page.one("nav [data-section=chart]").get_property("hash")
    assert (controls(visit(fragment=shared)), focused(page)) == (
        ["v1.1.0", "", "f1"],
        "Size and changes",
    )


def test_back_returns_to_each_search_but_not_to_a_slip(visit):
    page = visit()
    page.search("greet")
    page.search("r")
    page.press("unn", Keys.BACKSPACE, Keys.ENTER, " base", Keys.BACKSPACE * 8, "f12")
    for text in ("run base", "run", "greet", ""):
        page.driver.back()
        page.soon(lambda: controls(page), ["", "", text])
        assert focused(page) == "search"


@pytest.mark.parametrize("link", ["tbody a", ".column"])
def test_control_click_opens_a_tab(visit, link):
    page = visit()
    driver, first = page.driver, page.driver.current_window_handle
    page.control_click(f"{link}[data-release='v1.2.0']")
    page.soon(lambda: len(driver.window_handles), 2)
    assert fragment(page) == ""
    driver.switch_to.window(next(each for each in driver.window_handles if each != first))
    try:
        page.soon(lambda: listed(page), ["lib.Base.run", "lib.greet"])
    finally:
        driver.close()
        driver.switch_to.window(first)


@pytest.mark.parametrize("link", ["tbody a", ".column"])
def test_after_a_click_page_down_scrolls_and_back_returns_the_focus(visit, link):
    page = visit()
    clicked = page.one(f"{link}[data-release='v1.1.0']")
    clicked.click()
    page.press(Keys.PAGE_DOWN)
    page.soon(lambda: page.box("#changes")["top"] < -300, True)
    assert controls(page) == ["v1.1.0", "", ""]
    page.driver.back()
    page.soon(lambda: page.driver.switch_to.active_element, clicked)
    page.soon(
        lambda: 0 <= page.run("arguments[0].getBoundingClientRect().top", clicked) < 800, True
    )
    page.driver.forward()
    page.soon(lambda: focused(page), "Changes")


def test_the_first_tab_after_a_shared_link_goes_to_the_search(visit):
    page = visit(fragment="#release=v1.2.0")
    page.press(Keys.TAB)
    assert focused(page) == "search"


def test_an_empty_result_points_elsewhere_and_the_buttons_hand_on_the_focus(visit):
    page = visit(fragment="#release=v1.1.0&search=greet")
    assert "matches in v1.2.0" in page.text("#elsewhere")
    page.press(Keys.TAB * 4)
    assert focused(page) == "Show them"
    page.press(Keys.ENTER)
    assert (listed(page), focused(page)) == (["lib.greet"], "Changes")
    page.press("/-nothing-at-all", Keys.TAB * 3)
    assert focused(page) == "Clear the filters"
    page.press(Keys.ENTER)
    assert (controls(page), focused(page)) == (["", "", ""], "Changes")
    page.driver.back()
    page.soon(lambda: (controls(page)[2][-3:], focused(page)), ("all", "Changes"))


def test_loose_matches_do_not_hide_that_a_name_changed_in_another_release(visit):
    page = visit("lives", "#release=v2.1.0&search=get_args")
    assert listed(page) == ["lib.get_args_list"]
    assert "matches in v2.0.0" in page.text("#elsewhere")


def test_a_releases_warnings_show(visit):
    assert "v2.0.1 cannot be read" in visit("lives", "#release=v2.1.0").text("#warnings")
