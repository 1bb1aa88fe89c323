"""Chat mode: talking with the assistant or a persona, and reading that back."""

from typing import Annotated

from fastapi import APIRouter, Query

from hearhear.adapters.web.bodies import ChatMessage, Storable
from hearhear.adapters.web.context import IdempotencyKey, MemberId, RequestContext, invocation
from hearhear.adapters.web.views import Prose, View
from hearhear.bot.commands.conversation import ASSISTANT
from hearhear.bot.platform.scope import WEB, Place

router = APIRouter(prefix="/api/v1/chat", tags=["taking part"])

_MOST_TURNS, _MOST_CONVERSATIONS = 100_000, 100


class ChatReply(Prose):
    name: str
    avatar: str
    debate_id: str | None = None
    """The debate that it knew, if any."""


class Turn(Prose):
    """Its `text` and `html` are the reply, which `name` gave."""

    message: str
    name: str
    avatar: str


class Turns(View):
    turns: list[Turn]


class Conversation(View):
    id: str
    first_message: str


class Conversations(View):
    conversations: list[Conversation]


@router.post("")
async def chat(
    context: RequestContext, body: ChatMessage, idempotency_key: IdempotencyKey = None
) -> ChatReply:
    """Talk with the assistant, or with a persona."""
    by = invocation(body.member, body.name, thread=body.conversation)
    reply = await context.run_once(
        idempotency_key, "chat", by, message=body.message, persona=body.persona, id=body.debate
    )
    avatar = (reply.persona or ASSISTANT).avatar
    return ChatReply.of(
        reply.text, name=reply.data["persona"], avatar=avatar, debate_id=reply.data["debate_id"]
    )


@router.get("")
async def get_chat(
    context: RequestContext,
    conversation: Annotated[Storable, Query(max_length=200)] = "",
    member: MemberId = "web",
) -> Turns:
    """A conversation, oldest first. With none named, what the member said outside any."""
    exchanges = await context.bot.store.chats.latest(
        Place(WEB, conversation), _MOST_TURNS, None if conversation else member
    )
    avatars = {each.name: each.avatar for each in context.bot.catalog.personas().values()}
    return Turns(
        turns=[
            Turn.of(
                each.reply,
                message=each.message,
                name=each.persona,
                avatar=avatars.get(each.persona, ASSISTANT.avatar),
            )
            for each in exchanges
        ]
    )


@router.get("/conversations")
async def list_conversations(context: RequestContext, member: MemberId = "web") -> Conversations:
    """Those in which the member has written, newest first."""
    found = await context.bot.store.chats.threads(WEB, member, _MOST_CONVERSATIONS)
    return Conversations(
        conversations=[Conversation(id=id, first_message=text) for id, text in found.items()]
    )
