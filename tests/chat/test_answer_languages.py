"""Whose language an answer is in, when the member's, the channel's and the debate's differ."""

import pytest

from hearhear.bot.platform.scope import Invocation, Member
from testkit.marked_locale import marked, marked_locale, unmarked_words


@pytest.fixture(scope="module")
def language(tmp_path_factory):
    with marked_locale(tmp_path_factory.mktemp("locales")) as locale:
        yield locale


async def asker(server, thread, language):
    record = await server.bot.store.archive.get(thread.debate)
    invocation = Invocation(record.origin, Member("7", "7", manager=True), language=language)
    return lambda name, /, **arguments: server.bot.answer(name, invocation, arguments)


async def test_all_read_the_debates_language_and_the_member_alone_their_own(language, server):
    run = await asker(server, await server.hold(language=language), "en")
    public, private = await run("verdict"), await run("result")
    assert marked("Nobody") in public.text and "Nobody" not in public.text
    assert "Nobody" in private.text and marked("Nobody") not in private.text
    assert marked(", on ") in (await run("ask", question="Why?")).text


async def test_a_plans_notice_is_for_the_audience_and_its_refusal_for_the_asker(language, server):
    run = await asker(server, await server.hold(), language)
    refusal = await run("debate", topic="1", seats="1, 2, 3")
    assert refusal.refused and unmarked_words(refusal.text) <= {"standard"}
    started = await run("debate", topic="1", fact_check_retries=1)
    assert marked("Starting the debate") in started.text
    assert "changes nothing" in (await server.bot.store.archive.get(started.debate)).plan.notice


async def test_what_forget_leaves_is_in_the_debates_language(language, server):
    thread = await server.hold(language=language)
    run = await asker(server, thread, "en")
    await run("note", text="A fact.")
    await thread.at_rest()
    assert "Deleted your votes" in (await run("forget", confirm=True)).text
    [note] = (entry for entry in (await thread.stored()).log if entry.kind == "note")
    assert (note.name, note.text) == (marked("A former member"), marked("(deleted)"))
