"""The debates and buttons that a release posted go on working, in Discord and in Slack."""

import json

import pytest

from tests.releases.make import ON_THE_WEB


class Channel:
    """The channel as the release left it, with today's bot in it."""

    def __init__(self, chat, bot, index):
        self.chat, self.bot, self.id = chat, bot, index["channel"]
        self.debates, self.unpressed = index["debates"], dict(index["buttons"])

    def thread(self, name):
        return self.chat.messages(self.id, self.debates[name]["thread"])

    async def ended(self, name):
        """The debate as JSON, once its ballot stands."""
        await self.chat.until(lambda: any("Rematch" in m.buttons for m in self.thread(name)))
        return await self.stored(name)

    async def stored(self, name):
        arguments = {"id": self.debates[name]["id"], "kind": "json"}
        return json.loads((await self.bot.run("export", ON_THE_WEB, arguments)).files[0].content)

    async def press(self, label, **details):
        message = self.unpressed.pop(label)
        if self.chat.platform == "slack":
            state = self.chat.state
            everything = [*state.private, *state.channels[self.id].messages.values()]
            message = next(each for each in everything if each.id == message)
        return await self.chat.press(message, label, **details)

    async def command(self, name, member="ann", **arguments):
        return await self.chat.command(name, arguments, channel=self.id, member=member)

    def assert_posted_once(self, name, debate):
        texts = [message.text for message in self.thread(name)]
        speeches = [speech["text"] for speech in debate["speeches"]]
        assert [each for text in texts for each in speeches if text.endswith(each)] == speeches
        assert len(set(texts)) == len(texts)
        assert not any("▍" in text for text in texts)
        assert sum("Rematch" in message.buttons for message in self.thread(name)) == 1


@pytest.fixture(params=["discord", "slack"])
async def channel(request, install):
    async with install.serving(request.param) as (chat, bot):
        yield Channel(chat, bot, install.index[request.param])


async def test_a_killed_debate_ends_with_nothing_doubled(install, channel):
    saved = json.loads(install.unpacked("chats.json.gz"))[channel.chat.platform]["messages"]
    released = {message["id"] for message in saved}

    debate = await channel.ended("half-run")

    channel.assert_posted_once("half-run", debate)
    stages = [speech["stage"] for speech in debate["speeches"]]
    assert stages == ["opening"] * 2 + ["rebuttal"] * 2 + ["closing"] * 2
    openings = [each for each in channel.thread("half-run") if "· Opening" in each.text]
    assert [each.id in released for each in openings] == [True, True]
    others = [
        each for name in channel.debates.keys() - {"half-run"} for each in channel.thread(name)
    ]
    assert {each.id for each in [*others, *channel.chat.messages(channel.id)]} <= released

    assert (await channel.stored("finished"))["votes"]["before"] == {"con": 1}
    assert (await channel.stored("finished"))["votes"]["after"] == {"pro": 1, "con": 1}
    assert "spam" in (await channel.command("settings", "mod")).text


async def test_every_button_still_works(channel, model):
    assert "Ferries beat bridges" in (await channel.press("Full ballot")).text
    assert "Ferries beat bridges" in (await channel.press("Checks")).text
    for label, kind in [("Export", "md"), *((f"As {x}", x) for x in ("html", "json", "txt"))]:
        (name,) = (await channel.press(label)).files
        assert name.endswith(f"{channel.debates['finished']['id']}.{kind}")
    assert "Bikes beat buses" in (await channel.press("Older")).text

    for label in ("Ask the judge", "Ask a question"):
        await channel.press(label, form={"question": f"{label}: why?"})
        assert any(f"{label}: why?" in seen.prompt for seen in model.requests)

    await channel.press("Retry")
    channel.assert_posted_once("failed", await channel.ended("failed"))

    def calls_to_speak():
        return {each.id for each in channel.thread("waiting") if "Speak" in each.buttons}

    answered = calls_to_speak()
    await channel.press("Speak", form={"text": "Buses carry more."})
    await channel.chat.until(lambda: calls_to_speak() - answered)
    await channel.command("speak", text="So buses win.")
    debate = await channel.ended("waiting")
    channel.assert_posted_once("waiting", debate)
    spoken = [speech["text"] for speech in debate["speeches"] if speech["side"] == "con"]
    assert spoken == ["Buses carry more.", "So buses win."]
    assert any("Buses run all night" in seen.prompt for seen in model.requests)

    assert "Ferries beat bridges" in (await channel.press("Rematch")).text
    assert "Deleted Which queue?" in (await channel.press("Delete")).text.replace("*", "")
    assert "Deleted your votes" in (await channel.press("Delete for good", member="bob")).text
    assert not channel.unpressed
