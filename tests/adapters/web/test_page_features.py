"""Claims, styles, decisions, files and practice on the page."""

from pathlib import Path

import pytest

from tests.adapters.web.browser import (
    SPEECHES,
    ballot_of,
    button,
    drop,
    expect,
    open_page,
    second_browser,
    start,
)
from tests.adapters.web.practice import DRILL, SPOKEN, coach, played
from tests.adapters.web.site import DEBATES
from tests.analyst import QUESTION, analyst

pytestmark = [pytest.mark.browser, pytest.mark.timeout(300)]


async def shown_debate(page, site):
    return await site.get(f"{DEBATES}/{page.url.rpartition('=')[2]}")


async def test_a_dropped_file_is_context_for_a_decision_that_goes_on_record(site, model):
    model.script = analyst()
    async with open_page(site.url, expected=["422"]) as page:
        await drop(page, "budget.txt", "We can pay $1,200.")
        await button(page, "Add it to the context").click()
        await expect(page.locator("[name=context]")).to_have_value("We can pay $1,200.")
        await page.get_by_label("Style").select_option("simple")
        await start(page, "decision", topic=QUESTION)
        decision = page.get_by_role("region", name="Decision")
        await expect(decision.get_by_role("heading")).to_have_text("Recommended: PostgreSQL")
        debate = await shown_debate(page, site)
        assert (debate["style"], debate["context"]) == ("simple", "We can pay $1,200.")
        await decision.get_by_role("link", name="Read the memo").click()
        await expect(page.locator(".speech:target")).to_contain_text("Vacuum it nightly.")

        await decision.get_by_label("Option").select_option("Redis")
        await decision.get_by_label("Reason").fill("Speed")
        await decision.get_by_label("Review").fill("whenever")
        await button(page, "Record the decision").click()
        await expect(decision.get_by_label("Review")).to_have_attribute("aria-invalid", "true")
        await decision.get_by_label("Review").fill("15 March 2099")
        await button(page, "Record the decision").click()
        await expect(decision).to_contain_text("Review: Sunday, March 15, 2099")
        await expect(page.locator("#history-list")).to_contain_text("Decided: Redis")
        await decision.get_by_text("Disagree", exact=True).click()
        await decision.get_by_label("What you see differently").fill("It bloats")
        await page.keyboard.press("Enter")
        await expect(decision).to_contain_text("Guest disagrees: It bloats")
        async with page.expect_download() as download:
            await page.get_by_role("link", name="Decision record").click()
        assert "Speed" in Path(await (await download.value).path()).read_text()


async def test_a_dropped_transcript_is_judged_once_its_sides_are_named(site):
    async with open_page(f"{site.url}/", expected=["422"]) as page:
        await page.get_by_role("link", name="Chat").click()
        await drop(page, "round.txt", "Ann: Trams carry more.\nBo: Cars go anywhere.\nAnn: Slowly.")
        await button(page, "Judge it").click()
        await expect(page.locator("#file-form .error")).to_contain_text("from: Ann, Bo.")
        await expect(page.get_by_label("Speakers for Pro")).to_be_focused()
        await page.keyboard.type("Ann")
        await page.get_by_label("Its format").select_option("lincoln-douglas")
        await button(page, "Judge it").click()
        await expect(page.locator(SPEECHES)).to_have_count(3)
        await expect(ballot_of(page)).to_contain_text("Speaker points: Ann")
        strength = (await shown_debate(page, site))["verdict"]["strength"]
        await expect(ballot_of(page).locator("header")).to_contain_text(f"{strength.title()} win")


async def test_a_practice_round_is_coached_once_and_goes_on_the_record(site, model):
    model.script = coach
    async with open_page(site.url) as page:
        await page.get_by_label("Your part").select_option("con")
        await page.get_by_label("Opponent").select_option("novice")
        await start(page, rounds=1)
        for n in (1, 2):
            await expect(button(page, "Give the speech")).to_be_enabled()
            await expect(page.get_by_label("for Con: about")).to_have_value("")
            await page.get_by_label("for Con: about").fill(f"{SPOKEN} {n}")
            await button(page, "Give the speech").click()
            await expect(page.locator("#debate .transcript")).to_contain_text(f"{SPOKEN} {n}")
        await button(page, "Coach me").click()
        await expect(page.get_by_role("form", name="Coaching")).to_contain_text(DRILL)
        debate, calls = await shown_debate(page, site), model.calls
        await page.reload()
        await expect(page.locator(".claims dd")).to_have_text([s["claim"] for s in debate["sides"]])
        await page.get_by_role("form", name="Coaching").get_by_role("link").first.click()
        await expect(page.locator(".speech:target")).to_contain_text(SPOKEN)
        assert (debate["difficulty"], model.calls) == ("novice", calls)
        async with second_browser(page) as other:
            await expect(ballot_of(other)).to_be_visible()
            await expect(other.get_by_role("form", name="Coaching")).to_be_hidden()

        await played(site, "someone-else")
        await page.get_by_role("link", name="Record").click()
        outcome = {"con": "Won", "pro": "Lost", "tie": "Tied"}[debate["verdict"]["winner"]]
        await expect(page.locator(".results b")).to_have_text([outcome])
        async with page.expect_download() as download:
            await page.get_by_role("link", name="Download as CSV").click()
        saved = Path(await (await download.value).path()).read_text()
        assert debate["id"] in saved and "someone-else" not in saved
