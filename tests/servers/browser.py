"""A headless browser: the machine's Chromium, or else Firefox from conda-forge."""

import os
import shutil

from selenium import webdriver

from tests.servers.conda import AS_ROOT, install

_FIREFOX = ("firefox", "geckodriver", "gtk3", "alsa-lib", "xorg-libx11", "dbus")
_QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
)


def open_browser(downloads=None):
    """A Selenium driver, which the caller quits. Files are saved in the folder ``downloads``.

    In either browser, ``driver.console_errors`` gathers console errors and uncaught exceptions.
    """
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    chromedriver = shutil.which("chromedriver")
    if browser and chromedriver:
        driver = chromium(browser, chromedriver, downloads)
    else:
        driver = firefox(downloads)
    driver.set_window_size(1280, 900)
    driver.console_errors = errors = []
    driver.script.add_javascript_error_handler(lambda entry: errors.append(entry.text))
    driver.script.add_console_message_handler(
        lambda entry: entry.level == "error" and errors.append(entry.text)
    )
    return driver


def chromium(browser, chromedriver, downloads=None):
    options = webdriver.ChromeOptions()
    options.binary_location, options.enable_bidi = browser, True
    for argument in ["--headless", "--disable-gpu", *_QUIET, *["--no-sandbox"] * AS_ROOT]:
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    if downloads:
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(options, webdriver.ChromeService(chromedriver))


def firefox(downloads=None):
    prefix = install("firefox", *_FIREFOX)
    options = webdriver.FirefoxOptions()
    options.binary_location = str(prefix / "bin" / "FirefoxApp" / "firefox")
    options.enable_bidi = True
    options.add_argument("-headless")
    if downloads:
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
    env = os.environ | {"LD_LIBRARY_PATH": str(prefix / "lib")}
    service = webdriver.FirefoxService(str(prefix / "bin" / "geckodriver"), env=env)
    return webdriver.Firefox(options, service)
