"""The HTML history, in a real browser."""

import os
import shutil

import pytest

from tests.support import Repo, pyproject

HOSTILE = "</script><img src=x onerror=alert(1)><!--\N{SNOWMAN}"
MANY = 130
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, BROWSERS)), None)
    if os.environ.get("SEMVERGUARD_REQUIRE_BROWSER") == "1":
        assert executable, "Install Chromium, and put it on PATH."
        from playwright import sync_api
    elif executable:
        sync_api = pytest.importorskip("playwright.sync_api")
    else:
        pytest.skip("no Chromium on PATH")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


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
        repo = Repo(folder / "modules")
        thing = {"lib/old.py": "class Thing:\n    def run(self): ..."}
        repo.commit(thing | {"lib/__init__.py": "def f(a=1): ..."}, "v1.0.0")
        repo.commit({"lib/old.py": None, "lib/__init__.py": "def f(a=g()): ..."}, "v2.0.0")
        assert (
            repo.run(
                "history", "--no-cache", "--format", "html", "--output", "../modules.html"
            ).code
            == 0
        )
    return folder


@pytest.fixture
def visit(browser, pages):
    """Opens a page offline. Any error, dialog or further request fails the test."""
    faults, contexts = [], []

    def open_page(name="history", **settings):
        address = (pages / f"{name}.html").as_uri()
        contexts.append(browser.new_context(offline=True, **settings))
        page = contexts[-1].new_page()
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda fault: faults.append(fault))
        page.on(
            "request", lambda request: request.url.startswith(address) or faults.append(request)
        )
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def listed(page):
    return page.locator("#list .text > code").all_inner_texts()


def height(page, release, selector):
    return page.locator(f'.column[data-release="{release}"] {selector}').bounding_box()["height"]


def test_the_chart_is_to_scale_and_marks_failures_with_a_sign(visit):
    page = visit()
    sizes, changes = (page.locator(".ticks").nth(axis).locator("span").first for axis in (0, 1))
    symbols = int(page.get_by_role("row", name="v1.1.0").locator(".number").last.inner_text())
    assert symbols > MANY
    assert height(page, "v1.1.0", ".size") / height(page, "v1.1.0", ".sizes") == pytest.approx(
        symbols / int(sizes.inner_text()), abs=0.01
    )
    assert height(page, "v1.1.0", ".minor") / height(page, "v1.1.0", ".changes") == pytest.approx(
        MANY / int(changes.inner_text()), abs=0.01
    )
    assert page.locator(".column .marks").all_inner_texts() == ["?", "", "", "\xd7"]
    assert "FAIL" in page.get_by_role("row", name="v1.2.0").inner_text()


def test_search_finds_words_and_other_names(visit):
    page = visit()
    page.get_by_label("Search").fill("HEIR.run")
    assert listed(page) == ["lib.Base.run"]
    assert page.locator(".alias").inner_text() == "also lib.Heir.run"
    page.get_by_label("Search").fill("member-added f12")
    assert len(listed(page)) == 11
    page.locator("#level").select_option("major")
    assert (listed(page), page.get_by_role("status").inner_text()) == ([], "0 of 132 changes.")


def test_a_long_list_is_shown_in_parts(visit):
    page = visit()
    assert len(listed(page)) == 100
    page.get_by_role("button", name="Show more").press("Enter")
    assert len(set(listed(page))) == MANY + 2
    assert page.locator("#more").is_hidden()
    assert page.evaluate("document.activeElement.tagName") == "SUMMARY"


def test_the_keyboard_alone_is_enough(visit):
    page = visit()

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("Tab", "Tab", "Tab", "Tab")
    assert page.locator("#readout").inner_text().startswith("v1.2.0: broke its promise")
    press("Home", "ArrowLeft", "Enter")
    assert "cannot be parsed" in page.locator("#reason").inner_text()
    press("End", "ArrowUp", "ArrowUp", "ArrowUp", "Tab", "Tab", "Enter")
    assert listed(page) == ["lib.Base.run", "lib.greet"]
    assert "base.run()" in page.locator("details[open]").inner_text()
    press("/", *"greet")
    assert listed(page) == ["lib.greet"]


@pytest.mark.parametrize("name", ["history", "symbol"])
def test_users_text_stays_text(visit, name):
    page = visit(name)
    text = page.locator("body").inner_text()
    assert HOSTILE in text and "<i>lib</i>" in text
    assert page.locator("img, i, u").count() == 0


@pytest.mark.parametrize(("scheme", "is_dark"), [("light", False), ("dark", True)])
def test_text_is_legible_in_each_scheme(visit, scheme, is_dark):
    page = visit(color_scheme=scheme)

    def luminance(selector, style):
        colour = page.locator(selector).first.evaluate(f"e => getComputedStyle(e).{style}")
        parts = [int(part) / 255 for part in colour[4:-1].split(",")]
        linear = [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    ground = luminance(".card", "backgroundColor")
    assert (ground < 0.1) == is_dark
    for selector in ("h1", ".date", "tbody a", ".badge.major", ".badge.minor"):
        darker, lighter = sorted([ground, luminance(selector, "color")])
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, selector


def test_it_fits_a_phone(visit):
    page = visit(viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_chart_and_the_table_need_no_script(visit):
    page = visit(java_script_enabled=False)
    assert (page.locator(".column").count(), page.locator("tbody tr").count()) == (4, 4)


def controls(page):
    return [page.input_value(f"#{name}") for name in ("release", "level", "search")]


def test_the_address_holds_the_view(visit):
    page = visit()
    page.click("a[data-release='v1.2.0']")
    page.select_option("#level", "major")
    page.locator("#search").press_sequentially("run")
    assert page.url.endswith("#release=v1.2.0&level=major&search=run")
    page.reload()
    assert (controls(page), listed(page)) == (["v1.2.0", "major", "run"], ["lib.Base.run"])
    page.go_back()
    page.wait_for_selector("#list li:nth-child(2)")
    assert (controls(page), listed(page)) == (
        ["v1.2.0", "major", ""],
        ["lib.Base.run", "lib.greet"],
    )


def test_an_empty_result_points_elsewhere(visit):
    page = visit()
    page.select_option("#release", "v1.1.0")
    page.fill("#search", "greet")
    assert "matches in v1.2.0" in page.inner_text("#elsewhere")
    page.click("text=Show them")
    assert listed(page) == ["lib.greet"]
    page.fill("#search", "nothing-at-all")
    page.click("text=Clear the filters")
    assert controls(page) == ["", "", ""]


def test_search_finds_what_went_with_its_module_and_warnings_show(visit):
    page = visit("modules")
    page.fill("#search", "lib.old.Thing.run")
    assert (listed(page), page.inner_text(".alias")) == (["lib.old"], "with it, lib.old.Thing.run")
    page.select_option("#release", "v2.0.0")
    assert "cannot tell" in page.inner_text("#warnings")


@pytest.mark.parametrize(("name", "cell"), [("history", "td.verdict"), ("symbol", "td.change")])
def test_on_a_phone_what_matters_is_on_screen(visit, name, cell):
    box = visit(name, viewport={"width": 390, "height": 800}).locator(cell).last.bounding_box()
    assert box["x"] + box["width"] <= 390


def test_the_readout_is_above_the_fold(visit):
    assert (
        visit(viewport={"width": 1280, "height": 800}).locator("#readout").bounding_box()["y"] < 400
    )
