"""The page and the API follow `Accept-Language`."""

import json

import pytest
from babel.messages import Catalog

from hearhear.adapters.web.language import preferred, script_messages
from hearhear.i18n import lookup
from scripts import translations
from testkit.marked_locale import MARKED, marked, marked_locale, unmarked_words
from testkit.standins.replies import default_reply
from tests.adapters.web.browser import drop, expect, open_page
from tests.adapters.web.practice import SPOKEN, coach
from tests.adapters.web.site import DEBATES, open_site
from tests.analyst import analyst

# Names, which are the same in every language.
NAMES = "hearhear hear HTTP API HTML JSON Markdown Azure OpenAI Anthropic Gemini Ollama openai"
# Hidden elements are read too, and so every form and dialog is.
ALL_TEXT = """() => {
    const body = document.body.cloneNode(true);
    for (const code of body.querySelectorAll("code, noscript")) code.remove();
    const texts = [document.title];
    for (const node of body.querySelectorAll("*")) {
        texts.push(...["title", "placeholder", "aria-label", "alt"].map(node.getAttribute, node));
        texts.push(...[...node.childNodes].map((child) => child.nodeValue));
    }
    return texts.filter(Boolean);
}"""
# The browser words dates, in Latin letters.
DATES = """(locale) => [{month: "short"}, {dateStyle: "full"}, {timeStyle: "short"}]
    .map((options) => new Date().toLocaleString(locale, options)).join(" ")"""


@pytest.fixture(autouse=True)
def _marked_locale(tmp_path):
    (folder := tmp_path / "locales").mkdir()
    with marked_locale(folder):
        yield


def marked_model(seen):
    """All that it writes is marked, so any other word is ours."""
    fixed = json.dumps(seen.schema)

    def mark(value):
        if isinstance(value, dict):
            return {key: mark(each) for key, each in value.items()}
        if isinstance(value, list):
            return [mark(each) for each in value]
        return marked(value) if isinstance(value, str) and f'"{value}"' not in fixed else value

    if coaching := coach(seen):
        return mark(coaching)
    reply = analyst(marks=lambda *_: 5)(seen) or default_reply(seen.prompt, seen.schema)
    return mark(json.loads(reply) if seen.schema else reply)


@pytest.mark.parametrize(
    ("header", "locale"),
    [
        ("", "en"),
        ("*", "en"),
        ("en-GB,eo;q=0.9", "en"),
        ("en;q=0.5, EO-001", MARKED),
        ("tlh,zu,eo;q=0.1", MARKED),
        ("eo;q=0", "en"),
        ("eo;q=much,,;", "en"),
    ],
)
def test_the_most_wanted_language_that_has_a_catalogue_is_chosen(header, locale):
    assert preferred(header) == locale


def test_a_script_is_given_each_plural_form_of_a_language():
    catalogue = Catalog("pl", fuzzy=False)
    catalogue.add(("{count} vote", "{count} votes"), ("głos", "głosy", "głosów"))
    translations.write(catalogue, lookup.FOLDER / "pl.po")
    assert script_messages("pl")["{count} vote"] == {
        "one": "głos",
        "few": "głosy",
        "many": "głosów",
    }


async def test_only_sentences_are_translated_and_only_on_request(site):
    asking = {"Accept-Language": MARKED}
    path = f"{DEBATES}/{(await site.debate(judge=False))['id']}"
    assert await site.get(path, headers=asking) == await site.get(path)
    for headers, worded in (({}, str), (asking, marked)):
        refusal = await site.http.get(f"{path}/ballot", headers=headers)
        assert refusal.json() == {"detail": worded("This debate has no ballot.")}
        assert refusal.headers["Vary"] == "Accept-Language"


@pytest.mark.browser
@pytest.mark.timeout(300)
async def test_no_view_shows_an_unmarked_word(model):
    model.script, found = marked_model, {}
    sides = {key: dict.fromkeys(("claim", "label"), marked(key)) for key in ("first", "second")}
    model.framing = {
        "language": "Esperanto",
        "title": marked("Tools"),
        "kind": "proposition",
    } | sides
    settings = model.settings(hearhear_api_token=(token := "a-long-enough-token-for-a-test"))
    async with (
        open_site(settings) as site,
        open_page(site.url, expected=["401", "404", "422"], locale=MARKED) as page,
    ):
        people = " ".join(each.name for each in site.bot.catalog.personas().values())
        dates = await page.evaluate(DATES, MARKED)
        allowed = unmarked_words(
            f"{NAMES} HEARHEAR_API_TOKEN {site.bot.models.resolve(None)} {people} {dates}"
        )

        async def read(awaited, *more):
            await expect(page.locator(awaited).first).to_be_visible()
            for text in await page.evaluate(ALL_TEXT):
                if left := unmarked_words(text) - allowed - unmarked_words(" ".join(more)):
                    found[text] = left

        async def send(form, button="button", **typed):
            for name, text in typed.items():
                await page.fill(f"{form} [name={name}]", text)
            await page.locator(f"{form} {button}").first.click()

        await send("form", token="wrong")
        await read(".error")
        await send("form", token=token)
        await page.select_option("[name=play]", "con")
        await page.select_option("[name=difficulty]", "novice")
        assert await page.get_attribute("html", "lang") == MARKED
        await send("#compose-form", topic="ж" * 9000)
        await read("#compose-form .error:not(:empty)")

        await send("#compose-form", topic=marked("Libraries should lend tools"), rounds="1")
        for given in (2, 4):
            await read("[data-part=speak-button]:enabled:not([aria-disabled])")
            await send("[data-part=speak]", text=(said := marked(f"{SPOKEN} {given}")))
            await expect(page.locator(f"#speech-{given}")).to_contain_text(said)
            await expect(page.locator("[data-part=speak] textarea")).to_have_value("")
        await read(".ballot")
        await send("[data-part=vote]")
        await send("[data-part=ask]", question=marked("Why so?"))
        await send("[data-part=coach]")
        await read("[data-part=coaching] .prose")
        await read(".answers dd")
        await send("[data-part=ask]", "[value=note]", question=marked("Saws are free."))
        await read(".ballot.earlier")

        await page.click("[data-part=talk]")
        await expect(page.locator("[name=persona] option").first).to_be_attached()
        await send("#chat form", message=marked("Hello"))
        await read("#chat-log .speech:not(.opposite)")
        await page.click("#to-record")
        await read(".results li")

        await page.click("#to-compose")
        await page.select_option("#compose-form [name=format]", "decision")
        await send("#compose-form", topic=marked("Which queue?"), seats=marked("Old, New"))
        await send("[data-part=choose]", review="ж")
        await read("[data-part=choose] .error:not(:empty)")
        await send("[data-part=choose]", review="", owner=marked("Ann"))
        await read("[data-part=record] p:nth-child(2)")

        await drop(page, "ж", marked("Ann: Trams carry more.\nBo: Cars go anywhere.\nAnn: Slowly."))
        await send("#file-form", "[value=judge]")
        await read("#file-form .error:not(:empty)")
        await page.goto(f"{site.url}/?debate=gone")
        await read("#debate h1")
    assert not found, "\n".join(f"{sorted(left)} in {text!r}" for text, left in found.items())
