"""The app's Home tab: how to start, and the latest debates that this member may see."""

from contextlib import suppress

from hearhear.adapters.slack.api import Json
from hearhear.adapters.slack.card_blocks import card_blocks
from hearhear.adapters.slack.payloads import label
from hearhear.adapters.slack.platform import PLATFORM, SlackPlatform
from hearhear.adapters.slack.setup.slash_names import renamed, slash_names
from hearhear.bot.app import Bot
from hearhear.bot.commands.describing import listing
from hearhear.bot.commands.read.help import THINGS_TO_TRY
from hearhear.bot.platform.chat_platform import PlatformError
from hearhear.bot.platform.scope import Scope
from hearhear.i18n import _, in_language
from hearhear.render.cards import Card, Section

_DEBATES, _CHANNELS = 10, 999


async def publish_home(bot: Bot, platform: SlackPlatform, team: str, member: str) -> None:
    """A member sees the debates of the channels that they are in."""
    channels, kinds = [], "public_channel,private_channel,im"
    with suppress(PlatformError):
        query: Json = {"user": member, "types": kinds, "limit": _CHANNELS}
        channels = (await platform.api.call(team, "users.conversations", **query))["channels"]
    archive = bot.store.archive
    ids = await archive.latest_in(
        [Scope(PLATFORM, team, each["id"]) for each in channels], _DEBATES
    )
    records = await archive.load(ids)
    with in_language(await platform.directory.member_locale(team, member)):
        view = _view(bot, [listing(bot.services, record) for record in records])
    await platform.api.call(team, "views.publish", user_id=member, view=view)


def _view(bot: Bot, debates: list[Section]) -> Json:
    how = renamed(_(THINGS_TO_TRY), slash_names(bot.settings.hearhear_slack_commands))
    blocks = [
        {"type": "header", "text": label(_("Start a debate in any channel"), 150)},
        *card_blocks(Card.of("", how)),
        {"type": "header", "text": label(_("Debates in your channels"), 150)},
        *card_blocks(Card.of("", *debates, "" if debates else _("None yet."))),
    ]
    return {"type": "home", "blocks": blocks}
