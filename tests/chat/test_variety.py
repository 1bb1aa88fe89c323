from testkit.waiting import until
from tests.chat.server import vote_counts
from tests.engine.steps.test_framing import TABS, framing


async def speakers(thread):
    return tuple(speech.speaker for speech in (await thread.stored()).speeches[:2])


async def test_members_vote_for_the_sides_as_they_were_framed(server):
    server.model.framing = framing()
    thread = await server.hold("Tabs or spaces?")
    assert set(thread.headline.reactions) == set(thread.ballot.reactions) == {"1️⃣", "2️⃣"}
    await server.chat.react(thread.ballot, "2️⃣", member="ann")
    await server.run("vote", side="tabs", by="bob")
    assert vote_counts(await server.run("verdict")) == "Tabs 1, Spaces 1"
    assert (await thread.stored()).to_json()["sides"][0]["claim"] == TABS


async def test_the_cast_changes_with_each_debate_unless_names_pin_it(server):
    first, second = await speakers(await server.hold()), await speakers(await server.hold())
    assert not set(first) & set(second)
    await server.run("settings", names="pro=Ada, con=Greta", by="mod")
    assert {await speakers(await server.hold()) for _ in range(2)} == {("Ada", "Greta")}


async def test_a_style_is_the_debates_or_else_the_channels(server):
    await server.run("settings", style="Roast", by="mod")
    await server.hold()
    assert "a roast" in server.model.requests[0].prompt
    server.model.requests.clear()
    await server.hold(style="simple")
    assert "twelve-year-old" in server.model.requests[0].prompt
    assert 'Did you mean "formal"' in (await server.run("debate", topic="A", style="forml")).text


async def test_a_model_is_told_to_answer_what_the_person_said(server):
    thread = await server.begin(rounds=1, play="aff")
    await thread.at_rest()
    await server.run("speak", text="Cars are loud.")
    await until(lambda: server.model.requests)
    assert "begin with what the other side has just said" in server.model.requests[0].prompt


async def test_chat_knows_the_commands_and_in_a_thread_its_context_and_ballot(server):
    thread = await server.hold(context="The bridge closes in May.")
    answer = await server.run("chat", message="Why that result?", thread=thread.id)
    prompt, verdict = server.model.requests[-1].prompt, (await thread.stored()).verdict
    assert "The bridge closes in May." in prompt and "/hearhear export" in prompt
    assert "Deciding clashes" in prompt and verdict.ballots[0].clashes[0].issue in prompt
    assert "Why that result?" in answer.text
