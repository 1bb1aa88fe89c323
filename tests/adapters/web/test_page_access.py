"""Every screen passes axe-core in both colour schemes, and a keyboard reaches all of a debate.

With `HEARHEAR_TEST_SCREENSHOTS` set to a folder, each screen is also saved there at both widths.
"""

import os

import pytest

from tests.adapters.web.browser import (
    DESKTOP,
    PHONE,
    SPEECHES,
    ballot_of,
    button,
    expect,
    open_debate,
    open_page,
)
from tests.adapters.web.practice import DRILL, SPOKEN, coach, played
from tests.adapters.web.site import DEBATES, TOPIC, open_site
from tests.analyst import QUESTION, analyst

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]

TOKEN = "open-sesame-42"


async def faults_on(page, screen):
    from axe_playwright_python.async_playwright import Axe

    faults = []
    for scheme, size in (("dark", PHONE), ("light", DESKTOP)):
        await page.emulate_media(color_scheme=scheme)
        await page.set_viewport_size(size)
        faults += [
            (screen, scheme, each["id"], each["nodes"][0]["html"])
            for each in (await Axe().run(page)).response["violations"]
            if each["impact"] in ("serious", "critical")
        ]
        if await page.evaluate("document.documentElement.scrollWidth") > size["width"]:
            faults.append((screen, "is wider than", size["width"]))
        if folder := os.environ.get("HEARHEAR_TEST_SCREENSHOTS"):
            await page.screenshot(path=f"{folder}/{screen}-{size['width']}.png", full_page=True)
    return faults


async def tab_to(page, target, key="Tab"):
    await expect(target).to_be_visible()
    for _ in range(60):
        if await target.evaluate("(it) => it === document.activeElement"):
            return await expect(target).to_be_in_viewport()
        await page.keyboard.press(key)
    pytest.fail(f"The keyboard does not reach {target}.")


async def enter(page, target, text="", key="Tab"):
    await tab_to(page, target, key)
    await expect(target).to_be_enabled()
    await page.keyboard.type(text)
    await page.keyboard.press("Enter")


async def test_a_whole_debate_is_held_by_keyboard_and_no_screen_has_a_serious_fault(model):
    decide = analyst()
    model.script = lambda seen: coach(seen) or decide(seen)
    async with (
        open_site(model.settings(hearhear_api_token=TOKEN)) as site,
        open_page(site.url, expected=["401"]) as page,
    ):
        site.http.headers["Authorization"] = f"Bearer {TOKEN}"
        decision = await site.debate(topic=QUESTION, format="decision", rounds=1)
        await site.post(f"{DEBATES}/{decision['id']}/choose", option="Redis", reason="Speed")
        await enter(page, page.get_by_label("Access token"), "a slip")
        await expect(page.get_by_text("That is not the token.")).to_be_visible()
        faults = await faults_on(page, "login")
        await enter(page, page.get_by_label("Access token"), TOKEN)

        await expect(page.get_by_label("Rounds")).to_have_value("3")
        for keys in (TOPIC, "Judged", "1", "Speak for Con", "Club"):
            await page.keyboard.type(keys)
            await page.keyboard.press("Tab")
        for fold in await page.locator("#compose summary").all():
            await enter(page, fold)
        faults += await faults_on(page, "compose")
        await enter(page, button(page, "Start the debate"), key="Shift+Tab")

        await expect(page.get_by_label("for Con: about")).to_be_focused()
        await page.keyboard.type(SPOKEN)
        faults += await faults_on(page, "turn")
        await enter(page, button(page, "Give the speech"))
        await expect(ballot_of(page)).to_be_focused()
        await enter(page, button(page, "Coach me"))
        await expect(page.get_by_text(DRILL)).to_be_visible()
        await enter(page, button(page, "Con 0 votes"))
        await expect(button(page, "Con 1 vote")).to_be_focused()
        await enter(page, page.get_by_label("Question or fact"), "Why?")
        await expect(page.locator(".answers dd")).to_be_visible()
        await page.keyboard.type("The budget was cut.")
        await enter(page, button(page, "Add as a note"))
        await expect(page.get_by_text("Note from Guest")).to_be_visible()
        await expect(page.locator(".progress")).to_be_hidden()
        faults += await faults_on(page, "result")
        await enter(page, button(page, "Delete"))
        faults += await faults_on(page, "delete")
        await enter(page, button(page, "Delete for good"))
        await expect(page.get_by_label("What shall we debate?")).to_be_focused()

        await enter(page, page.get_by_role("link", name="Chat", exact=True), key="Shift+Tab")
        await enter(page, page.get_by_label("Message"), "Hello")
        await expect(page.locator("#chat-log .speech")).to_have_count(2)
        await page.set_viewport_size(PHONE)
        await button(page, "History").click()
        faults += await faults_on(page, "chat")

        await open_debate(page, site, decision["id"])
        await expect(page.locator(SPEECHES)).to_have_count(len(decision["speeches"]))
        faults += await faults_on(page, "decision")

        member = await page.evaluate("JSON.parse(localStorage['hearhear:member'])")
        noted, _ = [await played(site, member) for _ in range(2)]
        await page.get_by_role("link", name="Record", exact=True).click()
        await expect(page.locator("#record circle")).to_have_count(2)
        faults += await faults_on(page, "record")

        await site.post(f"{noted}/note", text="The budget was cut.")
        await open_debate(page, site, noted.rpartition("/")[2])
        await expect(page.locator(".ballot")).to_have_count(2)
        faults += await faults_on(page, "ballots")
    assert faults == []
