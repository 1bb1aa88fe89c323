import asyncio
import json

import pytest

from hearhear.adapters.web.bodies import NewDebate
from hearhear.adapters.web.context import invocation
from hearhear.bot.platform.scope import TERMINAL, Invocation, Member, Place, Scope
from hearhear.engine.state.options import Options
from testkit.standins.models import Fault
from tests.adapters.web.site import DEBATES, TOPIC, Gate, open_site

CONFIG = {
    "max_fact_check_retries": 3,
    "max_argument_words": 120,
    "language": "English",
    "include_fact_checks": False,
    "judge_enabled": True,
}


def path_of(debate):
    return f"{DEBATES}/{debate['debate_id']}"


async def test_a_debatecore_client_gets_what_it_expects_also_after_a_restart(model):
    async with open_site(model.settings()) as site:
        health = await site.get("/health")
        debate = await site.debate(context="A town of 9,000.", config=CONFIG)
    assert health == {"status": "healthy", "service": "hearhear", "model_configured": True}
    assert (debate["topic"], debate["context"]) == (TOPIC, "A town of 9,000.")
    assert (debate["config"], debate["status"]) == (CONFIG, "completed")
    assert [message["speaker"] for message in debate["messages"]] == ["pro", "con", "pro", "con"]
    assert set(debate["messages"][0]) == {"speaker", "content", "validated", "stage"}
    assert set(debate["judge_verdict"]) == {"winner", "justification"}
    assert "120" in model.requests[0].prompt and "A town of 9,000." in model.requests[0].prompt

    async with open_site(model.settings()) as site:
        path = path_of(debate)
        assert await site.get(path) == debate
        assert (await site.get(f"{path}/messages"))["messages"] == debate["messages"]
        assert (await site.get(f"{path}/fact-checks"))["fact_checks"] == []
        kinds = [entry["kind"] for entry in (await site.get(f"{path}/logs"))["logs"]]
    assert kinds == ["announcement", *["speech"] * 4, "ballot"]


async def test_a_null_is_the_default_and_a_field_of_another_servers_is_ignored(site):
    plain = await site.debate()
    nulls = dict.fromkeys(NewDebate.model_fields.keys() - {"topic"})
    config = dict.fromkeys(CONFIG) | {"language": "", "verbose": True}
    debate = await site.debate(**nulls | {"config": config, "user_id": 7, "metadata": {"a": 1}})
    assert (debate["config"], debate["format"]) == (plain["config"], "quick")


async def test_an_option_may_stand_in_config_or_beside_it(site):
    options = {"format": "standard", "rounds": 1, "words": 60, "language": "fr", "judge": False}
    for debate in (await site.debate(**options), await site.debate(config=options)):
        config = debate["config"]
        assert (len(debate["messages"]), debate["judge_verdict"]) == (4, None)
        assert (debate["format"], config["max_argument_words"]) == ("standard", 60)
        assert config["language"] == "fr"


async def test_a_language_code_is_echoed_as_it_came_and_spelt_out_for_every_model(site, model):
    debate = await site.debate(config={"language": "it"})
    assert debate["config"]["language"] == "it"
    assert ["Italian" in seen.prompt for seen in model.requests] == [True] * 6


async def test_a_monitor_may_ask_with_head(site):
    for path in ("/health", "/"):
        assert (await site.http.head(path)).status_code == 200


async def test_winner_is_a_sides_id_in_the_list_as_everywhere_else(site):
    debate = await site.debate(format="summit", seats=["France", "India"], rounds=1)
    [listed] = (await site.get(DEBATES))["debates"]
    assert listed["winner"] == debate["verdict"]["winner"]
    assert listed["winner_label"] in ("France", "India")


async def test_fact_checks_are_listed_and_their_drafts_are_not(site, model):
    model.script = lambda seen: None if seen.schema else f"In 2019, {model.calls}% of it was so."
    config = {"include_fact_checks": True, "judge_enabled": False}
    debate = await site.debate(format="simple", rounds=1, config=config)
    assert [message["validated"] for message in debate["messages"]] == [True, True]
    assert debate["judge_verdict"] is None
    checks = (await site.get(f"{path_of(debate)}/fact-checks"))["fact_checks"]
    assert [check["seat"] for check in checks] == ["pro", "con"]
    assert "draft" not in {
        each["kind"] for each in (await site.get(f"{path_of(debate)}/logs"))["logs"]
    }
    await site.get(f"{path_of(debate)}/ballot", 404)


async def test_our_own_options_reach_the_debate(site, model):
    debate = await site.debate(
        format="standard",
        rounds=1,
        temperature=0.3,
        names={"pro": "Noor"},
        judge_models=["openai:j"],
    )
    assert [each["speaker"] for each in debate["speeches"]][::2] == ["Noor", "Noor"]
    assert (model.requests[0].temperature, model.requests[-1].model) == (0.3, "j")


async def test_wrong_input_is_a_422_that_names_the_field_and_makes_no_debate(site, model):
    for field, body in [
        ("topic", {"topic": "  "}),
        ("topic", {"topic": "x" * 1001}),
        ("topic", {"topic": "a\0b"}),
        ("context", {"context": "\ud800"}),
        ("context", {"context": "x" * 200_001}),
        ("rounds", {"rounds": "three"}),
        ("rounds", {"rounds": 0}),
        ("temperature", {"temperature": float("nan")}),
        ("format", {"format": "../../own.toml"}),
        ("model", {"model": "nobody:x"}),
        ("model", {"model": "ollama:a b"}),
        ("seats", {"format": "summit"}),
        ("play", {"play": "neither"}),
        ("names", {"names": {"nobody": "N"}}),
        ("rouns", {"rouns": 1}),
        ("judge_enable", {"config": {"judge_enable": False}}),
        ("config", {"config": "short"}),
        ("max_argument_words", {"words": 10}),
        ("max_fact_check_retries", {"config": {"max_fact_check_retries": 6}}),
    ]:
        content, headers = json.dumps({"topic": TOPIC} | body), {"Content-Type": "application/json"}
        answer = await site.http.post(DEBATES, content=content, headers=headers)
        assert (answer.status_code, answer.json()["detail"][0]["loc"][-1]) == (422, field)
    assert (model.calls, (await site.get(DEBATES))["debates"]) == (0, [])


async def test_a_body_is_read_however_it_was_saved_or_the_cause_is_named(site):
    body = '{"topic": "Café?",\r\n "format": "simple", "rounds": 1, "context": null}'
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):  # And with no Content-Type.
        answer = await site.http.post(DEBATES, content=body.encode(encoding))
        assert answer.json()["topic"] == "Café?"
    answer = await site.http.post(DEBATES, content=body.encode("cp1252"))
    assert (answer.status_code, "UTF-8" in answer.text) == (422, True)
    answer = await site.http.post(DEBATES, content=body.replace("null", "None"))
    assert (answer.status_code, "line 2 column" in answer.text) == (422, True)


async def test_a_client_that_hangs_up_loses_nothing(site, model):
    model.script = gate = Gate(free=1)
    key = {"Idempotency-Key": "first"}
    waiting = asyncio.create_task(site.debate(headers=key))
    await gate.reached.wait()
    waiting.cancel()
    [listed] = (await site.get(DEBATES))["debates"]
    gate.opened.set()
    again = await site.debate(headers=key)
    assert (again["debate_id"], again["status"], model.calls) == (listed["id"], "completed", 7)


async def test_one_idempotency_key_makes_one_debate_even_at_the_same_moment(site, model):
    key = {"Idempotency-Key": "same"}
    debates = await asyncio.gather(*(site.debate(headers=key) for _ in range(4)))
    assert (len({debate["debate_id"] for debate in debates}), model.calls) == (1, 7)
    await site.post(DEBATES, 409, key, topic="Another topic altogether")


async def test_the_stream_resumes_from_the_last_event_with_none_lost_or_repeated(site, model):
    model.script = Gate(free=2)
    path = await site.start()
    first = await site.events(path, until=lambda event: event.get("id") == "3")
    model.script.opened.set()
    rest = await site.events(path, headers={"Last-Event-ID": "3"})
    stored = [event for event in first + rest if "id" in event]
    assert [event["id"] for event in stored] == list("123456")
    assert [event["event"] for event in stored] == ["announcement", *["speech"] * 4, "ballot"]
    ended = {"status": "completed", "reason": None, "position": 6}
    assert rest[-1] == {"event": "end", "data": ended}
    assert await site.events(path, headers={"Last-Event-ID": "9" * 30}) == [rest[-1]]


async def test_text_is_streamed_with_no_id_before_the_speech_is_whole(site, model):
    model.queue(Fault("stall", text="Most drills sit idle, and "))
    *_, partial = await site.events(await site.start(), lambda event: event["event"] == "partial")
    assert (partial["data"]["speaker"], partial["data"]["text"][:4]) == ("Ada", "Most")
    assert "id" not in partial


async def test_closing_the_server_frees_its_clients_and_the_debate_goes_on_after_it(model):
    model.script = gate = Gate(free=1)
    async with open_site(model.settings()) as site:
        host, port = site.url.removeprefix("http://").split(":")
        path = await site.start()
        reader, writer = await asyncio.open_connection(host, port)
        writer.write(f"GET {path}/events HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        await reader.readuntil(b"event: speech")
    rest = await reader.read()
    writer.close()
    assert rest.endswith(b"0\r\n\r\n") and b"event: end" not in rest
    gate.opened.set()
    async with open_site(model.settings()) as site:
        assert (await site.events(path))[-1]["data"]["status"] == "completed"


async def test_the_list_is_paged_newest_first_and_searched(site):
    short = {"format": "simple", "rounds": 1}
    topics = [f"Motion {number}" for number in range(4)] + ["Are lighthouses needed?"]
    for topic in topics:
        await site.debate(topic=topic, **short)
    listed, page = [], 1
    while page:
        found = await site.get(DEBATES, params={"page": page, "limit": 2})
        listed, page = [*listed, [each["topic"] for each in found["debates"]]], found["next_page"]
    assert listed == [topics[:2:-1], topics[2:0:-1], topics[:1]]
    found = await site.get(DEBATES, params={"search": 'lighthouses "'})
    assert [each["topic"] for each in found["debates"]] == topics[-1:]


async def test_each_member_has_one_vote_which_they_can_change_or_take_back(site):
    vote = f"{path_of(await site.debate())}/vote"
    for member, side in (("a", "pro"), ("b", "pro"), ("a", "con"), ("c", "con"), ("c", None)):
        votes = await site.post(vote, member=member, side=side)
    assert votes == {"before": {}, "after": {"pro": 1, "con": 1}}
    assert (await site.post(vote, 422, side="maybe"))["detail"][0]["loc"] == ["body", "side"]


async def test_the_judge_answers_and_rules_again_after_a_note(site, model):
    path = path_of(await site.debate())
    answer = await site.post(f"{path}/ask", question="Who spoke of cost?", member="maya")
    assert "Who spoke of cost?" in model.requests[-1].prompt
    assert answer["text"] and answer["html"].startswith("<p>")
    await site.post(f"{path}/note", text="The budget was cut.", name="Noor")
    await site.events(path)
    assert "The budget was cut." in model.requests[-1].prompt
    assert len((await site.get(path))["verdict"]["earlier"]) == 1


async def test_an_answer_says_how_many_quotations_were_dropped(site, model):
    path = path_of(await site.debate())
    made_up = 'Ada said "the moon is wholly made of green cheese". She was not answered.'
    model.script = lambda seen: json.dumps({"covered": True, "speeches": [1], "answer": made_up})
    assert "not found: 1" in (await site.post(f"{path}/ask", question="Why?"))["text"]


async def test_the_page_and_the_command_agree_on_the_vote_that_is_open(site, model):
    model.script = Gate(free=1)
    path = await site.start()
    phase = (await site.post(f"{path}/stop"))["voting"]
    reply = await site.bot.run("vote", invocation(), {"side": "pro"})
    assert reply.data[phase] == {"pro": 1}


async def test_a_conversation_is_remembered_apart_from_others(site, model):
    for conversation, message in (("a", "My cat is Miso."), ("b", "Hello."), ("a", "Her name?")):
        reply = await site.post("/api/v1/chat", message=message, conversation=conversation)
    assert ["Miso" in seen.prompt for seen in model.requests] == [True, False, True]
    assert reply["text"] == model.requests[-1].reply


async def test_a_person_takes_a_side_and_is_not_kept_waiting_on_themselves(site):
    debate = await site.post(DEBATES, 202, topic=TOPIC, format="simple", rounds=1, play="con")
    path = path_of(debate)
    await site.events(path, until=lambda event: event["event"] == "summons")
    assert (await site.get(path))["awaiting"]["seat"] == "con"
    await site.post(f"{path}/speak", text="<b>No</b>, they should *not*.")
    *_, speech, _ = await site.events(path)
    assert speech["data"]["html"] == "<p>&lt;b&gt;No&lt;/b&gt;, they should *not*.</p>\n"


async def test_a_debate_can_be_stopped_exported_and_deleted(site, model):
    model.script = gate = Gate(free=1)
    path = await site.start()
    await gate.reached.wait()
    assert (await site.post(f"{path}/stop"))["status"] == "stopped"
    await site.post(f"{path}/stop", 409)
    file = await site.http.get(f"{path}/export?as=txt")
    assert file.text.startswith(f"Topic: {TOPIC}")
    assert file.headers["content-disposition"].startswith('attachment; filename="should-')
    assert (await site.http.delete(path)).status_code == 204
    await site.get(path, 404)


@pytest.mark.parametrize("shown", [False, True])
async def test_a_channels_debate_can_be_read_only_if_the_operator_says_so(model, shown):
    async with open_site(model.settings(hearhear_api_shows_chat=shown)) as site:
        paths = []
        for scope in (Scope("discord", "1", "2"), TERMINAL):
            by = Invocation(Place(scope), Member("7", "Noor"))
            debate = await site.bot.start_debate(by, Options(topic=TOPIC, format="quick"))
            paths.append(f"{DEBATES}/{debate.id}")
            async for _ in site.bot.follow(debate.id):
                pass
        chat, terminal = paths
        for part in ("", "/messages", "/logs", "/fact-checks", "/events", "/export", "/ballot"):
            assert (await site.http.get(chat + part)).status_code == (200 if shown else 404)
            assert (await site.http.get(terminal + part)).status_code == 404
        assert len((await site.get(DEBATES))["debates"]) == shown
        assert not shown or (await site.get(chat))["read_only"]
        await site.post(f"{chat}/vote", 404, side="pro")
        await site.post(f"{chat}/note", 404, text="Hello")
        await site.post(f"{chat}/ask", 404, question="Why?")
        assert (await site.http.delete(chat)).status_code == 404
