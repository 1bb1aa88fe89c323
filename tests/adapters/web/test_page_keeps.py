"""Nothing that was typed or paid for is lost."""

import re

import pytest

from tests.adapters.web.browser import (
    SPEECHES,
    ballot_of,
    button,
    expect,
    held_back,
    lose_next_answer,
    open_debate,
    open_page,
    second_browser,
    start,
)
from tests.adapters.web.site import DEBATES, TOPIC, Gate

pytestmark = [pytest.mark.browser, pytest.mark.timeout(300)]

ANSWER = {"covered": True, "speeches": [2], "answer": "It turned on upkeep."}


async def test_a_form_and_half_a_speech_outlive_refusals_redraws_and_reloads(site, model):
    speech = "# 2 * 3 * 4 is __not__ 9\n\n    1. <b>indented</b>"
    async with open_page(site.url, expected=["422", "ERR_FAILED"]) as page:
        await page.locator("#compose-form [name=format]").select_option("summit")
        await page.get_by_label("Rounds").fill("2")
        await page.get_by_label("Who or what").fill("France, Narnia")
        await page.get_by_label("Your part").select_option("France")
        await page.get_by_label("What shall we debate?").fill("x" * 1001)
        await page.keyboard.press("Enter")
        await expect(page.locator("#compose-form .error")).to_have_text(
            "“What shall we debate?” is too long. It may have 1,000 characters."
        )
        await page.get_by_label("What shall we debate?").fill(TOPIC)
        await page.get_by_label("Who or what").fill("France, Kenya")
        await page.reload()
        chosen = {"format": "summit", "rounds": "2", "play": "France", "topic": TOPIC}
        for name, value in chosen.items():
            await expect(page.locator(f"#compose-form [name={name}]")).to_have_value(value)

        await page.locator("#compose-form [name=format]").select_option("quick")
        await page.get_by_label("Your part").select_option("pro")
        await button(page, "Start the debate").click()
        await page.get_by_label("for Pro: about").fill(speech)
        await page.reload()
        await expect(page.get_by_label("for Pro: about")).to_have_value(speech)
        async with second_browser(page) as other:
            await expect(other.get_by_text("who took this seat elsewhere")).to_be_visible()
            await expect(button(other, "Give the speech")).to_be_hidden()
            await expect(other.locator("#debate")).not_to_contain_text("floor is yours")

        model.script = gate = Gate()
        await lose_next_answer(page, "/speak")
        await button(page, "Give the speech").click()
        await expect(page.get_by_text("cannot be reached")).to_be_visible()
        await page.get_by_label("Question or fact").fill("Half a no")
        gate.opened.set()
        await expect(page.locator(SPEECHES)).to_have_count(2)
        await expect(page.get_by_label("for Pro: about")).to_be_visible()
        await expect(page.get_by_label("Question or fact")).to_be_focused()
        await button(page, "Give the speech").click()
        await expect(page.get_by_label("for Pro: about")).to_have_value("")
        await page.reload()
        await expect(page.get_by_label("Question or fact")).to_have_value("Half a no")
        await expect(page.locator(SPEECHES)).to_have_count(2)
        shown = await page.locator("#speech-1 .prose").inner_text()
        assert shown.replace("\xa0", " ").strip() == speech


async def test_a_form_that_would_ignore_a_press_says_so_until_it_is_ready(site):
    async with open_page(site.url) as page:
        await page.get_by_label("Your part").select_option("con")
        await start(page, rounds=1)
        box, give = page.get_by_label("for Con: about"), button(page, "Give the speech")
        await box.fill("Tools come back blunt.")
        async with held_back(page, re.compile(rf"{DEBATES}/\w+\?")):
            await give.click()
            await expect(box).to_have_value("")
            await expect(give).to_be_disabled()
            await box.fill("And late.")
        await give.click()
        await expect(page.locator("#speech-4")).to_contain_text("And late.")


async def test_an_answer_outlives_a_reload_and_a_note_keeps_both_ballots_whole(site, model):
    id = (await site.debate())["id"]
    async with open_page(site.url, expected=["ERR_FAILED"]) as page:
        await open_debate(page, site, id)
        gate = Gate()

        async def slow_judge(seen):
            await gate(seen)
            return ANSWER

        model.script = slow_judge
        await page.get_by_label("Question or fact").fill("What decided it?")
        await button(page, "Ask the judge").click()
        await gate.reached.wait()
        await page.reload()
        await expect(page.get_by_text("Waiting for the answer")).to_be_visible()
        gate.opened.set()
        await expect(page.get_by_label("Question or fact")).to_have_value("")
        async with second_browser(page) as other:
            await expect(other.locator(".answers dt")).to_have_text(["What decided it?"])
            await expect(other.locator(".answers dd")).to_contain_text(ANSWER["answer"])
        assert model.calls == 7 + 1

        model.script = gate = Gate()
        first = await ballot_of(page).locator(".prose").inner_text()
        await lose_next_answer(page, "/note")
        await page.get_by_label("Question or fact").fill("The budget was cut.")
        await button(page, "Add as a note").click()
        await expect(page.get_by_text("cannot be reached")).to_be_visible()
        await button(page, "Add as a note").click()
        await expect(page.get_by_text("The result is being written")).to_be_visible()
        gate.opened.set()
        await expect(ballot_of(page)).to_contain_text("New ruling after a note")
        await expect(ballot_of(page).get_by_role("heading")).to_be_in_viewport()
        earlier = page.get_by_role("region", name="Ruling 1, before a note")
        assert await earlier.locator(".prose").inner_text() == first
        assert len((await site.get(f"{DEBATES}/{id}"))["notes"]) == 1


async def test_a_message_sent_while_the_chat_loads_is_sent_once_and_leaves_the_box(site, model):
    model.script = gate = Gate()
    async with open_page(site.url) as page:
        async with held_back(page, "**/personas"):
            await page.get_by_role("link", name="Chat", exact=True).click()
            await page.get_by_label("Message").fill("Hello")
            await page.keyboard.press("Enter")
            await gate.reached.wait()
        await expect(page.locator("[name=persona] option").nth(1)).to_be_attached()
        gate.opened.set()
        await expect(button(page, "Send")).to_be_enabled()
        await expect(page.get_by_label("Message")).to_have_value("")
        await expect(page.locator("#chat-log .speech")).to_have_count(2)
    assert model.calls == 1


async def test_chat_is_on_the_server_and_is_about_the_debate_that_it_shows(site, model):
    older = await site.debate(topic="Should zeppelins return?")
    await site.debate(topic="Are trams better?")
    async with open_page(site.url) as page:
        await open_debate(page, site, older["id"])
        await page.get_by_role("link", name="Chat about this debate").click()
        await expect(page.locator("[name=debate]")).to_have_value(older["id"])
        await page.locator("[name=persona]").select_option("pro")
        model.script = gate = Gate()
        await page.get_by_label("Message").fill("Why, *really*?")
        await page.keyboard.press("Enter")
        await gate.reached.wait()
        await page.reload()
        await expect(page.get_by_text("Waiting for the reply")).to_be_visible()
        gate.opened.set()
        await expect(page.locator("#chat-log b")).to_have_text(["You", older["seats"][0]["name"]])
        prompt = model.requests[-1].prompt
        assert ("zeppelins" in prompt, "trams" in prompt, model.calls) == (True, False, 14 + 1)
        async with second_browser(page) as other:
            await expect(other.locator("#chat-log")).to_contain_text("Why, *really*?")

        await page.get_by_role("link", name="New conversation").click()
        await page.locator("[name=persona]").select_option(older["seats"][0]["name"])
        await page.get_by_label("Message").fill("Hello")
        await page.keyboard.press("Enter")
        await expect(page.locator("#chat-log .speech")).to_have_count(2)
        assert "debate at hand" not in model.requests[-1].prompt
        await page.get_by_text("Your other conversations").click()
        await page.get_by_role("link", name="Why, *really*?").click()
        await expect(page.locator("#chat-log")).to_contain_text("Why, *really*?")
