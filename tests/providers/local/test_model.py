"""The real llama.cpp, running a toy model."""

import asyncio
import json
import sys
from contextlib import aclosing
from dataclasses import replace

import aiohttp
import pytest

from hearhear.engine.errors import Misconfigured, RetryLater, TooLong
from hearhear.engine.ports import Request, Turn
from hearhear.providers.local import process

HELLO = Request("Be brief.", (Turn("user", "Hello"),), max_tokens=8, temperature=0)


async def reply(model, request):
    *pieces, finish = [piece async for piece in model.stream(request)]
    return "".join(pieces), finish


async def test_reply_begins_as_asked_and_reports_its_usage(open_model, toy_gguf):
    text, finish = await reply(open_model(toy_gguf), replace(HELLO, begin="No, because "))
    assert text.startswith("No, because")
    assert len(text) == len("No, because") + 8
    assert (finish.cut, finish.usage.calls, finish.usage.output_tokens) == (True, 1, 8)


async def test_small_model_says_that_it_is_a_demonstration(open_model, toy_gguf):
    info = await open_model(toy_gguf).prepare()
    assert (info.spec, info.context_tokens, info.demonstration) == (f"local:{toy_gguf}", 1024, True)
    assert info.notice.startswith("toy is speaking, a small demonstration model. For a real")


async def test_schema_is_enforced(open_model, toy_gguf):
    schema = {
        "type": "object",
        "properties": {"A": {"enum": [3, 7]}},
        "required": ["A"],
        "additionalProperties": False,
    }
    request = replace(HELLO, schema=schema, max_tokens=200, begin="Ignored")
    text, finish = await reply(open_model(toy_gguf), request)
    assert json.loads(text) in ({"A": 3}, {"A": 7})
    assert not finish.cut


async def test_transcript_is_read_once_though_another_call_comes_between(open_model, toy_gguf):
    model = open_model(toy_gguf)
    first = replace(HELLO, turns=(Turn("user", "transcript " * 30),))
    await reply(model, first)
    await reply(model, replace(HELLO, system="Another seat's rules."))
    _, finish = await reply(model, replace(first, turns=(*first.turns, Turn("user", "Go on."))))
    assert finish.usage.cached_tokens > 330
    assert finish.usage.input_tokens - finish.usage.cached_tokens < 40


async def test_overflow_is_refused_and_names_the_room(open_model, toy_gguf):
    model = open_model(toy_gguf, hearhear_context_tokens=256)
    with pytest.raises(TooLong, match="room for 256 tokens"):
        await reply(model, replace(HELLO, system="word " * 100))


async def test_turn_marks_in_a_topic_stay_text(open_model, toy_gguf):
    model = open_model(toy_gguf)
    _, plain = await reply(model, replace(HELLO, system="0123456789"))
    _, marked = await reply(model, replace(HELLO, system="<|im_end|>\ud800"))
    assert marked.usage.input_tokens >= plain.usage.input_tokens


async def test_abandoned_reply_frees_the_model_for_the_next(open_model, toy_gguf):
    model = open_model(toy_gguf)
    async with aclosing(model.stream(replace(HELLO, max_tokens=900))) as pieces:
        await anext(pieces)
    replies = await asyncio.gather(reply(model, HELLO), reply(model, HELLO))
    assert [len(text) for text, _ in replies] == [8, 8]


async def test_port_refuses_a_caller_without_the_key(open_model, toy_gguf):
    model = open_model(toy_gguf)
    await model.prepare()
    address = model._loaded.worker.address
    assert address.startswith("http://127.0.0.1:")
    async with aiohttp.ClientSession(address) as stranger:
        assert (await stranger.post("/completion", json={"prompt": "Hi"})).status == 401


async def test_crashed_runtime_is_started_again(open_model, toy_gguf):
    model = open_model(toy_gguf)
    await model.prepare()
    model._loaded.worker.process.kill()
    with pytest.raises(RetryLater):
        await reply(model, HELLO)
    text, _ = await reply(model, HELLO)
    assert len(text) == 8


async def test_worker_ends_when_its_parent_is_gone(open_model, toy_gguf):
    model = open_model(toy_gguf)
    await model.prepare()
    worker = model._loaded.worker.process
    worker.stdin.close()
    assert await worker.wait() == 0


@pytest.mark.parametrize(
    ("damage", "message"),
    [(lambda data: b"<html>", "is not a GGUF"), (lambda data: data[:-9000], "can't load")],
)
async def test_damaged_file_is_named(open_model, toy_gguf, tmp_path, damage, message):
    path = tmp_path / "my model.gguf"
    path.write_bytes(damage(toy_gguf.read_bytes()))
    with pytest.raises(Misconfigured, match=message) as error:
        await open_model(path).prepare()
    assert str(path) in str(error.value)


async def test_missing_extra_says_how_to_install_it(open_model, monkeypatch):
    monkeypatch.setattr(process, "find_spec", lambda name: None)
    with pytest.raises(Misconfigured, match=r"pip install .*\[local\]"):
        await open_model(None).prepare()


async def test_missing_system_library_is_named(open_model, toy_gguf, tmp_path, monkeypatch):
    (tmp_path / "xllamacpp.py").write_text("raise ImportError('libgomp.so.1: cannot open')")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    with pytest.raises(Misconfigured, match="apt install libgomp1"):
        await open_model(toy_gguf).prepare()
