"""The ballot beside the members' vote."""

from hearhear.bot.commands.command import CommandContext, Reply, command
from hearhear.bot.commands.describing import links, progress_text, title
from hearhear.bot.commands.fields import DebateIdArguments
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.order import conclusions
from hearhear.i18n import _, current_locale, in_language, sentences
from hearhear.render import debate_cards
from hearhear.render.cards import Card
from hearhear.render.markdown import Link, linked, literal, one_line
from hearhear.render.names import speech_name

_CONCLUSION_CHARACTERS = 1200


@command("Show the ballot beside the members' vote.", public=True, top_level=True)
async def verdict(context: CommandContext, arguments: DebateIdArguments) -> Reply:
    record = await locate_result(context, arguments.id)
    if record.concluded() is None:  # Only the member who asked is told so.
        with in_language(context.invocation.language, current_locale()):
            return await result_of(context, record)
    with context.in_language_of(record):
        return await result_of(context, record)


async def locate_result(context: CommandContext, id: str | None) -> StoredDebate:
    """A terminal's latest debate is the one meant, even while it is unfinished."""
    in_chat = context.invocation.scope.is_chat
    return await context.locate(id, prefer=("completed",) * in_chat, reading=True)


async def result_of(context: CommandContext, record: StoredDebate) -> Reply:
    services = context.services
    votes = await services.voting.recount(record)
    debate, ended, name = record.debate(votes), record.concluded(), title(services, record)
    if ended is None:
        card = Card.of(name, progress_text(record))
        return Reply(card=card, private=True, data=debate.to_json(), debate=record.id)
    link = await links(services, ended)
    # The reactions that vote are on the debate's own messages, and not on this one.
    card = debate_cards.ballot(ended.debate(votes), link, name, takes_votes=False)
    again = sentences(_("A note asked for a new ruling."), progress_text(record))
    card = Card.of(
        name,
        "" if ended.debate().verdict else _conclusions(ended, link),
        *card.sections,
        again if debate.status != "completed" else "",
        footer=card.footer,
    )
    buttons = debate_cards.buttons(debate)
    return Reply(card=card, buttons=buttons, data=debate.to_json(), debate=record.id)


def _conclusions(record: StoredDebate, link: Link) -> str:
    from hearhear.render.exports.rendering import to_plain

    lines = []
    for speech in conclusions(record.plan, record.log):
        address = link(speech.number)
        if speech.memo and address:
            return ""  # The decision's own card has its gist, and links to the rest.
        text = speech.text
        if address and len(text) > _CONCLUSION_CHARACTERS:
            text = literal(one_line(to_plain(text), _CONCLUSION_CHARACTERS // 3))
        lines.append(f"{linked(speech_name(speech), address)}:\n{text}")
    return "\n\n".join(lines) or _("It has ended. It had no judge.")
