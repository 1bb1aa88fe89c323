import asyncio

import pytest
from starlette.responses import PlainTextResponse

from hearhear.adapters.web import server
from hearhear.adapters.web.guard import MAX_BODY
from hearhear.engine.errors import HearhearError, InputError
from hearhear.settings import Settings
from tests.adapters.web.site import DEBATES, TOPIC, open_site

TOKEN = "a-long-random-token"
BEARER = {"Authorization": f"Bearer {TOKEN}"}

FOREIGN = [
    {"Origin": "https://elsewhere.example"},
    {"Origin": "null"},
    {"Origin": "http://127.0.0.1:1"},
    {"Sec-Fetch-Site": "cross-site"},
    {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "navigate"},
    {"Host": "elsewhere.example"},
    {"Host": "localhost.elsewhere.example:8000"},
    {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"},
    {"X-Forwarded-For": "203.0.113.5"},
]


@pytest.fixture
async def guarded(model):
    mounts = {"/slack": PlainTextResponse("mounted")}
    async with open_site(model.settings(hearhear_api_token=TOKEN), mounts) as site:
        yield site


async def test_another_site_can_neither_start_a_debate_nor_change_the_model(site, model):
    for headers in FOREIGN:
        await site.post(DEBATES, 403, headers, topic=TOPIC)
        await site.post("/set_model", 403, headers, model="openai:other")
    assert model.calls == 0
    assert (await site.get("/api/v1/model"))["model"] == "openai:standin"


async def test_a_plain_form_is_not_read_as_json(site, model):
    body, headers = '{"topic": "Tea?"}', {"Content-Type": "text/plain"}
    answer = await site.http.post(DEBATES, content=body, headers=headers)
    assert (answer.status_code, "Content-Type: application/json" in answer.text) == (422, True)
    assert model.calls == 0


async def test_the_page_itself_and_links_to_it_are_let_in(site):
    for host in ("localhost", "LOCALHOST:8000", "[::1]", "[::1]:8000", "127.0.0.1"):
        await site.get(DEBATES, headers={"Host": host, "Origin": f"http://{host}"})
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    page = await site.http.get("/", headers=link)
    assert page.status_code == 200
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]


async def test_every_route_but_health_needs_the_token(guarded):
    paths = (await guarded.get("/openapi.json"))["paths"]
    routes = [(method, path) for path in paths for method in paths[path] if path != "/health"]
    assert len(routes) > 15
    for method, path in [*routes, ("GET", "/")]:
        for headers in ({}, {"Authorization": b"Bearer \xff"}, {"Cookie": "hearhear_pass="}):
            answer = await guarded.http.request(method, path, headers=headers)
            assert answer.status_code == 401, path
    await guarded.get("/health", headers={"Host": "pod-7.internal"})
    await guarded.get(DEBATES, headers=BEARER | {"Host": "debates.example"})
    await guarded.get(DEBATES, 403, headers=BEARER | FOREIGN[0])


async def test_a_browser_trades_the_token_for_a_cookie_that_scripts_cannot_read(guarded):
    wrong = await guarded.http.post("/", data={"token": "wrong"})
    assert (wrong.status_code, dict(wrong.cookies)) == (401, {})
    right = await guarded.http.post("/", data={"token": TOKEN})
    assert "httponly" in right.headers["set-cookie"].lower()
    assert "long-random" not in right.headers["set-cookie"]
    await guarded.get(DEBATES)
    await guarded.post(DEBATES, 403, FOREIGN[0], topic=TOPIC)


async def test_only_what_is_under_a_mount_goes_without_the_token(guarded):
    answer = await guarded.http.post("/slack/events", headers={"Host": "bot.example"})
    assert answer.text == "mounted"
    await guarded.get("/slackers", 401)
    for prefix in ("/slack", "/static"):
        assert "debates" not in (await guarded.http.get(f"{prefix}/%2e%2e{DEBATES}")).text


async def test_a_body_over_the_limit_is_refused_whether_or_not_it_says_so(site):
    async def unannounced():
        yield b" " * MAX_BODY
        yield b"{}"

    json = {"Content-Type": "application/json"}
    full = await site.http.post(DEBATES, content=b"{}".ljust(MAX_BODY), headers=json)
    assert full.status_code == 422
    for body in (b"{}".ljust(MAX_BODY + 1), unannounced()):
        answer = await site.http.post(DEBATES, content=body, headers=json)
        assert (answer.status_code, "2 MB" in answer.text) == (413, True)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "debates.example"])
def test_listening_beyond_loopback_needs_a_token(host, monkeypatch):
    monkeypatch.delattr("socket.create_server")  # Were the check to fail, nothing would listen.
    with pytest.raises(InputError, match="HEARHEAR_API_TOKEN"):
        server.listen(Settings(), host, 0)


@pytest.mark.parametrize("host", ["caf\udce9", "é" * 70, "a..b"])
def test_a_host_that_cannot_be_spelt_is_refused_in_a_sentence(host, monkeypatch):
    monkeypatch.delattr("socket.create_server")
    with pytest.raises(InputError, match="is no address"):
        server.listen(Settings(hearhear_api_token=TOKEN), host, 0)


def test_a_port_in_use_is_named():
    with server.listen(Settings(), "127.0.0.1", 0) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(HearhearError, match=f"{port}: Address already in use.*--port"):
            server.listen(Settings(), "127.0.0.1", port)


async def test_the_docs_pages_load_nothing_from_other_sites(site):
    for answer in await asyncio.gather(*map(site.http.get, ("/", "/docs", "/redoc"))):
        assert answer.status_code == 200
        assert "://" not in answer.text
