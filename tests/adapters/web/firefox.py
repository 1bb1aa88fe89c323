"""Debian's Firefox, driven through Marionette, since Playwright drives only its own build."""

import os
import shutil
import subprocess
from contextlib import contextmanager

_SECONDS = 90
_PREFERENCES = """
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
"""


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector, text=""):
        """Waits for a visible element that holds the text."""
        script = """return [...document.querySelectorAll(arguments[0])].find(
            (it) => it.checkVisibility() && (it.value + it.textContent).includes(arguments[1]))"""
        run = self.driver.execute_script
        return _until(lambda: run(script, [selector, text]), f"{selector} with {text!r}")

    def press(self, label):
        found = self.find("button:enabled:not([aria-disabled]), a, summary", label)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", [found])
        found.click()


def _until(condition, what):
    from marionette_driver import Wait, errors

    wait = Wait(None, _SECONDS, 0.1, ignored_exceptions=errors.JavascriptException)
    return wait.until(lambda _: condition(), message=what)


@contextmanager
def open_firefox(url, profile):
    from marionette_driver.marionette import Marionette

    binary = os.environ.get("HEARHEAR_TEST_FIREFOX") or shutil.which("firefox-esr") or "firefox"
    profile.mkdir()
    (profile / "user.js").write_text(_PREFERENCES)
    command = [binary, "--headless", "--marionette", "--no-remote", "--profile", str(profile)]
    process = subprocess.Popen(command, env=os.environ | {"HOME": str(profile)})
    try:
        port = profile / "MarionetteActivePort"
        driver = Marionette(port=int(_until(lambda: port.exists() and port.read_text(), "a port")))
        driver.start_session()
        try:
            driver.navigate(url)
            yield Firefox(driver)
        finally:
            driver.delete_session()
    finally:
        process.terminate()
        process.wait()
