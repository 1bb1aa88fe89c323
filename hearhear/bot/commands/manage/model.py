"""Switch a channel's model."""

import re
from typing import TYPE_CHECKING

from pydantic import Field

from hearhear.bot.commands.command import Arguments, Command, Reply
from hearhear.bot.commands.fields import Short
from hearhear.bot.commands.rights import require_manager
from hearhear.bot.debates.channel_settings import ChannelSettings
from hearhear.bot.platform.scope import Invocation
from hearhear.bot.starting import rules
from hearhear.engine.errors import InputError
from hearhear.render.markdown import literal

if TYPE_CHECKING:
    from hearhear.bot.app import Bot


_KEY = re.compile(r"sk-[\w-]{16,}|AIza[\w-]{16,}|x(?:ox[a-z]|app)-")


class ModelArguments(Arguments):
    model: Short | None = Field(
        None, description="provider:name, or default. Leave out to see the choices."
    )


async def model(bot: "Bot", invocation: Invocation, arguments: ModelArguments) -> Reply:
    scope, typed = invocation.scope, arguments.model
    channel = await ChannelSettings.of(bot.store, invocation)
    if typed:
        require_manager(invocation.member, "switch its model")
        if _KEY.search(typed):
            raise InputError(
                "That looks like a key, and I keep none: the operator sets keys in `.env`.", "model"
            )
        spec = None if typed.lower() == "default" else rules.allowed_model(bot, scope, typed)
        await bot.caller(scope).prepare(spec)
        channel = (await ChannelSettings.of(bot.store, invocation)).model_copy(
            update={"model": spec}
        )
        await channel.save(bot.store, scope)
    current = bot.models.resolve(rules.still_allowed(bot, scope, channel.model))
    allowed = rules.allowed_models(bot)
    text = f"The model here is {'now ' if typed else ''}{literal(current)}."
    if scope.is_chat:
        text += f"\nThe operator allows: {literal(', '.join(allowed))}."
    return Reply(text, data={"model": current, "allowed": allowed})


COMMAND = Command("model", "Show or switch this channel's model.", ModelArguments, model)
