"""The other tests prove something only if the stand-in catches a careless client."""

import aiohttp
import pytest


@pytest.fixture
async def call(discord):
    api = discord.env["HEARHEAR_DISCORD_API_URL"]
    async with aiohttp.ClientSession(
        headers={"Authorization": f"Bot {discord.world.token}"}
    ) as http:

        async def call(method, path, **body):
            async with http.request(method, api + path, json=body or None) as response:
                return await response.json()

        yield call


@pytest.fixture
def channel(discord):
    return f"/channels/{discord.channel('general')}"


@pytest.fixture
async def webhook(call, channel):
    made = await call("POST", f"{channel}/webhooks", name="Personas")
    return f"/webhooks/{made['id']}/{made['token']}"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"content": "x" * 2001}, 50035),
        ({"content": " "}, 50006),
        ({"content": "x", "username": "Discord Dan"}, 50035),
        ({"content": "x", "username": "A" * 81}, 50035),
    ],
)
async def test_it_refuses_what_discord_refuses(call, webhook, body, code):
    assert (await call("POST", f"{webhook}?wait=1", **body))["code"] == code


async def test_an_edit_pings_and_previews_whatever_the_send_allowed(discord, call, channel):
    sent = await call(
        "POST", f"{channel}/messages", content="@everyone", allowed_mentions={"parse": []}
    )
    assert discord.messages("general")[0].pinged == set()
    await call("PATCH", f"{channel}/messages/{sent['id']}", content="@everyone https://example.org")
    assert discord.messages("general")[0].pinged == {"everyone"}
    assert discord.world.previews


async def test_a_webhooks_message_needs_its_thread_and_its_token(discord, call, webhook):
    thread = discord.thread("general")
    id = (await call("POST", f"{webhook}?wait=1&thread_id={thread}", content="Hello"))["id"]
    assert (await call("PATCH", f"{webhook}/messages/{id}", content="Again"))["code"] == 10008
    assert (await call("GET", f"/channels/{thread}/messages/{id}"))["content"] == ""
    assert (await call("GET", f"{webhook}/messages/{id}?thread_id={thread}"))["content"] == "Hello"


async def test_a_sixth_call_in_a_webhooks_window_is_limited(discord, call, webhook):
    discord.traffic.pace = 100
    answers = [await call("POST", f"{webhook}?wait=1", content="Hello") for _ in range(6)]
    assert ["retry_after" in answer for answer in answers] == [False] * 5 + [True]
