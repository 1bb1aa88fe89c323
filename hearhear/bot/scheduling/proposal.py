"""Has the model propose a topic on the theme, for when no member has suggested one."""

import json
from typing import Annotated

from hearhear.bot.debates.channel_settings import ChannelSettings
from hearhear.bot.platform.scope import Scope
from hearhear.bot.scheduling.schedules import ScheduleSettings
from hearhear.bot.scheduling.suggestions import LONGEST_TOPIC, Suggestions, topic_key
from hearhear.bot.services import Services
from hearhear.bot.starting.rules import still_allowed
from hearhear.bot.store import Store
from hearhear.bot.store.sql.database import marks
from hearhear.engine.errors import HearhearError
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.ports import Request, Turn
from hearhear.engine.steps.shared.forms import StepForm, few, short
from hearhear.engine.text.languages import language_name
from hearhear.engine.text.prose import with_known_links
from hearhear.engine.text.templates import fill
from hearhear.engine.text.untrusted import inline, quoted
from hearhear.i18n import _
from hearhear.render.markdown import one_line

_TOPICS_SHOWN, _CANDIDATES, _ATTEMPTS = 40, 3, 2


class Proposal(StepForm):
    topics: Annotated[
        list[Annotated[str, short(LONGEST_TOPIC, "One question.")]],
        few(_CANDIDATES, "The best first."),
    ]


async def propose(
    services: Services, scope: Scope, channel: ChannelSettings, settings: ScheduleSettings
) -> str:
    """The model is shown the latest topics. A repeat of an older one is caught here."""
    store, caller = services.store, services.caller(scope)
    model = services.models.resolve(still_allowed(services, scope, channel.model))
    used = await _topics(store, await store.archive.page(scope, "", _TOPICS_SHOWN))
    # A theme says more than the server's language, which many servers leave at its default.
    language = channel.language or (None if settings.theme else settings.server_language)
    for _attempt in range(_ATTEMPTS):
        request = _request(services.catalog, settings.theme, language, used)
        for candidate in (await caller.fill(model, request, Proposal)).value.topics[:_CANDIDATES]:
            topic = one_line(with_known_links(candidate, ()))
            fit = topic_key(topic) and len(topic) <= LONGEST_TOPIC and not channel.blocks(topic)
            if fit and await _is_new(store, scope, topic):
                return topic
            used.append(topic)
    raise HearhearError(_("The model found no new topic. Suggest one, or change the theme."))


def _request(catalog: Catalog, theme: str | None, language: str | None, used: list[str]) -> Request:
    system = fill(
        catalog.role("schedule/topic"),
        count=_CANDIDATES,
        language=inline(language_name(language)) if language else catalog.role("schedule/language"),
    )
    parts = [quoted("context", theme or catalog.role("schedule/theme"))]
    if used:
        parts.append(quoted("earlier", "\n".join(one_line(topic, 120) for topic in used)))
    return Request(system, (Turn("user", "\n\n".join(parts)),), 400, temperature=1)


async def _is_new(store: Store, scope: Scope, topic: str) -> bool:
    similar = await _topics(store, await store.archive.page(scope, topic, _TOPICS_SHOWN))
    if topic_key(topic) in map(topic_key, similar):
        return False
    return not await Suggestions(store.database).is_struck(scope, topic)


async def _topics(store: Store, ids: list[str]) -> list[str]:
    """Without loading the debates' logs."""
    sql = f"SELECT body FROM plans WHERE debate IN ({marks(ids)})"
    return [
        json.loads(body)["options"]["topic"] for (body,) in await store.database.read(sql, *ids)
    ]
