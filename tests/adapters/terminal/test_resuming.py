"""A debate is cut off after four speeches, with the next two being written."""

import asyncio
import signal

import pytest

from testkit.standins.discord import DiscordStandin
from testkit.standins.slack import SlackStandin

TOPIC = "Should cities ban cars downtown?"
FRAMING, STORED, IN_FLIGHT, IN_ALL = 1, 4, 2, 11


async def cut_off(running, model, hold, how=signal.SIGKILL):
    await running.until(lambda: model.calls == FRAMING + STORED + IN_FLIGHT)
    running.process.send_signal(how)
    await running.ended()
    hold(None)
    return [seen.reply for seen in model.requests[:STORED]]


async def interrupted_debate(hearhear, model, hold, how=signal.SIGKILL):
    hold(STORED)
    running = await hearhear.start("debate", TOPIC)
    return running, await cut_off(running, model, hold, how)


def assert_finished_once(debate, model, earlier):
    texts = [speech["text"] for speech in debate["speeches"]]
    assert debate["status"] == "completed"
    assert len(set(texts)) == len(texts) == 8
    assert sorted(texts[:STORED]) == sorted(earlier)
    assert model.calls == IN_ALL + IN_FLIGHT
    assert debate["usage"]["calls"] == IN_ALL


async def serving(hearhear, **how):
    server = await hearhear.start("serve", "--port", "0", **how)
    await server.until(lambda: "http://127.0.0.1:" in server.err)
    return server


async def test_resume_after_kill_9_pays_for_no_stored_speech_again(hearhear, model, hold):
    _, earlier = await interrupted_debate(hearhear, model, hold)
    assert_finished_once((await hearhear("resume", "--json")).json, model, earlier)


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
async def test_an_interrupted_debate_says_how_to_resume(hearhear, model, hold, how):
    running, earlier = await interrupted_debate(hearhear, model, hold, how)
    assert running.status == 128 + how
    _, *advice = running.err.split("`")[1].split()
    assert_finished_once((await hearhear(*advice, "--json")).json, model, earlier)


@pytest.mark.slow
async def test_resume_beside_a_live_serve_only_watches(hearhear, model, hold):
    _, earlier = await interrupted_debate(hearhear, model, hold)
    let_go = asyncio.Event()

    async def wait(_seen):
        await let_go.wait()

    model.script = wait
    server = await serving(hearhear)
    await server.until(lambda: model.calls == FRAMING + STORED + 2 * IN_FLIGHT)
    resumed = await hearhear.start("resume", "--json")
    await resumed.until(lambda: earlier[-1] in resumed.err)
    let_go.set()
    assert_finished_once((await resumed.ended()).json, model, earlier)

    server.process.terminate()
    assert (await server.ended()).status == 0


@pytest.mark.slow
async def test_two_resumes_at_once_share_one_debate(hearhear, model, hold):
    _, earlier = await interrupted_debate(hearhear, model, hold)
    both = [await hearhear.start("resume", "--json") for _ in range(2)]
    for resumed in both:
        assert_finished_once((await resumed.ended()).json, model, earlier)


@pytest.mark.slow
@pytest.mark.parametrize("standin", [DiscordStandin, SlackStandin])
async def test_resume_finishes_and_posts_a_chat_debate(hearhear, model, hold, standin):
    async with standin() as chat:
        hold(STORED)
        server = await serving(hearhear, env=chat.env)
        await chat.connected()
        channel = chat.channel("general")
        await chat.command("debate", {"topic": TOPIC}, channel=channel)
        earlier = await cut_off(server, model, hold)

        debate = (await hearhear("resume", "--json", env=chat.env)).json
        assert_finished_once(debate, model, earlier)
        (topic,) = [seen for seen in chat.messages(channel) if not seen.private]
        thread = [seen.text for seen in chat.messages(channel, topic.id)]
        posted = [s["text"] for text in thread for s in debate["speeches"] if s["text"] in text]
        assert posted == [speech["text"] for speech in debate["speeches"]]
        assert debate["verdict"]["justification"] in "\n".join(thread)
