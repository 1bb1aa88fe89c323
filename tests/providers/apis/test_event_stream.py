import asyncio
import json
import ssl
from itertools import pairwise

import anyio
import httpx2
import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from hearhear.engine.errors import OutOfCredit
from hearhear.providers.apis.event_stream import json_events
from tests.providers.samples import REQUEST, serving

SPEC = "openai:standin"
WHOLE = (
    'data: {"choices": [{"delta": {"content": "Hi."}, "finish_reason": "stop"}]}\n\n'
    "data: [DONE]\n\n"
)


async def read(*reads):
    async def arriving():
        for each in reads:
            if isinstance(each, Exception):
                raise each
            yield each

    return [event async for event in json_events(arriving())]


def sending(events, then=None):
    """A server that answers each call with `events`, and awaits `then(request)` before it ends."""

    async def handler(request):
        if request.method == "GET":
            return web.json_response(None)
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(request)
        await response.write(events.encode())
        if then:
            await then(request)
        return response

    return serving(handler)


@given(
    texts=st.lists(st.text(st.sampled_from("a é語🙂\n\r\u2028\x85:")), max_size=4),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    field=st.sampled_from(["data: ", "data:"]),
    indent=st.sampled_from([None, 1]),
    cuts=st.sets(st.integers(1, 300)),
)
def test_events_are_the_same_however_they_are_laid_out_and_cut(texts, ending, field, indent, cuts):
    events = [{"text": text} for text in texts]
    lines = []
    for event in events:
        written = json.dumps(event, ensure_ascii=False, indent=indent).split("\n")
        lines += [": ping", "", "event: message", *(field + line for line in written), "id: 1", ""]
    stream = "".join(line + ending for line in lines).encode()
    edges = [0, *sorted(cut for cut in cuts if cut < len(stream)), len(stream)]
    by_cuts = [stream[start:end] for start, end in pairwise(edges)]
    by_bytes = [bytes([byte]) for byte in stream]
    assert asyncio.run(read(*by_cuts)) == asyncio.run(read(*by_bytes)) == events


async def test_an_event_without_data_is_passed_over():
    assert await read(b"id: 1\n\ndata:\n\nevent: ping\n\ndata: 1\n\n") == [1]


async def test_an_event_that_was_cut_short_is_dropped():
    assert await read(b'data: 1\n\ndata: {"choi') == [1]


@pytest.mark.parametrize(
    "after", [b"data: 2\n\n", httpx2.ReadError(""), ssl.SSLError(), anyio.EndOfStream()]
)
async def test_nothing_after_done_counts(after):
    assert await read(b"data: 1\n\ndata: [DONE]\n\n", after) == [1]


@pytest.mark.parametrize(
    "event",
    [
        'data: {"error": {"message": "insufficient_quota"}}',
        'data: {"error": {"error": {"message": "insufficient_quota"}}}',
        'data: {"error": [{"message": "insufficient_quota"}]}',
        'event: error\ndata: {"error": {"message": "insufficient_quota"}}',
        'event: error\ndata: {"message": "insufficient_quota"}',
        "event: error\ndata: insufficient_quota",
        'error: {"message": "insufficient_quota"}',
    ],
)
async def test_a_failure_within_the_stream_is_understood_in_any_form(open_pool, event):
    async with sending(f"{event}\n\n") as url:
        with pytest.raises(OutOfCredit):
            await open_pool(openai_base_url=url).caller().write(SPEC, REQUEST)


async def test_a_reply_that_is_held_open_after_done_still_ends(open_pool):
    async with sending(WHOLE, then=lambda _: asyncio.Event().wait()) as url, asyncio.timeout(30):
        assert (await open_pool(openai_base_url=url).caller().write(SPEC, REQUEST)).text == "Hi."


async def test_replies_one_after_another_share_one_connection(open_pool, monkeypatch):
    monkeypatch.setattr("hearhear.providers.apis.event_stream._SECONDS_TO_END", 30)
    peers = set()

    async def end_a_little_later(request):
        peers.add(request.transport.get_extra_info("peername"))
        await asyncio.sleep(0.01)

    async with sending(WHOLE, then=end_a_little_later) as url:
        caller = open_pool(openai_base_url=url).caller()
        for _ in range(3):
            await caller.write(SPEC, REQUEST)
    assert len(peers) == 1
