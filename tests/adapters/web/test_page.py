import json
import re
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from testkit.standins.models import Fault, ModelStandin
from testkit.standins.replies import default_reply
from tests.adapters.web.browser import PHONE, SPEECHES, button, expect, open_page, start
from tests.adapters.web.site import DEBATES, TOPIC, Gate, open_site

pytestmark = [pytest.mark.browser, pytest.mark.timeout(300)]

QUOTED = "A drill is used for minutes in its whole life"
HOSTILE = "<img src=x onerror=alert(1)><script>alert(1)</script>"


def quoting(gate):
    async def script(seen):
        await gate(seen)
        reply = default_reply(seen.prompt, seen.schema, 280, 2000)
        if not seen.schema:
            # In both openings, since either may be asked for first, and either read first.
            return f"{reply} {HOSTILE} {QUOTED}." if gate.free >= 2 else reply
        form = json.loads(reply) if isinstance(reply, str) else reply
        for clash in form.get("clashes", ()):
            clash["quotations"] = [{"speech": 1, "quote": QUOTED}]
        return form

    return script


async def test_a_debate_a_reload_a_vote_a_question_and_an_export(site, model):
    gate = Gate(free=4)
    model.script = quoting(gate)
    async with open_page(site.url) as page:
        await start(page, topic=f"{TOPIC} {HOSTILE}")
        await expect(page.locator(SPEECHES)).to_have_count(4)
        await page.reload()
        await expect(page.locator(SPEECHES)).to_have_count(4)
        await expect(page.get_by_text("Speech 5 of 8")).to_be_visible()
        gate.opened.set()
        ballot = page.get_by_role("region", name="Ballot")
        await expect(ballot).to_contain_text("Deciding clashes")
        await expect(page.locator(SPEECHES)).to_have_count(8)
        assert model.calls == 11

        await ballot.locator("li li", has_text=QUOTED).get_by_role("link").first.click()
        await expect(page.locator(".speech:target")).to_contain_text(f"{HOSTILE} {QUOTED}")
        await expect(page.locator(".speech:target")).to_be_in_viewport()
        marked = """[...CSS.highlights.get("quotation")].map(
            (it) => it.startContainer.data.slice(it.startOffset, it.endOffset))"""
        assert await page.evaluate(marked) == [QUOTED]

        for side, other in (("Pro", "Con"), ("Con", "Pro")):
            await button(page, f"{side} 0 votes").click()
            await expect(button(page, f"{side} 1 vote")).to_have_attribute("aria-pressed", "true")
            await expect(button(page, f"{other} 0 votes")).to_be_visible()

        model.queue({"covered": True, "speeches": [2], "answer": "It turned on upkeep."})
        await page.get_by_label("Question or fact").fill("What decided it?")
        await button(page, "Ask the judge").click()
        await expect(page.locator(".answers dd")).to_contain_text("It turned on upkeep.")
        await expect(page.locator(".answers a")).to_have_attribute("href", "#speech-2")

        async with page.expect_download() as download:
            await page.get_by_role("link", name="Markdown").click()
        saved = Path(await (await download.value).path()).read_text()
        assert "### Speech 8" in saved and "After: Pro 0, Con 1" in saved

        await page.get_by_label("Question or fact").fill("The budget was cut.")
        await button(page, "Add as a note").click()
        await expect(ballot).to_contain_text("New ruling after a note")
        await expect(page.locator(SPEECHES)).to_have_count(8)


async def test_a_speech_appears_as_it_is_written_also_after_a_reload(site, model):
    model.queue(Fault("stall", text=f"{HOSTILE} Most drills sit idle, and so "))
    async with open_page(site.url) as page:
        await start(page, "quick")
        for _ in range(2):
            await expect(page.locator(".writing")).to_contain_text(f"{HOSTILE} Most drills")
            await page.reload()
        await button(page, "Stop").click()
        await expect(button(page, "Continue")).to_be_visible()
        await expect(page.locator(".writing")).to_have_count(0)


async def test_a_phone_and_a_keyboard_are_enough_to_take_a_side(site):
    async with open_page(site.url, PHONE, color_scheme="dark") as page:
        await expect(page.get_by_label("Rounds")).to_have_value("3")
        await page.keyboard.type("x" * 150)
        for keys in ("Judged", "1", "Speak for Con", "Club"):
            await page.keyboard.press("Tab")
            await page.keyboard.type(keys)
        await page.keyboard.press("Tab")
        await page.keyboard.press("Enter")
        await expect(page.get_by_label("for Con: about")).to_be_focused()
        await page.keyboard.type("Tools come back blunt.")
        await page.keyboard.press("Tab")
        await page.keyboard.press("Enter")
        await expect(page.locator("#speech-2")).to_contain_text("Tools come back blunt.")
        await expect(page.get_by_role("region", name="Ballot")).to_be_visible()
        await expect(page.locator(".chart circle")).to_have_count(3)
        assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        await expect(page.locator("body")).to_have_css("background-color", "rgb(17, 23, 20)")


async def test_settings_show_and_switch_the_model_and_the_browser_keeps_no_key(site, model):
    key = "sk-typed-0123456789"
    model.script = gate = Gate(free=2)
    running = await site.start()
    await gate.reached.wait()
    async with ModelStandin(key=key) as other, open_page(site.url, expected=["422"]) as page:
        await page.get_by_text("Settings", exact=True).click()
        await expect(page.get_by_text(f"In use: openai:standin, at {model.url}.")).to_be_visible()
        await expect(page.locator("#key-destination")).to_contain_text(model.url)
        await page.get_by_label("Base URL").fill(f"{other.url}/v1")
        await expect(page.locator("#key-destination")).to_contain_text(other.url)
        await page.get_by_label("API key").fill("sk-wrong-0123456789")
        await button(page, "Use this model").click()
        await expect(page.locator("#model-form .error")).to_contain_text("key")
        await expect(page.locator("#model-in-use")).to_contain_text(model.url)
        await page.get_by_label("API key").fill(key)
        await button(page, "Use this model").click()
        await expect(page.get_by_text("New debates will use")).to_be_visible()
        await expect(page.get_by_label("API key")).to_have_value("")
        await button(page, "Test connection").click()
        await expect(page.get_by_text("openai:standin answered.")).to_be_visible()
        gate.opened.set()
        await site.events(running)
        assert (model.calls, len(other.requests)) == (7, 2)

        await page.get_by_label("Temperature").fill("0.2")
        await page.get_by_label("Pro", exact=True).fill("Wren")
        await start(page, "quick")
        await expect(page.locator("#speech-1 header")).to_contain_text("Wren")
        await expect(page.get_by_role("region", name="Ballot")).to_be_visible()
        assert other.requests[3].temperature == 0.2
        kept = await page.evaluate(
            "JSON.stringify([localStorage, sessionStorage, document.cookie])"
        )
        assert "Wren" in kept and key not in kept

        await page.goto(site.url)
        await page.get_by_text("Settings", exact=True).click()
        await expect(page.get_by_label("Base URL")).to_have_value(f"{other.url}/v1")
        await page.get_by_label("Base URL").fill("")
        await button(page, "Use this model").click()
        await expect(page.locator("#model-in-use")).to_contain_text(model.url)
        assert model.calls == 8 and key not in json.dumps(model.headers)


async def test_a_refusal_keeps_what_was_typed_and_a_failed_debate_can_go_on(site, model):
    async with open_page(site.url, expected=["422"]) as page:
        await page.locator("#compose-form [name=format]").select_option("summit")
        await page.get_by_label("Who or what").fill("France, Narnia")
        await start(page, "summit")
        await expect(page.locator("#compose-form .error")).to_contain_text("Narnia")
        await expect(page.get_by_label("Who or what")).to_be_focused()
        await expect(page.get_by_label("What shall we debate?")).to_have_value(TOPIC)
        model.queue(None, Fault("no_credit"))
        await start(page, "quick")
        await button(page, "Continue").click()
        await expect(page.get_by_role("region", name="Ballot")).to_be_visible()
        await expect(page.locator(SPEECHES)).to_have_count(4)


async def test_an_open_page_outlasts_a_restart_of_the_server(model):
    model.script = gate = Gate(free=2)
    async with AsyncExitStack() as first:
        site = await first.enter_async_context(open_site(model.settings()))
        async with open_page(site.url, expected=["net::ERR_"]) as page:
            await start(page, "quick")
            await expect(page.locator(SPEECHES)).to_have_count(2)
            await first.aclose()
            await expect(page.get_by_text(re.compile("Reconnecting|not answer"))).to_be_visible()
            gate.opened.set()
            async with open_site(model.settings(), port=int(site.url.rpartition(":")[2])):
                await expect(page.get_by_role("region", name="Ballot")).to_be_visible()
                await expect(page.locator(SPEECHES)).to_have_count(4)


async def test_history_is_searched_and_paged_and_chat_outlives_a_reload(site, model):
    for topic in ["Is Łódź fine?", *(f"Motion {n}" for n in range(20))]:
        await site.debate(topic=topic, format="simple", rounds=1)
    async with open_page(site.url, PHONE) as page:
        await button(page, "History").click()
        await expect(page.locator("#history-list li")).to_have_count(20)
        await site.debate(topic="A newcomer", format="simple", rounds=1)
        await button(page, "Older debates").click()
        topics = ["A newcomer", *(f"Motion {n}" for n in range(19, -1, -1)), "Is Łódź fine?"]
        await expect(page.locator("#history-list span")).to_have_text(topics)
        await page.get_by_label("Search debates").fill("lod")
        await expect(page.locator("#history-list li")).to_have_count(1)
        await page.locator("#history-list a").click()
        await expect(page.locator(SPEECHES)).to_have_count(2)

        await page.get_by_role("link", name="Chat", exact=True).click()
        for message in ("My cat is Miso.", "Her name?"):
            model.queue(f"Heard: {len(message)} letters.")
            await page.get_by_label("Message").fill(message)
            await page.keyboard.press("Enter")
            await expect(page.locator("#chat-log")).to_contain_text(f"Heard: {len(message)}")
            await page.reload()
        await expect(page.locator("#chat-log .speech")).to_have_count(4)
        assert "Miso" in model.requests[-1].prompt


async def test_the_token_is_asked_for_until_signing_out_and_the_docs_pages_draw(model):
    async with open_site(model.settings(hearhear_api_token="open-sesame-42")) as site:
        # ReDoc asks its maker's site for a logo, which our policy stops.
        async with open_page(site.url, expected=["401", "logo-mini.svg"]) as page:
            await page.get_by_label("Access token").fill("open-sesame-42")
            await page.keyboard.press("Enter")
            await start(page, "quick")
            await expect(page.get_by_role("region", name="Ballot")).to_be_visible()
            for path in ("/docs", "/redoc"):
                await page.goto(site.url + path)
                await expect(page.get_by_text("Start Debate").first).to_be_attached()
            await page.goto(site.url)
            await page.get_by_label("What shall we debate?").fill("Private thoughts")
            await button(page, "Sign out").click()
            await expect(page.get_by_label("Access token")).to_be_visible()
            assert await page.context.cookies() == []
            assert "Private" not in await page.evaluate("JSON.stringify(localStorage)")
        await site.get(DEBATES, 401)


async def test_a_link_to_a_debate_still_leads_there_after_the_token_is_given(model):
    async with open_site(model.settings(hearhear_api_token="open-sesame-42")) as site:
        debate = await site.debate(headers={"Authorization": "Bearer open-sesame-42"})
        async with open_page(site.url, expected=["401"]) as page:
            await page.goto(f"{site.url}/?debate={debate['id']}")
            for token in ("a slip", "open-sesame-42"):
                await page.get_by_label("Access token").fill(token)
                async with page.expect_navigation():
                    await page.keyboard.press("Enter")
            assert page.url == f"{site.url}/?debate={debate['id']}"


async def test_a_debate_that_ends_before_it_is_shown_is_in_the_history(site):
    held = []

    async def once_ended(route):
        held.append(await site.events(route.request.url.partition("?")[0]))
        await route.continue_()

    async with open_page(site.url) as page:
        await page.route(re.compile(rf"{DEBATES}/\w+\?"), once_ended)
        await start(page, "quick")
        await expect(page.get_by_role("region", name="Ballot")).to_be_visible()
        await expect(page.locator("#history-list")).to_contain_text(TOPIC, timeout=20_000)
    assert held


async def test_the_page_names_no_judge_and_no_check_that_the_debate_lacked(site, model):
    def script(seen):
        if seen.schema:
            found = json.loads(default_reply("", seen.schema))["claims"][0]
            return {"claims": [found | {"result": "supported"}] * ("Cars are 40%" in seen.prompt)}
        return "Cars are 40% of it." if "Your seat: Pro" in seen.prompt else "I like my street."

    model.script = script
    await site.debate(format="simple", rounds=1, fact_check=True)
    async with open_page(site.url) as page:
        await page.get_by_role("link", name=TOPIC).click()
        await expect(page.locator("#speech-1")).to_contain_text("facts checked")
        await expect(page.locator("#speech-2")).to_contain_text("I like my street.")
        await expect(page.locator("#speech-2")).not_to_contain_text("facts checked")
        await expect(button(page, "Ask a question")).to_be_visible()
        await expect(page.locator("#debate")).not_to_contain_text("judge")
