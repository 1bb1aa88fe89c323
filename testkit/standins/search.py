"""SearXNG, Wikipedia and DuckDuckGo on one loopback port."""

import asyncio
import html
import re

from aiohttp import web


class SearchStandin:
    """Use it with `async with`. `pages` are dicts with a `title`, a `url` and a `text`.

    A page is found by the words that it shares with the query. `fault` is an HTTP status to answer
    with, "hang" or "garbage".
    """

    def __init__(self, pages=(), fault=None):
        self.pages = list(pages)
        self.fault = fault
        self.queries = []
        self.agents = []  # The User-Agent of each request.

    @property
    def env(self):
        return {"HEARHEAR_SEARCH": self.url}

    async def __aenter__(self):
        app = web.Application(middlewares=[self._faults])
        app.router.add_get("/search", self._searxng)
        app.router.add_get("/w/api.php", self._wikipedia)
        app.router.add_post("/html/", self._duckduckgo)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    @web.middleware
    async def _faults(self, request, handler):
        self.agents.append(request.headers.get("user-agent"))
        if self.fault == "hang":
            await asyncio.sleep(3600)
        if self.fault == "garbage":
            return web.Response(text="Sign in to this network")
        return web.Response(status=self.fault) if self.fault else await handler(request)

    def _found(self, query, every_word=False):
        self.queries.append(query)
        asked = _words(query)

        def shared(page):
            return len(asked & _words(f"{page['title']} {page['text']}"))

        def rank(page):
            return len(asked & _words(page["title"])), shared(page)

        least = len(asked) if every_word else 1
        return sorted(
            (page for page in self.pages if shared(page) >= least), key=rank, reverse=True
        )

    async def _searxng(self, request):
        if request.query.get("format") != "json":
            return web.Response(text="<html></html>", content_type="text/html")
        if "!!" in request.query["q"]:
            raise web.HTTPFound("/elsewhere")
        pages = self._found(request.query["q"])[:20]
        results = [{"title": p["title"], "url": p["url"], "content": p["text"]} for p in pages]
        return web.json_response({"results": results, "unresponsive_engines": []})

    async def _wikipedia(self, request):
        if request.headers["user-agent"].lower().startswith("python"):
            raise web.HTTPForbidden
        query = request.query["gsrsearch"]
        if len(query) > 300:
            return web.json_response({"error": {"code": "request_too_long"}})
        found = self._found(query, every_word=" OR " not in query)[: int(request.query["gsrlimit"])]
        pages = [
            {"index": index, "title": page["title"], "extract": page["text"]}
            for index, page in enumerate(found, 1)
        ]
        # A generator's pages come in no order, and with none there is no "query".
        return web.json_response({"query": {"pages": pages[::-1]}} if pages else {})

    async def _duckduckgo(self, request):
        results = "".join(
            f'<div class="result__body"><h2><a>{html.escape(page["title"])}</a></h2>'
            f'<a href="{html.escape(page["url"])}">{html.escape(page["text"])}</a></div>'
            for page in self._found((await request.post())["q"])[:10]
        )
        return web.Response(text=f"<html><body>{results}</body></html>", content_type="text/html")


def _words(text):
    return set(re.findall(r"\w{3,}", text.lower()))
