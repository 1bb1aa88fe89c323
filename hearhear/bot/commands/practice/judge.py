"""Rule on a round that people held, from its transcript."""

import re
from functools import partial
from typing import TYPE_CHECKING

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.fields import Listed, Suggested, items, points_at_material
from hearhear.bot.starting import rules
from hearhear.bot.starting.start import adopt
from hearhear.engine.errors import InputError
from hearhear.engine.state.options import Language, Topic
from hearhear.i18n import N_, _, in_language
from hearhear.render.markdown import literal, one_line

if TYPE_CHECKING:
    from hearhear.transcripts import Transcript

# Translators: It stands for a file's name in errors, so put it in quotation marks.
_NAME = N_("The transcript")


class JudgeArguments(Arguments):
    topic: Topic = Field(description="What was debated.")
    format: Suggested | None = Field(None, description="The format whose ballot the judge uses.")
    pro: Listed | None = Field(None, description="Who spoke for it, where the file does not say.")
    con: Listed | None = Field(None, description="Who spoke against it, with commas between.")
    language: Language | None = Field(None, description="The language of the ballot.")


@command(
    "Rule on a round that people held, from its transcript.",
    in_terminal=False,
    posts_debate=True,
    reads_material=True,
    takes_file="The transcript: text, Word, PDF or captions.",
    form=("topic", "format", "pro", "con"),
)
async def judge(context: CommandContext, arguments: JudgeArguments) -> Reply:
    from hearhear.transcripts import plan_judging

    services, invocation, channel = context.services, context.invocation, await context.channel()
    await rules.require_may_start(services, invocation, channel)
    transcript = await _read(context, arguments)
    said = (f"{each.speaker}: {each.text}" for each in transcript.speeches)
    channel.require_allowed(transcript.topic, "topic")
    channel.require_allowed("\n".join([*said, transcript.context, *transcript.notes]), "transcript")
    model = rules.still_allowed(services, invocation.scope, channel.model)
    language = arguments.language or channel.language
    with in_language(language, invocation.server_language):  # The thread is told who was found.
        plan, log = await plan_judging(
            transcript,
            services.catalog,
            services.caller(invocation.scope, invocation.member.id),
            judge_models=[model] if model else [],
            language=language,
            format=arguments.format,
        )
    changes = {"spoilers": channel.spoilers, "fallback_language": invocation.server_language or ""}
    plan = plan.model_copy(update={"options": plan.options.model_copy(update=changes)})
    debate = await adopt(services, context.dispatcher, invocation, plan, log)
    text = _(
        "Starting to judge **{topic}** (`{id}`).",
        topic=literal(one_line(debate.topic, 200)),
        id=debate.id,
    )
    return Reply(text, data=debate.to_json(), debate=debate.id)


async def _read(context: CommandContext, arguments: JudgeArguments) -> "Transcript":
    from hearhear.transcripts.child_process import read_in_child
    from hearhear.transcripts.documents import CAPS
    from hearhear.transcripts.files import parse_transcripts

    material = await context.material()
    if len(material.files) != 1:
        how = _(
            "Attach one file with the transcript. You can mention me with `judge` and the file."
        )
        raise InputError(f"{material.caveat} {how}".strip())
    parse = partial(
        parse_transcripts,
        _(_NAME),
        material.files[0].encode(errors="replace"),
        topic=None if points_at_material(arguments.topic) else arguments.topic,
        pro=items(arguments.pro),
        con=items(arguments.con),
    )
    try:
        transcript, *others = await read_in_child(_(_NAME), parse, CAPS)
    except InputError as error:
        # The readers word their remedies for a terminal.
        message = re.sub(r"--(pro|con)(?: [A-Z]{3,})?", r"`\1`", error.translated())
        raise InputError(re.sub(rf"(?<=\w ){_NAME}", _NAME.lower(), message), error.field) from None
    if others:
        raise InputError(_("That file holds several debates. Attach one at a time."))
    return transcript
