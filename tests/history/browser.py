"""Stock Chromium and Firefox, driven as a person would drive them."""

import os
import shutil
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common.exceptions import TimeoutException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

IS_REQUIRED = os.environ.get("SEMVERGUARD_REQUIRE_BROWSER") == "1"
# Each browser's programs, and its driver. With both given, Selenium downloads nothing.
BROWSERS = {
    "chromium": (("chromium", "chromium-browser", "google-chrome"), "chromedriver"),
    "firefox": (("firefox-esr", "firefox"), "geckodriver"),
}
_CHROMIUM_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-smooth-scrolling",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)
_FIREFOX_SETTINGS = {
    "app.normandy.enabled": False,
    "app.update.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.update.enabled": False,
    "general.smoothScroll": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "toolkit.telemetry.enabled": False,
}


@contextmanager
def launched(name):
    programs, driver_name = BROWSERS[name]
    program = next(filter(None, map(shutil.which, programs)), None)
    driver_path = shutil.which(driver_name)
    if not (program and driver_path):
        (pytest.fail if IS_REQUIRED else pytest.skip)(f"put {name} and {driver_name} on PATH")
    if name == "chromium":
        options, start = webdriver.ChromeOptions(), webdriver.Chrome
        service = webdriver.ChromeService(driver_path)
        for flag in _CHROMIUM_FLAGS:
            options.add_argument(flag)
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            options.add_argument("--no-sandbox")  # It refuses to start as root with one.
    else:
        options, start = webdriver.FirefoxOptions(), webdriver.Firefox
        service = webdriver.FirefoxService(driver_path)
        options.add_argument("-headless")
        for setting, value in _FIREFOX_SETTINGS.items():
            options.set_preference(setting, value)
    options.binary_location = program
    with start(options=options, service=service) as driver:
        driver.set_window_size(1280, 900)
        yield Page(driver)


class Page:
    def __init__(self, driver):
        self.driver, self.visits = driver, 0

    def open(self, path, fragment=""):
        self.visits += 1  # A new fragment alone would load nothing.
        self.driver.get(f"{path.as_uri()}?{self.visits}{fragment}")
        self.run("addEventListener('error', event => (window.fault = event.message))")
        return self

    def run(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        found = "[...document.querySelectorAll(arguments[0])]"
        return self.run(f"{found}.map(e => e.checkVisibility() ? e.innerText : '')", selector)

    def text(self, selector):
        return "\n".join(self.texts(selector))

    def box(self, selector):
        return self.run("arguments[0].getBoundingClientRect().toJSON()", self.one(selector))

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def control_click(self, selector):
        target = self.one(selector)
        self.run("arguments[0].scrollIntoView({block: 'center'})", target)
        keys = ActionChains(self.driver, duration=0)
        keys.key_down(Keys.CONTROL).click(target).key_up(Keys.CONTROL).perform()

    def search(self, text):
        """Pastes over what is in the search box, which is quicker than a key for each letter."""
        self.run("(arguments[0].focus(), arguments[0].select())", self.one("#search"))
        self.run("document.execCommand('insertText', false, arguments[0])", text)

    def choose(self, selector, value):
        Select(self.one(selector)).select_by_value(value)

    def soon(self, look, expected):
        """Waits for what the browser does in its own time: going back, scrolling, a new tab."""
        try:
            WebDriverWait(self.driver, 20, 0.05).until(lambda _: look() == expected)
        except TimeoutException:
            assert look() == expected
