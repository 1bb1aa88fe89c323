"""Suggest a topic for the channel's scheduled debates."""

from typing import Annotated

from pydantic import Field, StringConstraints

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.manage.schedule import NO_SCHEDULE
from hearhear.bot.errors import NotFound
from hearhear.bot.scheduling.cards import topics_button
from hearhear.bot.scheduling.schedules import Schedules
from hearhear.bot.scheduling.suggestions import LONGEST_TOPIC, Suggestions, topic_key
from hearhear.engine.errors import InputError
from hearhear.i18n import _, current_locale, in_language, pgettext
from hearhear.render.markdown import literal, one_line
from hearhear.render.messages import Button


class SuggestArguments(Arguments):
    topic: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_TOPIC)
    ] = Field(description="What a scheduled debate should be about.")


@command("Suggest a topic for this channel's scheduled debates.", public=True, in_terminal=False)
async def suggest(context: CommandContext, arguments: SuggestArguments) -> Reply:
    database, scope = context.services.store.database, context.invocation.scope
    member, topic = context.invocation.member, one_line(arguments.topic)
    if await Schedules(database).get(scope) is None:
        raise NotFound(_(NO_SCHEDULE))
    if not topic_key(topic):
        raise InputError(_("The topic is missing: give me one."), "topic")
    (await context.channel()).require_allowed(topic, "topic")
    id, is_new = await Suggestions(database).add(scope, member.id, topic)
    if not is_new:
        with in_language(context.invocation.language, current_locale()):
            text = _("That topic is on the list already, and you back it.")
            return Reply(text, buttons=(topics_button(),), private=True)
    name = literal(one_line(member.name, 40))
    return Reply(
        _("💡 {name} suggests a debate: **{topic}**", name=name, topic=literal(topic)),
        buttons=(Button(pgettext("button", "Back this"), "topics", {"back": id}), topics_button()),
    )
