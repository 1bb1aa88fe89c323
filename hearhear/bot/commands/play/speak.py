"""Give your speech, in a debate where you have a seat."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Annotated

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, FormContents, Reply, command
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import Id, points_at_material
from hearhear.bot.commands.parameters import Trait
from hearhear.bot.debates.debate_log import Snapshot
from hearhear.bot.errors import Conflict
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.errors import HearhearError, InputError
from hearhear.engine.state.human_turns import SpeechTooLong, human_speech, require_within_limit
from hearhear.engine.state.log import Speech
from hearhear.engine.state.options import MAX_SPEECH
from hearhear.i18n import _, sentences

_PREFER = ("waiting", "running")
_TWICE = timedelta(seconds=20)
"""The same words within this time were sent twice, and must not become the next speech too."""


class SpeakArguments(Arguments):
    text: Annotated[str, Trait.LONG] = Field(max_length=MAX_SPEECH, description="Your speech.")
    id: Id = None


async def _handed_back(context: CommandContext, given: Mapping[str, str]) -> FormContents:
    """The form opens with the speech that was too long, if there was one in this turn."""
    member = context.invocation.member
    with suppress(HearhearError):
        record = await context.locate(given.get("id"), prefer=_PREFER, member=member.id)
        turn = human_speech(record.plan, record.log, member.id, member.name, "?")
        if draft := await context.services.store.drafts.get(record.scope, _draft_id(record, turn)):
            return FormContents({"text": draft[1]})
    return FormContents()


@command(
    "Give your speech when the floor is yours.",
    runs_debate=True,
    reads_material=True,
    prefill=_handed_back,
)
async def speak(context: CommandContext, arguments: SpeakArguments) -> Reply:
    member = context.invocation.member
    record = await context.locate(arguments.id, prefer=_PREFER, member=member.id)
    log = await context.services.open_debates.require(record.id)
    text = arguments.text
    if context.invocation.material:
        human_speech(record.plan, log.entries, member.id, member.name, text)  # Is it their turn?
        typed = [] if points_at_material(text) else [text]
        text = "\n\n".join([*typed, *(await context.material()).files])
    (await context.channel()).require_allowed(text, "speech")

    def write(now: Snapshot) -> Speech:
        own = [each for each in now.record.debate().speeches if each.member == member.id]
        same = own and own[-1].text == text.strip()
        if same and context.invocation.scope.is_chat and datetime.now(UTC) - own[-1].at < _TWICE:
            raise Conflict(_("I have that speech already. To give it again, wait a moment."))
        speech = human_speech(now.record.plan, now.record.log, member.id, member.name, text)
        require_within_limit(now.record.plan, speech)
        return speech

    try:
        await log.add(write)
    except SpeechTooLong as error:
        if not record.scope.is_chat:
            raise
        draft = _draft_id(record, error.speech)
        await context.services.store.drafts.add(record.scope, member.id, error.speech.text, draft)
        raise InputError(
            sentences(error.args[0], _("I have kept it: press Speak to edit it.")), "text"
        ) from None
    data = log.now.record.debate().to_json()
    await context.dispatcher.wake(log)
    text = _("Your speech is in {topic}.", topic=title(context.services, record))
    return Reply(text, data=data, debate=record.id)


def _draft_id(record: StoredDebate, speech: Speech) -> str:
    return f"{record.id}/{speech.step}/{speech.member}"
