"""Many workspaces: installs by OAuth, and signed requests to a real server on loopback."""

import asyncio
import json
import socket
import time
from contextlib import asynccontextmanager
from urllib.parse import parse_qs, urlsplit

import aiohttp
import pytest
import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount

from hearhear.adapters import slack as adapter
from hearhear.adapters.slack.incoming.request import place_of
from hearhear.adapters.slack.setup.manifest import SCOPES
from hearhear.bot.platform.chat_platform import TryAgain
from hearhear.render.messages import OutgoingMessage
from hearhear.wiring import open_bot
from testkit.standins.slack.envelopes import SIGNING_SECRET, signed
from testkit.standins.slack.server import CLIENT_ID, CLIENT_SECRET
from tests.adapters.slack.debates import TOPIC, eventually, held, settings_for

KEY = "a key of more than thirty-two characters"
OVER_HTTP = {
    "slack_bot_token": None,
    "slack_app_token": None,
    "slack_signing_secret": SIGNING_SECRET,
    "slack_client_id": CLIENT_ID,
    "slack_client_secret": CLIENT_SECRET,
    "hearhear_slack_token_key": KEY,
}
CHALLENGE = json.dumps({"type": "url_verification", "challenge": "c4"})


@asynccontextmanager
async def mounted(app):
    config = uvicorn.Config(Starlette(routes=[Mount("/slack", app)]), log_config=None, ws="none")
    config.load()
    server = uvicorn.Server(config)
    server.lifespan = config.lifespan_class(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        await server.startup([listener])
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/slack"
        await server.shutdown()


class Site:
    def __init__(self, slack, bot, url):
        self.slack, self.bot, self.url = slack, bot, url

    async def begin_install(self):
        """The query of the address on Slack that the browser is sent to, which is not followed."""
        async with aiohttp.request("GET", f"{self.url}/install", allow_redirects=False) as reply:
            query = parse_qs(urlsplit(reply.headers["Location"]).query)
            assert reply.cookies["slack-app-oauth-state"].value == query["state"][0]
            return query

    async def finish_install(self, state, code, cookie=None):
        headers = {"Cookie": f"slack-app-oauth-state={cookie or state}"}
        request = {"params": {"state": state, "code": code}, "headers": headers}
        async with aiohttp.request("GET", f"{self.url}/oauth_redirect", **request) as reply:
            return reply.status

    async def install(self, team):
        state = (await self.begin_install())["state"][0]
        assert await self.finish_install(state, self.slack.approve_install(team)) == 200
        return self.slack.channel("general", team=team, joined=True)

    async def post(self, body, headers):
        async with aiohttp.request("POST", f"{self.url}/events", data=body, headers=headers) as r:
            return r.status, await r.text()


@pytest.fixture
async def site(slack, serving, monkeypatch):
    # Bolt reads these two by itself, and would switch to a store of its own.
    monkeypatch.setenv("SLACK_CLIENT_ID", CLIENT_ID)
    monkeypatch.setenv("SLACK_CLIENT_SECRET", CLIENT_SECRET)
    async with serving(slack, **OVER_HTTP) as bot, mounted(adapter.http_app(bot)) as url:
        slack.envelopes.request_url = f"{url}/events"
        yield Site(slack, bot, url)


async def test_without_a_signing_secret_there_are_no_endpoints(bot):
    assert adapter.http_app(bot) is None


async def test_two_workspaces_install_and_each_sees_only_its_own_debates(slack, site):
    ours, theirs = await site.install("T0ONE"), await site.install("T0TWO")
    _, ballot = await held(slack, ours)
    await slack.react(ballot, "👍", member="bob")
    assert "Why?" in (await slack.press(ballot, "Ask the judge", form={"question": "Why?"})).text
    assert "https://t0one.slack.com/" in (await slack.slash("/history", channel=ours)).text
    assert TOPIC not in (await slack.mention("history", channel=theirs)).text


async def test_an_install_asks_for_the_manifests_scopes(site):
    assert (await site.begin_install())["scope"] == [",".join(SCOPES)]


async def test_no_token_reaches_the_disk_or_the_log(slack, site, tmp_path, caplog):
    caplog.set_level("DEBUG", logger="hearhear")
    await slack.slash("/history", channel=await site.install("T0ONE"))
    assert await site.bot.store.installations.get("T0ONE")
    assert not any(
        b"xoxb-" in path.read_bytes() for path in tmp_path.glob("hearhear.db*") if path.is_file()
    )
    assert "xoxb-" not in caplog.text


async def test_a_worker_opens_the_token_with_the_key_or_a_former_one(slack, site):
    place = place_of("T0ONE", await site.install("T0ONE"))

    async def post_with(key):
        settings = settings_for(slack, **OVER_HTTP | {"hearhear_slack_token_key": key})
        async with open_bot(settings) as worker, adapter.posting(worker):
            await worker.services.platforms.get("slack").post(place, OutgoingMessage("Hello"))

    await post_with(f"{'n' * 32}, {KEY}")
    with pytest.raises(TryAgain, match="HEARHEAR_SLACK_TOKEN_KEY"):
        await post_with("n" * 32)
    assert len(slack.messages(place.scope.channel)) == 1


@pytest.mark.parametrize("fault", ["made-up state", "other browser", "used state", "wrong code"])
async def test_an_install_that_does_not_add_up_stores_nothing(slack, site, fault):
    state, code = (await site.begin_install())["state"][0], slack.approve_install("T0ONE")
    if fault == "used state":
        await site.finish_install(state, slack.approve_install("T0TWO"))
    status = await site.finish_install(
        "made-up" if fault == "made-up state" else state,
        "wrong" if fault == "wrong code" else code,
        "another" if fault == "other browser" else None,
    )
    assert status in (400, 401)
    assert await site.bot.store.installations.get("T0ONE") is None


async def test_an_uninstall_deletes_the_token_but_not_a_newer_one(slack, site):
    channel = await site.install("T0ONE")
    checks = slack.calls["auth.test"]
    await slack.envelopes.publish("T0ONE", {"type": "app_uninstalled"})
    await slack.until(lambda: slack.calls["auth.test"] > checks)
    assert "no debate" in (await slack.slash("/history", channel=channel)).text
    assert await site.bot.store.installations.get("T0ONE")
    slack.tokens.clear()
    await slack.envelopes.publish("T0ONE", {"type": "app_uninstalled"})
    await eventually(lambda: site.bot.store.installations.get("T0ONE"), None)


async def test_a_workspace_that_has_not_installed_is_told_so(slack, site, model):
    channel = slack.channel("general", team="T0NONE")
    asking = asyncio.create_task(slack.slash(f"/debate {TOPIC}", channel=channel))
    (told,) = await slack.until(lambda: slack.state.private)
    asking.cancel()
    assert "install" in told.text
    assert model.requests == []


async def test_slacks_challenge_is_answered(site):
    status, text = await site.post(CHALLENGE, signed(CHALLENGE, "application/json"))
    assert (status, json.loads(text)) == (200, {"challenge": "c4"})


@pytest.mark.parametrize("fault", ["unsigned", "wrong secret", "stale", "altered", "not text"])
async def test_a_request_that_slack_did_not_sign_is_refused(site, fault):
    secret = "another" if fault == "wrong secret" else SIGNING_SECRET
    at = time.time() - 600 if fault == "stale" else None
    headers = (
        {} if fault == "unsigned" else signed(CHALLENGE, "application/json", secret=secret, at=at)
    )
    body = {"altered": CHALLENGE + " ", "not text": b"\xff{"}.get(fault, CHALLENGE)
    assert (await site.post(body, headers))[0] == 401


async def test_an_oversized_request_is_refused(site):
    assert (await site.post("x" * 2_000_001, {}))[0] == 413


async def test_slacks_check_of_the_certificate_is_answered_unsigned(site):
    assert await site.post("token=x&ssl_check=1", {}) == (200, "")
