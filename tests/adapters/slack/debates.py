"""Steps that the Slack tests share."""

import asyncio

from hearhear.settings import Settings

TOPIC = "Should cities ban cars?"


def settings_for(slack, **overrides):
    return Settings(**{name.lower(): value for name, value in slack.env.items()} | overrides)


async def headline(slack, channel):
    """The latest debate's message in the channel."""
    found = await slack.until(lambda: [m for m in slack.messages(channel) if "Debate:" in m.text])
    return found[-1]


async def ballot_under(slack, channel, thread):
    def ballots():
        return [m for m in slack.messages(channel, thread) if "Export" in m.buttons]

    return (await slack.until(ballots))[-1]


async def held(slack, channel, topic=TOPIC, **arguments):
    """Hold a short debate. Returns the topic's message and the ballot."""
    await slack.command("debate", {"topic": topic, "rounds": 1, **arguments}, channel=channel)
    opening = await headline(slack, channel)
    return opening, await ballot_under(slack, channel, opening.id)


async def eventually(probe, expected):
    """For what the stand-in cannot see, such as a stored vote."""
    deadline = asyncio.get_running_loop().time() + 30
    while (found := await probe()) != expected and asyncio.get_running_loop().time() < deadline:
        await asyncio.sleep(0.02)
    assert found == expected
