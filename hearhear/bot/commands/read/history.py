"""A scope's debates, newest first."""

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.describing import listing
from hearhear.bot.commands.fields import Short
from hearhear.bot.debates.lookup import no_debate_yet, reads_chat
from hearhear.bot.platform.scope import Scope
from hearhear.i18n import _, pgettext
from hearhear.render.cards import Card, Section
from hearhear.render.markdown import literal
from hearhear.render.messages import Button, new_debate

_CHAT_PAGE, _PAGE = 10, 50
_BUTTON_ID_CHARACTERS = 100
_UNLISTED = ("speeches", "context")


class HistoryArguments(Arguments):
    search: Short = Field("", description="Words from the topic or the speeches.")
    decisions: bool = Field(False, description="List decisions alone.")
    page: int = Field(1, ge=1, le=100_000, description="Which page to show.")
    size: int | None = Field(
        None, ge=1, le=100, description="Debates on a page. Default: 10 in chat, else 50."
    )


@command("List or search this channel's debates.", top_level=True)
async def history(context: CommandContext, arguments: HistoryArguments) -> Reply:
    services = context.services
    scope, search, page = context.invocation.scope, arguments.search, arguments.page
    size = arguments.size or (_CHAT_PAGE if scope.is_chat else _PAGE)
    within = None if reads_chat(services.settings, scope) else scope
    ids = await services.store.archive.page(
        within, search, size + 1, (page - 1) * size, decisions=arguments.decisions
    )
    records = await services.store.archive.load(ids[:size])
    new = (new_debate(),) if scope.is_chat else ()
    if not records:
        return Reply(_nothing(scope, arguments), buttons=new, data=[])
    votes = await services.store.votes.count(ids[:size])
    debates = [record.debate(votes[record.id]) for record in records]
    lines: list[Section | str] = [listing(services, record) for record in records]
    turns = {pgettext("button", "Newer"): page - 1} if page > 1 else {}
    turns |= {pgettext("button", "Older"): page + 1} if len(ids) > size else {}
    given = arguments.model_dump(exclude_defaults=True)
    buttons = tuple(
        Button(
            label, "history", {name: str(value) for name, value in (given | {"page": to}).items()}
        )
        for label, to in turns.items()
    )
    if any(len(button.id) > _BUTTON_ID_CHARACTERS for button in buttons):
        buttons = ()
        lines += (
            [_("For older ones, ask for `page` {page}.", page=str(page + 1))]
            if len(ids) > size
            else []
        )
    data = [{k: v for k, v in each.to_json().items() if k not in _UNLISTED} for each in debates]
    return Reply(card=Card.of(_heading(arguments), *lines), buttons=buttons + new, data=data)


def _heading(arguments: HistoryArguments) -> str:
    if not arguments.search:
        return _("**Decisions here**") if arguments.decisions else _("**Debates here**")
    if arguments.decisions:
        return _("**Decisions that mention** “{words}”", words=literal(arguments.search))
    return _("**Debates that mention** “{words}”", words=literal(arguments.search))


def _nothing(scope: Scope, arguments: HistoryArguments) -> str:
    if arguments.page > 1:
        return _("There is no page {page}.", page=str(arguments.page))
    if arguments.search and arguments.decisions:
        return _("No decision here mentions “{words}”.", words=literal(arguments.search))
    if arguments.search:
        return _("No debate here mentions “{words}”.", words=literal(arguments.search))
    if arguments.decisions:
        return _("There has been no decision here yet. The `decision` format makes one.")
    return no_debate_yet(scope)
