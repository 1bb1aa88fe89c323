"""Switch a channel's model."""

import re

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.fields import Suggested
from hearhear.bot.commands.rights import require_manager
from hearhear.bot.starting import rules
from hearhear.engine.errors import InputError
from hearhear.i18n import _
from hearhear.render.markdown import literal

_KEY = re.compile(r"sk-[\w-]{16,}|AIza[\w-]{16,}|x(?:ox[a-z]|app)-")


class ModelArguments(Arguments):
    model: Suggested | None = Field(
        None, description="provider:name, or default. Leave out to see the choices."
    )


@command("Show or switch this channel's model.", slow=True)
async def model(context: CommandContext, arguments: ModelArguments) -> Reply:
    services = context.services
    scope, typed = context.invocation.scope, arguments.model
    channel = await context.channel()
    if typed:
        require_manager(context.invocation.member)
        if _KEY.search(typed):
            raise InputError(
                _("That looks like a key, and I keep none: the operator sets keys in `.env`."),
                "model",
            )
        spec = None if typed.lower() == "default" else rules.allowed_model(services, scope, typed)
        await services.caller(scope).prepare(spec)
        channel = (await context.channel()).model_copy(update={"model": spec})
        await channel.save(services.store, scope)
    current = services.models.resolve(rules.still_allowed(services, scope, channel.model))
    allowed = rules.allowed_models(services)
    name = literal(current)
    text = (
        _("The model here is now {model}.", model=name)
        if typed
        else _("The model here is {model}.", model=name)
    )
    if scope.is_chat:
        text += "\n" + _("The operator allows: {models}.", models=literal(", ".join(allowed)))
    return Reply(text, data={"model": current, "allowed": allowed})
