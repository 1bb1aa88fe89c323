"""What the page says is true, in words for people."""

import json
import re

import pytest

from testkit.standins.models import Fault
from testkit.standins.replies import default_reply
from tests.adapters.web.browser import (
    ballot_of,
    button,
    expect,
    held_back,
    open_debate,
    open_page,
    start,
)
from tests.adapters.web.site import DEBATES, Gate

pytestmark = [pytest.mark.browser, pytest.mark.timeout(300)]

ARABIC = "Ada قدمت الحجة الأقوى، ولم يرد عليها أحد في هذه المناظرة."


async def test_a_silent_model_a_stop_and_the_history_are_told_as_they_are(site, model):
    model.script = gate = Gate()
    model.framing = {"language": "English", "title": "Lend or sell", "kind": "choice"}
    model.framing["first"] = {"claim": "Libraries should lend tools.", "label": "Lend"}
    model.framing["second"] = {"claim": "Shops should sell them.", "label": "Sell"}
    async with open_page(site.url, expected=["502"]) as page:
        await page.clock.install()
        await start(page, "quick")
        await expect(page.get_by_text("Speech 1 of 4")).to_be_visible()
        await gate.reached.wait()
        await page.clock.fast_forward(20_000)
        await expect(page.get_by_text(re.compile(r"the model for \d+ seconds"))).to_be_visible()
        await button(page, "Stop").click()
        await expect(button(page, "Continue")).to_be_focused()
        await expect(page.locator(".claims dt")).to_have_text(["Lend", "Sell"])
        await expect(button(page, "Sell 0 votes")).to_be_visible()
        await expect(page.locator(".aside")).to_contain_text(["was stopped"])
        await expect(page.locator("#debate")).not_to_contain_text(re.compile("manager|Nothing new"))

        async with held_back(page, "**/retry"):
            await button(page, "Continue").click()
            async with page.expect_response(re.compile(rf"{DEBATES}\?limit=20")):
                await page.get_by_role("link", name="Chat", exact=True).click()
            await expect(page.locator("#history-list")).to_contain_text("Stopped")
        await expect(page.locator("#history-list")).to_contain_text("Running")
        gate.opened.set()
        await expect(page.locator("#history-list")).to_contain_text(re.compile(r"won \w+ly|Tie"))

        model.queue(Fault("no_credit"))
        await page.get_by_label("Message").fill("Hello")
        await page.keyboard.press("Enter")
        await expect(page.locator("#chat .error")).to_contain_text("The model gave no answer.")
        await expect(page.get_by_label("Message")).to_have_value("Hello")


async def test_an_arabic_ballot_runs_right_to_left_and_a_deleted_debate_is_gone(site, model):
    def judge(seen):
        form = json.loads(default_reply(seen.prompt, seen.schema)) if seen.schema else {}
        return re.sub(r'"[A-Z][^"]{20,}"', f'"{ARABIC}"', json.dumps(form)) if form else ARABIC

    model.script = judge
    id = (await site.debate(topic="هل يجب حظر السيارات؟", language="Arabic"))["id"]
    async with open_page(site.url, expected=["404"]) as page:
        await open_debate(page, site, id)
        for part in (ballot_of(page), ballot_of(page).locator("li").first):
            await expect(part).to_have_css("direction", "rtl")
        await expect(page.locator("#speech-1 .prose")).to_have_css("direction", "rtl")

        await button(page, "Delete").click()
        await page.keyboard.press("Enter")
        await site.get(f"{DEBATES}/{id}")
        await button(page, "Delete").click()
        await button(page, "Delete for good").click()
        await expect(page.get_by_text("Your debates will be listed here.")).to_be_visible()
        await page.go_back()
        await expect(page.get_by_text("It may have been deleted.")).to_be_visible()
        await open_debate(page, site, ".")
        await expect(page.get_by_text("There is no such debate here.")).to_be_visible()
        await open_debate(page, site, "")
        await expect(page.get_by_label("What shall we debate?")).to_be_focused()
        await expect(button(page, "Sign out")).to_be_hidden()
