import asyncio

import pytest

from tests.adapters.web.firefox import open_firefox
from tests.adapters.web.site import DEBATES, TOPIC, open_site

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]

TOKEN = "open-sesame-42"


def main_ways_through(url, folder):
    (file := folder / "facts.txt").write_text("A drill costs $90.")
    with open_firefox(url, folder / "profile") as page:
        page.find("[name=token]").send_keys(TOKEN)
        page.press("Enter")
        page.find("#topic").send_keys(TOPIC)
        page.find("#compose-form [name=format]", "Quick").send_keys("Quick")
        page.find("[name=play]").send_keys("Speak for Con")
        page.press("Use a file")
        page.find("[name=file]").send_keys(str(file))
        page.press("Add it to the context")
        page.find("[name=context]", "A drill costs $90.")
        page.driver.refresh()
        page.find("[name=rounds]:disabled")
        page.press("Start the debate")

        for heard, speech in ((1, "Tools come back *blunt*."), (3, "And late.")):
            page.find(f"#speech-{heard}")
            page.find("[data-part=speak-button]:enabled:not([aria-disabled])")
            page.find("[data-part=speak] textarea").send_keys(speech)
            page.driver.refresh()
            page.press("Give the speech")
            page.find(f"#speech-{heard + 1}", speech)
        page.find(".ballot", "Deciding clashes")
        page.press("0 votes")
        page.find("[aria-pressed=true]", "1 vote")
        page.find("[name=question]").send_keys("What decided it?")
        page.press("Ask the judge")
        page.find(".answers dd")
        page.find("[name=question]").send_keys("The budget was cut.")
        page.press("Add as a note")
        page.find(".ballot.earlier", "Deciding clashes")

        page.press("Chat about this debate")
        page.find("[name=persona]", "The assistant")
        page.find("[name=message]").send_keys("Who won?")
        page.press("Send")
        page.find("#chat-log .speech:not(.opposite)")
        page.driver.refresh()
        page.find("#chat-log", "Who won?")

        page.press(TOPIC)
        page.find(".answers dt", "What decided it?")
        page.find(".ballot.earlier")  # It is drawn last, and moves the button.
        page.press("Delete")
        page.press("Delete for good")
        page.find("#history-note", "Your debates will be listed here.")
        page.press("Sign out")
        page.find("[name=token]")


async def test_the_main_ways_through_pass_in_firefox(model, tmp_path):
    async with open_site(model.settings(hearhear_api_token=TOKEN)) as site:
        await asyncio.to_thread(main_ways_through, site.url, tmp_path)
        listed = await site.get(DEBATES, headers={"Authorization": f"Bearer {TOKEN}"})
    assert listed["debates"] == []
    assert "A drill costs $90." in model.requests[-1].prompt
