"""Files that people bring. A request's body is the file itself."""

import re
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import Field

from hearhear.adapters.web.bodies import Body, Storable
from hearhear.adapters.web.context import IdempotencyKey, RequestContext, invocation
from hearhear.adapters.web.guard import UPLOADS
from hearhear.adapters.web.views import DebateView, View, debate_view
from hearhear.bot.platform.scope import WEB
from hearhear.engine.errors import InputError
from hearhear.engine.state.options import Name, Topic
from hearhear.i18n import _, pgettext
from hearhear.render.markdown import one_line
from hearhear.transcripts import SidesUnclear, Transcript, plan_judging
from hearhear.transcripts.child_process import read_in_child
from hearhear.transcripts.documents import read_document
from hearhear.transcripts.files import CAPS, parse_transcripts

router = APIRouter(prefix=UPLOADS, tags=["files"])

FileName = Annotated[Storable, Query(max_length=300, description="What an error calls the file.")]
_MOST_DEBATES = 10
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_TAKES_A_FILE = {"requestBody": {"required": True, "content": _FILE}}


class Judging(Body):
    name: Name = "The file"
    """What an error calls the file."""
    topic: Topic | None = None
    format: Name = "standard"
    """The format by whose ballot it is judged."""
    pro: str = Field("", max_length=2000)
    """The speakers for the topic, with commas between, where the file does not say."""
    con: str = Field("", max_length=2000)
    member: Name = "web"


class Judged(View):
    debates: list[DebateView]


class Document(View):
    text: str


@router.post("/read", openapi_extra=_TAKES_A_FILE)
async def read_file(request: Request, name: FileName = "The file") -> Document:
    """The text of a document, to send as a debate's `context`. Nothing is stored."""
    return Document(text=await read_document(name, await request.body()))


@router.post("/judge", status_code=202, openapi_extra=_TAKES_A_FILE)
async def judge_file(
    context: RequestContext,
    request: Request,
    asked: Annotated[Judging, Query()],
    idempotency_key: IdempotencyKey = None,
) -> Judged:
    """Have the judge rule on each debate in a transcript. It answers before the ballots are in."""
    data = await request.body()
    judge = partial(_judge, context, asked, data)
    return await context.repeats.once(idempotency_key, (asked.model_dump_json(), data), judge)


async def _judge(context: RequestContext, asked: Judging, data: bytes) -> Judged:
    bot, transcripts = context.bot, await _transcripts(asked, data)
    if len(transcripts) > _MOST_DEBATES:
        raise InputError(
            _(
                "{name} holds {debates} debates, and one request may have {most} judged. "
                "Split it, or use `hearhear judge` in a terminal.",
                name=asked.name,
                debates=len(transcripts),
                most=_MOST_DEBATES,
            ),
            "file",
        )
    caller = bot.services.caller(WEB)
    # All are planned first, so that a fault in the last is found before the first is paid for.
    planned = [
        await plan_judging(each, bot.catalog, caller, format=asked.format) for each in transcripts
    ]
    adopted = [await bot.adopt(invocation(asked.member), plan, log) for plan, log in planned]
    return Judged(debates=[debate_view(debate) for debate in adopted])


async def _transcripts(asked: Judging, data: bytes) -> list[Transcript]:
    sides = {"pro": [asked.pro], "con": [asked.con]}
    parse = partial(parse_transcripts, asked.name, data, topic=asked.topic, **sides)
    try:
        return await read_in_child(asked.name, parse, CAPS)
    except SidesUnclear as unclear:
        raise InputError(
            _(
                "{name} does not say who took which side. Name the speakers for Pro and for "
                "Con, from: {speakers}.",
                name=asked.name,
                speakers=one_line(", ".join(unclear.speakers), 300),
            ),
            "pro",
        ) from None
    except InputError as error:
        without_flags = re.sub(
            r"--(pro|con)( NAME)?",
            lambda flag: pgettext("side", flag[1].title()),
            error.translated(),
        )
        raise InputError(without_flags, error.field) from None
