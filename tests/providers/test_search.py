import re

import pytest

from hearhear.engine.errors import InputError, SearchError
from hearhear.providers.search import DuckDuckGo, SearXNG, Wikipedia, open_search
from hearhear.settings import Settings
from testkit.standins.search import SearchStandin
from tests.providers.samples import dead_address

PAGES = [
    {"title": "Bus", "url": "https://example.org/bus", "text": "Cheaper than trams."},
    {"title": "Oslo trams", "url": "https://example.org/oslo", "text": "Trams &\n<b>ferries</b>."},
    {"title": "Rail", "url": "https://example.org/rail", "text": "Heavier than trams."},
]


@pytest.fixture
async def site():
    async with SearchStandin(PAGES) as standin:
        yield standin


@pytest.fixture(params=[SearXNG, Wikipedia, DuckDuckGo])
def connect(request):
    path = "/html/" if request.param is DuckDuckGo else ""
    return lambda url, **options: request.param(url + path, **options)


async def test_the_best_results_come_first_as_plain_text(site, connect):
    first, _ = await connect(site.url).search("Should Oslo keep its trams?", 2)
    assert (first.title, first.snippet) == ("Oslo trams", "Trams & ferries.")
    assert first.url in ("https://example.org/oslo", f"{site.url}/wiki/Oslo_trams")


async def test_finding_nothing_is_not_an_outage(site, connect):
    assert not await connect(site.url).search("zeppelins", 3)
    assert not await connect(site.url).search(" \n", 3)
    assert site.queries == ["zeppelins"]


async def test_a_long_query_with_search_commands_is_only_words(site, connect):
    assert await connect(site.url).search("!!g trams " + "lengthy " * 200, 3)
    assert all(len(query) <= 300 for query in site.queries)


@pytest.mark.parametrize("fault", [202, 429, 500, "garbage"])
async def test_an_outage_or_a_rate_limit_is_an_error_not_an_empty_result(site, connect, fault):
    site.fault = fault
    with pytest.raises(SearchError):
        await connect(site.url).search("trams", 3)


async def test_a_search_that_hangs_or_is_down_is_given_up(site, connect):
    site.fault = "hang"
    with pytest.raises(SearchError, match="took too long"):
        await connect(site.url, seconds=0.05).search("trams", 3)
    with dead_address() as url, pytest.raises(SearchError, match="can't be reached"):
        await connect(url).search("trams", 3)


async def test_wikipedia_is_told_whom_to_contact(site):
    search = open_search(Settings(hearhear_search="wikipedia", hearhear_contact="mod@example.org"))
    search._url = site.url
    await search.search("trams", 3)
    assert re.fullmatch(r"hearhear/[\d.]+ \(mod@example\.org\)", site.agents[0])


async def test_without_a_contact_wikipedias_refusal_names_the_setting(site):
    site.fault = 403
    with pytest.raises(SearchError, match="HEARHEAR_CONTACT"):
        await Wikipedia(site.url).search("trams", 3)


async def test_an_answer_of_many_megabytes_is_not_read(site):
    site.pages = [{"title": "Trams", "url": "https://example.org", "text": "Trams." * 400_000}]
    with pytest.raises(SearchError, match="more than 2 MB"):
        await SearXNG(site.url).search("trams", 3)


async def test_only_web_addresses_become_sources_and_each_once(site):
    urls = ["javascript:alert(1)", None, "https://a.example/x_(y)", "https://a.example/x_(y)"]
    site.pages = [{"title": "Trams\x1b[2J", "url": url, "text": "Trams."} for url in urls]
    [source] = await SearXNG(f"{site.url}/search/").search("trams", 9)
    assert (source.url, source.title) == ("https://a.example/x_%28y%29", "Trams[2J")


async def test_searxng_without_json_says_how_to_turn_it_on(site):
    site.fault = 403
    with pytest.raises(SearchError, match=r"search\.formats"):
        await SearXNG(site.url).search("trams", 3)


@pytest.mark.parametrize(
    ("setting", "kind"),
    [
        ("off", type(None)),
        ("DuckDuckGo", DuckDuckGo),
        ("wikipedia", Wikipedia),
        ("http://search.example:8080", SearXNG),
    ],
)
def test_the_setting_chooses_the_service(setting, kind):
    assert type(open_search(Settings(hearhear_search=setting))) is kind


def test_an_unknown_service_is_refused_with_the_choices():
    with pytest.raises(InputError, match="off, duckduckgo, wikipedia"):
        open_search(Settings().model_copy(update={"hearhear_search": "bing"}))
