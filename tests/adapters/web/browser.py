"""Real Chromium, which complains of any console error and of any request to another site."""

import asyncio
import os
import shutil
from contextlib import asynccontextmanager

from tests.adapters.web.site import TOPIC

SPEECHES = '#debate [id^="speech-"]'
DESKTOP = {"width": 1280, "height": 860}
PHONE = {"width": 360, "height": 740}

_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@asynccontextmanager
async def open_page(url, viewport=DESKTOP, expected=(), **context):
    """`expected` holds words of the console errors that the test provokes on purpose."""
    from playwright.async_api import async_playwright, expect

    expect.set_options(timeout=60_000)
    chromium = os.environ.get("HEARHEAR_TEST_CHROMIUM") or shutil.which("chromium")
    faults = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=_QUIET)
        page = await browser.new_page(viewport=viewport, **context)
        page.set_default_timeout(60_000)
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: faults.append(f"A dialog: {dialog.message}"))
        page.on(
            "response",
            lambda got: got.url.startswith((url, "data:", "blob:")) or faults.append(got.url),
        )
        try:
            await page.goto(url)
            yield page
        finally:
            unexpected = [each for each in faults if not any(word in each for word in expected)]
            print(*unexpected, sep="\n")
            await browser.close()
    assert unexpected == []


def expect(locator):
    from playwright.async_api import expect

    return expect(locator)


def button(page, name):
    return page.get_by_role("button", name=name)


async def start(page, format="standard", rounds=None, topic=TOPIC):
    await page.locator("#compose-form [name=format]").select_option(format)
    if rounds:
        await page.get_by_label("Rounds").fill(str(rounds))
    await page.get_by_label("What shall we debate?").fill(topic)
    await button(page, "Start the debate").click()


async def open_debate(page, site, id):
    await page.goto(f"{site.url}/?debate={id}")


def ballot_of(page):
    return page.get_by_role("region", name="Ballot")


@asynccontextmanager
async def second_browser(page):
    """The same address, with storage of its own."""
    other = await page.context.browser.new_page()
    await other.goto(page.url)
    yield other
    await other.close()


async def lose_next_answer(page, path):
    """The request reaches the server, and its answer never reaches the page."""

    async def lose(route):
        await route.fetch()
        await route.abort()

    await page.route(f"**{path}", lose, times=1)


@asynccontextmanager
async def held_back(page, address):
    """Requests to the address reach the server only once the block has ended."""
    released = asyncio.Event()

    async def hold(route):
        await released.wait()
        await route.continue_()

    await page.route(address, hold)
    yield
    released.set()


async def drop(page, name, text):
    make = """([name, text]) => {
        const files = new DataTransfer();
        files.items.add(new File([text], name));
        return files;
    }"""
    files = await page.evaluate_handle(make, [name, text])
    await page.dispatch_event("main", "drop", {"dataTransfer": files})
