"""Web search: DuckDuckGo, Wikipedia, or a SearXNG server."""

import asyncio
import html
import logging
import re
import string
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from hearhear.engine.errors import InputError, SearchError
from hearhear.engine.ports import Search
from hearhear.engine.values import Source
from hearhear.providers.apis.endpoints import is_web_address
from hearhear.settings import Settings

logger = logging.getLogger(__name__)

SECONDS = 10
MAX_RESPONSE_BYTES = 2_000_000
AT_ONCE = 4
"""Public search engines bar a client that asks for much at once."""

_LONGEST_QUERY = 300
_LONGEST_URL = 500
_SET_CONTACT = "set HEARHEAR_CONTACT to your email address or web page."

Result = tuple[object, object, object]
"""A title, an address and a snippet, as the service gave them."""


def open_search(settings: Settings) -> Search | None:
    choice = settings.hearhear_search.strip()
    if is_web_address(choice):
        return SearXNG(choice)
    match choice.lower():
        case "off" | "":
            return None
        case "duckduckgo":
            return DuckDuckGo()
        case "wikipedia":
            if not settings.hearhear_contact:
                logger.warning("Wikipedia may block searches that name nobody: %s", _SET_CONTACT)
            return Wikipedia(contact=settings.hearhear_contact)
    raise InputError("HEARHEAR_SEARCH must be off, duckduckgo, wikipedia, or a SearXNG URL.")


class _SearchService(ABC):
    name: str

    def __init__(self, url: str = "", seconds: float = SECONDS, contact: str = "") -> None:
        self._contact = quote(contact, safe=string.punctuation + " ")
        self._url = url
        self._seconds = seconds
        self._slots = asyncio.Semaphore(AT_ONCE)

    async def search(self, query: str, limit: int) -> Sequence[Source]:
        query = _plain(query, _LONGEST_QUERY)
        if not query or limit < 1:
            return ()
        try:
            async with self._slots, asyncio.timeout(self._seconds):
                return _sources(await self._results(query, limit))[:limit]
        except SearchError:
            raise
        except TimeoutError:
            raise SearchError(f"{self.name} took too long to answer.") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise SearchError(f"{self.name} gave an answer that I can't read.") from None

    @abstractmethod
    async def _results(self, query: str, limit: int) -> Iterable[Result]: ...

    async def _get(self, url: str, **parameters: str | int) -> Any:
        import httpx2

        from hearhear.providers.apis.connections import PooledClient, ResponseTooLarge

        # The form that Wikipedia asks for.
        agent = f"hearhear/{version('hearhear')} ({self._contact or 'a debate bot'})"
        headers = {"user-agent": agent}
        try:
            async with PooledClient(MAX_RESPONSE_BYTES, headers=headers, timeout=None) as client:
                response = await client.get(url, params=parameters)
        except ResponseTooLarge as error:
            raise SearchError(f"{self.name} {error}.") from None
        except httpx2.HTTPError:
            raise SearchError(f"{self.name} can't be reached.") from None
        self._check(response.status_code)
        return response.json()

    def _check(self, status: int) -> None:
        if status != 200:
            raise SearchError(f"{self.name} turned the search down (HTTP {status}).")


class Wikipedia(_SearchService):
    name = "Wikipedia"

    async def _results(self, query: str, limit: int) -> Iterable[Result]:
        site = self._url or "https://en.wikipedia.org"
        # Wikipedia wants every word to match, which a topic or a claim seldom manages.
        any_word = " OR ".join(re.findall(r"\w{4,18}", query)[:12])
        for words in dict.fromkeys((query, any_word or query)):
            body = await self._get(
                f"{site}/w/api.php",
                action="query",
                format="json",
                formatversion=2,
                generator="search",
                gsrsearch=words,
                gsrlimit=min(limit, 20),
                prop="extracts",
                exintro=1,
                explaintext=1,
                exchars=600,
            )
            if "error" in body:
                raise SearchError("Wikipedia's search is not working.")
            if pages := body.get("query", {}).get("pages", []):
                break
        return (
            (p["title"], f"{site}/wiki/{quote(p['title'].replace(' ', '_'))}", p.get("extract"))
            for p in sorted(pages, key=lambda page: page.get("index", 0))
        )

    def _check(self, status: int) -> None:
        if status in (403, 429) and not self._contact:
            raise SearchError(f"Wikipedia turned the search down (HTTP {status}): {_SET_CONTACT}")
        super()._check(status)


class SearXNG(_SearchService):
    name = "SearXNG"

    async def _results(self, query: str, limit: int) -> Iterable[Result]:
        site = self._url.partition("?")[0].rstrip("/").removesuffix("/search")
        # A word that begins with one of these marks would choose an engine, or redirect.
        words = re.sub(r"(?<!\S)[!:<]+", "", query)
        body = await self._get(f"{site}/search", q=words, format="json")
        if not body["results"] and body.get("unresponsive_engines"):
            raise SearchError("SearXNG's engines are not answering.")
        return ((hit.get("title"), hit.get("url"), hit.get("content")) for hit in body["results"])

    def _check(self, status: int) -> None:
        if status == 403:
            raise SearchError("SearXNG refuses JSON: add json to search.formats in settings.yml.")
        super()._check(status)


class DuckDuckGo(_SearchService):
    name = "DuckDuckGo"

    async def _results(self, query: str, limit: int) -> Iterable[Result]:
        return await asyncio.to_thread(self._fetch, re.sub(r"(?<!\S)[!\\]+", "", query))

    def _fetch(self, query: str) -> list[Result]:
        from ddgs.engines.duckduckgo import Duckduckgo
        from ddgs.exceptions import DDGSException

        # Not `DDGS.text`, which reports a rate limit as "no results".
        engine = Duckduckgo(timeout=max(1, round(self._seconds)))
        payload = engine.build_payload(query, "wt-wt", "moderate", None)
        try:
            response = engine.http_client.request(
                "POST", self._url or engine.search_url, data=payload
            )
        except DDGSException:
            raise SearchError("DuckDuckGo can't be reached.") from None
        self._check(response.status_code)
        if "<html" not in response.text.lower():
            raise ValueError("not a page")
        hits = engine.post_extract_results(engine.extract_results(response.text))
        return [(hit.title, hit.href, hit.body) for hit in hits]


def _sources(results: Iterable[Result]) -> list[Source]:
    """Each web address once, with plain text."""
    sources: dict[str, Source] = {}
    for title, url, snippet in results:
        if isinstance(url, str) and len(url) <= _LONGEST_URL and is_web_address(url):
            url = quote(url, safe="%/:?#@!$&'*+,;=~")  # Brackets would end a Markdown link.
            source = Source(title=_plain(title, 200) or url, url=url, snippet=_plain(snippet, 600))
            sources.setdefault(url, source)
    return list(sources.values())


def _plain(text: object, longest: int) -> str:
    untagged = html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", str(text or "")))
    words = " ".join(untagged.split())
    return "".join(filter(str.isprintable, words))[:longest].strip()
