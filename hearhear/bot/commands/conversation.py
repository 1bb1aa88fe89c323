"""Chat mode: one reply, from as much of the conversation as the model has room for."""

from collections.abc import Sequence
from dataclasses import dataclass

from hearhear.bot.store.chats import Exchange
from hearhear.engine.debate import DebateState
from hearhear.engine.errors import TooLong
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.ports import Caller, ModelInfo, Request, Turn
from hearhear.engine.text.templates import fill
from hearhear.engine.text.untrusted import beginning, inline, quoted
from hearhear.engine.values import Persona, estimate_tokens
from hearhear.i18n import ENGLISH, in_language
from hearhear.render import ballot_text

ASSISTANT = Persona(name="hearhear", avatar="💬", voice="Plain, friendly and even-handed.")
# A long memory is paid for again with every message.
_MOST_PROMPT_TOKENS = 12_000
_REPLY_TOKENS, _SMALL_REPLY_TOKENS = 900, 200


@dataclass(frozen=True)
class Speaker:
    persona: Persona = ASSISTANT
    debate: DebateState | None = None
    seat: str | None = None
    commands: str = ""
    """What the bot can do."""


async def converse(
    caller: Caller,
    model: str | None,
    catalog: Catalog,
    speaker: Speaker,
    earlier: Sequence[Exchange],
    asked: Exchange,
    material: str = "",
) -> str:
    async def attempt() -> str:
        info = await caller.prepare(model)
        request = _request(info, catalog, speaker, earlier, asked, material)
        reply = await caller.write(info.spec, request)
        return f"{reply.text.rstrip()}…" if reply.cut else reply.text

    try:
        return await attempt()
    except TooLong:
        return await attempt()  # The refusal has taught `prepare` the model's real size.


def _request(
    info: ModelInfo,
    catalog: Catalog,
    speaker: Speaker,
    earlier: Sequence[Exchange],
    asked: Exchange,
    material: str,
) -> Request:
    reply_tokens = min(
        _SMALL_REPLY_TOKENS if info.demonstration else _REPLY_TOKENS, info.context_tokens // 4
    )
    room = min(info.context_tokens - reply_tokens, _MOST_PROMPT_TOKENS)
    persona = speaker.persona
    system = fill(catalog.role("chat"), name=inline(persona.name), voice=persona.voice)
    if speaker.commands and not info.demonstration:
        system += "\n\n" + quoted("commands", speaker.commands)
    if speaker.debate:
        system += "\n\n" + _debate(speaker.debate, speaker.seat, room // 2)
    if material:
        system += "\n\n" + quoted("context", beginning(material, room // 3))
    turns = [_said(asked)]
    room -= estimate_tokens(system + turns[0].text)
    for exchange in reversed(earlier):
        reply = exchange.reply
        if exchange.persona != persona.name:
            reply = quoted("speech", reply, by=exchange.persona)
        pair = [_said(exchange), Turn("assistant", reply)]
        room -= sum(estimate_tokens(turn.text) + 8 for turn in pair)
        if room < 0:
            break
        turns[:0] = pair
    return Request(system, tuple(turns), reply_tokens)


def _said(exchange: Exchange) -> Turn:
    return Turn("user", f"{inline(exchange.name)}: {exchange.message}")


def _debate(debate: DebateState, seat: str | None, room: int) -> str:
    plan, verdict = debate.plan, debate.verdict
    before = [quoted("side", side.claim, name=side.label) for side in plan.sides]
    if plan.options.context:
        before.append(quoted("context", beginning(plan.options.context, room // 4)))
    after = [quoted("note", entry.text) for entry in debate.log if entry.kind == "note"][-3:]
    if verdict:
        with in_language(ENGLISH):  # It is part of a prompt.
            ballot = ballot_text.full(debate, lambda number: None, workings=False)
        after.append(quoted("ballot", beginning(ballot, room // 3)))
    room -= estimate_tokens("".join([*before, *after]))
    speeches: list[str] = []
    for speech in reversed(debate.speeches):
        text = quoted("speech", speech.text, by=speech.speaker, stage=speech.stage)
        room -= estimate_tokens(text)
        if room < 0:
            speeches.insert(0, "(Earlier speeches are left out for room.)")
            break
        speeches.insert(0, text)
    parts = ["This is the debate at hand.", quoted("topic", debate.topic)]
    parts += [*before, *speeches, *after]
    if side := debate.plan.seat(seat).side if seat else None:
        parts += [
            "In it you argued this, and you still do:",
            quoted("claim", debate.plan.side(side).claim),
        ]
    return "\n".join(parts)
