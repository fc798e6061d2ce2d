"""What a person does in a browser. Each step waits for what it needs."""

from importlib.util import find_spec
from pathlib import Path

from selenium.common import StaleElementReferenceException
from selenium.webdriver.support.ui import WebDriverWait

PASSWORD = "a long enough password"
PATIENCE = 300  # discovery runs at low priority, and waits for whatever else the machine does
_BUSY = ".waiting, .chart:not(.drawn), .drawer.busy"
_AUDIT = """
const done = arguments[0];
axe.run({ resultTypes: ["violations"] }).then(({ violations }) => done(violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`)));
"""


class Visitor:
    def __init__(self, driver, url, downloads):
        self.driver, self.url, self.downloads = driver, url, downloads

    def until(self, condition):
        wait = WebDriverWait(self.driver, PATIENCE, 0.05, [StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def find(self, selector):
        return self.until(lambda: self.all(selector))[0]

    def text(self, selector="main"):
        return self.find(selector).text

    def settle(self):
        """Wait until every part of the page has been fetched and drawn."""
        self.until(lambda: self.driver.console_errors or not self.all(_BUSY))

    def go(self, path):
        self.driver.get(self.url + path)
        self.settle()

    def control(self, words, within="body"):
        """The link, button or summary that has these words."""
        path = f'(.//a | .//button | .//summary)[contains(normalize-space(), "{words}")]'
        return self.until(
            lambda: [e for e in self.find(within).find_elements("xpath", path) if e.is_displayed()]
        )[0]

    def press(self, words, within="body"):
        """Click something that leaves the browser on its page."""
        self.control(words, within).click()
        self.settle()

    def follow(self, words, within="body"):
        """Click something that loads a page."""
        self.leave(self.control(words, within).click)

    def leave(self, action):
        self.driver.execute_script("window.old = true")
        action()
        script = "return !window.old && document.readyState === 'complete'"
        self.until(lambda: self.driver.execute_script(script))
        self.settle()

    def type(self, selector, keys):
        field = self.find(selector)
        field.clear()
        field.send_keys(keys)

    def sign_in(self, name):
        self.go("/sign-in/")
        self.type("[name=username]", name)
        self.leave(lambda: self.type("[name=password]", PASSWORD + "\n"))

    def download(self, words, ending):
        before = set(self.downloads.glob(f"*.{ending}"))
        self.control(words).click()
        (path,) = self.until(
            lambda: {p for p in self.downloads.glob(f"*.{ending}") if p.stat().st_size} - before
        )
        return path.read_bytes()

    def audit(self):
        """The serious findings of axe-core on this page."""
        package = Path(find_spec("selenium_axe_python").origin).parent
        self.driver.execute_script(next(package.rglob("axe.min.js")).read_text(encoding="utf-8"))
        return self.driver.execute_async_script(_AUDIT)
