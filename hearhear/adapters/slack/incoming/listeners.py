"""The Bolt app, which acknowledges each request at once and then passes it to the router."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltContext, AsyncBoltRequest
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.authorization.async_authorize import AsyncAuthorize

from hearhear.adapters.slack.api import Api, Json, sdk_logger
from hearhear.adapters.slack.failures import BadToken
from hearhear.adapters.slack.incoming import forms
from hearhear.adapters.slack.incoming.home import publish_home
from hearhear.adapters.slack.incoming.request import (
    SlackRequest,
    from_interaction,
    from_message,
    place_of,
)
from hearhear.adapters.slack.incoming.router import CommandRouter, Refusal
from hearhear.adapters.slack.platform import PLATFORM, SlackPlatform
from hearhear.adapters.slack.reaction_names import reaction
from hearhear.adapters.slack.setup.manifest import DECIDE_THIS, SHORTCUTS
from hearhear.bot.app import Bot
from hearhear.bot.background import Background
from hearhear.bot.platform.chat_platform import PlaceGone, PlatformError, Reaction
from hearhear.render.messages import BUTTON_PREFIX, Button

# Of the three seconds that Slack waits for an answer.
_FORM_SECONDS = 1.5
_NOT_INSTALLED = "hearhear has no working token for this workspace. Please install it again."

logger = logging.getLogger(__name__)


class Listeners:
    """Bolt's listeners. Bolt chooses each one's arguments by the names of its parameters."""

    def __init__(self, bot: Bot, platform: SlackPlatform) -> None:
        self._bot, self._platform, self._router = bot, platform, CommandRouter(bot, platform)
        self.background = Background()
        """Runs the handlers. Bolt's own tasks would outlive the store at shutdown."""
        self._member_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        secret = bot.settings.slack_signing_secret
        self.app = app = AsyncApp(
            name="slack_bolt.hearhear",  # Bolt sets the level of the logger that has this name.
            logger=_bolt_logger(),
            client=platform.api.client(),
            authorize=_Authorizer(platform.api),  # type: ignore[arg-type]  # Bolt accepts None.
            user_facing_authorize_error_message=_NOT_INSTALLED,
            signing_secret=secret.get_secret_value() if secret else "",
            attaching_conversation_kwargs_enabled=False,
        )
        app.command(re.compile(""))(self._slash)
        app.action(re.compile(f"^{BUTTON_PREFIX}"))(self._button)
        app.shortcut(re.compile(f"^({'|'.join(SHORTCUTS)})$"))(self._shortcut)
        app.view(forms.CALLBACK)(self._form)
        app.event(re.compile("^(app_mention|message)$"))(self._message)
        app.event(re.compile("^reaction_(added|removed)$"))(self._reaction)
        app.event("app_home_opened")(self._home)
        app.event(re.compile("^(app_uninstalled|tokens_revoked)$"))(self._uninstalled)

    async def _slash(self, ack: AsyncAck, context: AsyncBoltContext, body: Json) -> None:
        await ack()
        request = from_interaction(place_of(_team(context), body["channel_id"]), body)
        self._once(request, self._router.slash, body["command"], body.get("text", ""))

    async def _button(self, ack: AsyncAck, context: AsyncBoltContext, body: Json) -> None:
        await ack()
        container, button = body["container"], Button.from_id(body["actions"][0]["value"])
        thread = container.get("thread_ts") or body.get("message", {}).get("thread_ts")
        place = place_of(_team(context), body["channel"]["id"], thread)
        paging = container.get("is_ephemeral", False) and "page" in button.arguments
        request = replace(from_interaction(place, body), replaces=paging)
        self._once(request, self._router.press, button)

    async def _shortcut(self, ack: AsyncAck, context: AsyncBoltContext, body: Json) -> None:
        await ack()
        request = from_interaction(place_of(_team(context), body["channel"]["id"]), body)
        if body["callback_id"] == DECIDE_THIS:
            self._once(request, self._router.decide_this, body["message"])
        else:
            self.background.start(self._router.debate_this(request, body["message"]))

    async def _form(self, ack: AsyncAck, context: AsyncBoltContext, body: Json, view: Json) -> None:
        state, filled = forms.FormState.of(view), forms.submitted(view)
        request = from_interaction(place_of(_team(context), state.channel, state.thread), body)
        request = replace(request, response_url=state.response_url)
        # The form stays open for a moment, so that a refusal can be shown in it.
        outcome: asyncio.Future[Refusal | None] = asyncio.get_running_loop().create_future()
        self._once(request, self._router.submit, state, filled, outcome)
        with suppress(TimeoutError):
            if refusal := await asyncio.wait_for(outcome, _FORM_SECONDS):
                await ack(response_action="errors", errors=forms.errors(view, *refusal))
                return
        await ack()

    async def _message(self, context: AsyncBoltContext, event: Json) -> None:
        """Ignores other bots, since two bots could answer each other for ever."""
        addressed = event["type"] == "app_mention" or event.get("channel_type") == "im"
        written = event.get("subtype") in (None, "file_share", "thread_broadcast")
        if addressed and written and "user" in event and not event.get("bot_id"):
            text = re.sub(rf"<@{context.bot_user_id}(\|[^>]*)?>", "", event.get("text", ""))
            # Keyed by the message, not the event: editing a mention sends a new event for it.
            self._once(from_message(_team(context), event), self._router.mention, text, event)

    def _once(
        self, request: SlackRequest, handle: Callable[..., Awaitable[None]], *more: Any
    ) -> None:
        """Handles a request in the background, unless Slack has delivered it before."""

        async def run() -> None:
            if await self._bot.is_new_event(request.key):
                await handle(request, *more)

        self.background.start(run())

    async def _reaction(
        self, context: AsyncBoltContext, request: AsyncBoltRequest, body: Json, event: Json
    ) -> None:
        # A message under a persona has no `item_user`.
        ours = event.get("item_user") in (None, "", context.bot_user_id)
        if ours and event["item"]["type"] == "message":
            late = request.headers.get("x-slack-retry-num", ["0"])[0] != "0"
            self.background.start(self._count(_team(context), body["event_id"], event, late))

    async def _count(self, team: str, id: str, event: Json, late: bool) -> None:
        member, channel, message = event["user"], event["item"]["channel"], event["item"]["ts"]
        # A custom emoji is no vote, but it shows that someone follows the debate.
        changed = reaction(member, event["reaction"]) or Reaction(member, event["reaction"])
        # The latest vote counts, so one member's reactions keep their order.
        async with self._member_locks.setdefault(member, asyncio.Lock()):
            if await self._platform.directory.bots_among(team, {member}):
                return
            if not await self._bot.is_new_event(f"slack:{id}"):
                return
            if late:  # It may have been undone since.
                await self._bot.recount(PLATFORM, message)
            else:
                added = event["type"] == "reaction_added"
                await self._bot.reacted(PLATFORM, channel, message, changed, added)

    async def _home(self, context: AsyncBoltContext, event: Json) -> None:
        if event.get("tab") == "home":
            self.background.start(
                publish_home(self._bot, self._platform, _team(context), event["user"])
            )

    async def _uninstalled(self, context: AsyncBoltContext) -> None:
        self.background.start(self._forget(_team(context)))

    async def _forget(self, team: str) -> None:
        """The event can come after a new install, so only a token that is dead is deleted."""
        api = self._platform.api
        if api.installations and (workspace := await api.installations.load(team)):
            try:
                await api.identify(workspace.token)
            except (BadToken, PlaceGone):
                await api.installations.delete(team)
                api.forget(team)


class _Authorizer(AsyncAuthorize):
    def __init__(self, api: Api) -> None:
        self._api = api

    async def __call__(self, *, team_id: str | None, **_: Any) -> AuthorizeResult | None:
        try:
            workspace = await self._api.workspace(team_id or "")
        except PlatformError as error:
            logger.warning("Ignoring a request from workspace %s: %s", team_id, error)
            return None
        return AuthorizeResult(
            enterprise_id=None,
            team_id=workspace.team,
            bot_user_id=workspace.bot_user,
            bot_id=workspace.bot_id,
            bot_token=workspace.token,
        )


def _team(context: AsyncBoltContext) -> str:
    """The workspace that the app is installed in, which in a shared channel may not be theirs."""
    authorized = context.authorize_result
    return (authorized.team_id if authorized else None) or context.team_id or ""


def _bolt_logger() -> logging.Logger:
    bolt = sdk_logger().getChild("bolt")
    bolt.setLevel(logging.WARNING)
    bolt.addFilter(_is_not_about_the_token)
    return bolt


def _is_not_about_the_token(record: logging.LogRecord) -> bool:
    """Bolt finds `SLACK_BOT_TOKEN` in the environment, and warns that it goes unused."""
    return "`token`" not in record.getMessage()
