"""What the API stores and gives back."""

import asyncio

from testkit.standins.models import Fault
from tests.adapters.web.site import DEBATES, TOPIC, Gate

CHAT, FILES = "/api/v1/chat", "/api/v1/files"
TRANSCRIPT = b"Pro: Trams carry more.\nCon: Cars go anywhere."


async def exported(site, path, kind):
    return await site.http.get(f"{path}/export", params={"as": kind})


async def test_exports_hold_the_questions_scores_stops_and_failures(site, model):
    model.script = lambda seen: Fault("no_credit")
    failed = await site.post(DEBATES, 502, topic=TOPIC, format="judged", rounds=1)
    path = f"{DEBATES}/{failed['debate_id']}"
    model.script = gate = Gate()
    for action in ("retry", "stop", "retry"):
        await site.post(f"{path}/{action}")
    gate.opened.set()
    await site.events(path)
    model.queue({"covered": True, "speeches": [1], "answer": "It turned on upkeep."})
    await site.post(f"{path}/ask", question="What decided it?", name="Maya")

    debate = (await exported(site, path, "json")).json()
    assert [(each["question"], each["answer"]) for each in debate["questions"]] == [
        ("What decided it?", "It turned on upkeep.")
    ]
    assert [each["status"] for each in debate["halts"]] == ["failed", "stopped"]
    assert "credit" in debate["halts"][0]["reason"]
    marks = [mark for each in debate["scores"] for mark in each["scores"].values()]
    assert debate["running_score"]["series"]["for"][-1] == round(sum(marks) / len(marks), 1)
    for kind in ("md", "html", "txt"):
        text = (await exported(site, path, kind)).text
        assert text.index("Maya") < text.index("What decided it?") < text.index("on upkeep.")


async def test_a_repeated_request_is_paid_for_once_and_a_failed_one_is_tried_again(site, model):
    key = {"Idempotency-Key": "first"}
    model.queue(Fault("no_credit"))
    await site.post(CHAT, 502, key, message="Hello")
    one, two = await asyncio.gather(*(site.post(CHAT, 200, key, message="Hello") for _ in "12"))
    assert (one, model.calls) == (two, 2)
    await site.post(CHAT, 409, key, message="Goodbye")
    assert [each["message"] for each in (await site.get(CHAT))["turns"]] == ["Hello"]


async def test_members_who_name_no_conversation_are_kept_apart(site, model):
    for member, message in (("ann", "My cat is Miso."), ("bo", "Any cats?"), ("ann", "Her name?")):
        await site.post(CHAT, member=member, message=message)
    assert ["Miso" in seen.prompt for seen in model.requests] == [True, False, True]
    assert len((await site.get(CHAT, params={"member": "bo"}))["turns"]) == 1


async def test_a_persona_says_which_debate_it_knew(site):
    older, newer = [(await site.debate(format="simple", rounds=1))["id"] for _ in "12"]
    for named, known in ((None, newer), (older, older)):
        reply = await site.post(CHAT, message="Why?", persona="pro", debate=named)
        assert reply["debate_id"] == known


async def test_paging_keeps_its_place_when_debates_come_and_go(site):
    ids = [(await site.debate(format="simple", rounds=1))["id"] for _ in range(3)]
    first = await site.get(DEBATES, params={"limit": 1})
    await site.debate(format="simple", rounds=1)
    await site.http.delete(f"{DEBATES}/{ids[2]}")
    rest = await site.get(DEBATES, params={"before": first["next_before"], "search": "librar"})
    assert ([each["id"] for each in rest["debates"]], rest["next_before"]) == (ids[1::-1], None)


async def test_a_file_that_cannot_be_used_is_refused_with_the_cause(site, model):
    for path, content, status, cause in (
        ("read?name=empty.txt", b"", 422, "empty.txt"),
        ("read", b" " * 10_000_001, 413, "10 MB"),
        ("judge?pro=Cy", TRANSCRIPT, 422, 'Pro \\"Cy\\" is not one speaker'),
    ):
        answer = await site.http.post(f"{FILES}/{path}", content=content)
        assert (answer.status_code, cause in answer.text) == (status, True), answer.text
    assert model.calls == 0
