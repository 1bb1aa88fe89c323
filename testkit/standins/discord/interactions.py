"""Interactions: one acknowledgement each, in time, and a token that expires."""

import secrets
import time
from dataclasses import dataclass, field

from aiohttp import web

from testkit.standins.discord import rules
from testkit.standins.discord.rules import EPHEMERAL, LOADING, Refusal, bits
from testkit.standins.discord.traffic import API, BODY, FILES
from testkit.standins.discord.world import EVERYONE, Channel, Message

COMMAND, BUTTON, AUTOCOMPLETE, SUBMIT = 2, 3, 4, 5
MESSAGE, DEFERRED, CHOICES, FORM = 4, 5, 8, 9
ANSWERS = {
    COMMAND: (MESSAGE, DEFERRED, FORM),
    BUTTON: (MESSAGE, DEFERRED, FORM),
    AUTOCOMPLETE: (CHOICES,),
    SUBMIT: (MESSAGE, DEFERRED),
}
TOKEN_SECONDS = 15 * 60


@dataclass
class Interaction:
    id: str
    type: int
    channel: Channel
    created: float
    acknowledged_in: float | None = None
    original: Message | None = None
    messages: list = field(default_factory=list)
    form: dict | None = None
    choices: list | None = None


class Interactions:
    def __init__(self, world, deadline):
        self.world, self.deadline = world, deadline
        self.by_token = {}

    def routes(self):
        hook = f"{API}/webhooks/{self.world.application}/{{token}}"
        return [
            web.post(API + "/interactions/{id}/{token}/callback", self.callback),
            web.post(hook, self.follow_up),
            web.route("*", hook + "/messages/@original", self.original),
        ]

    def start(self, type, data, channel, user, message=None):
        world, token = self.world, secrets.token_urlsafe(32)
        interaction = Interaction(world.new_id(), type, channel, time.monotonic())
        self.by_token[token] = interaction
        event = {
            "id": interaction.id,
            "application_id": world.application,
            "type": type,
            "token": token,
            "version": 1,
            "channel": world.channel_json(channel),
            "app_permissions": str(world.permissions(channel) if channel.guild else 0),
            "attachment_size_limit": 10 * 2**20,
            "data": data,
            "locale": world.locale(user),
        }
        if channel.guild:
            member = world.member_json(user)
            manages = bits("manage_channels") if world.roles["mod"] in member["roles"] else 0
            member["permissions"] = str(EVERYONE | manages)
            event |= {"guild_id": channel.guild, "member": member}
            event["guild_locale"] = world.locale(channel.guild)
        else:
            event["user"] = world.users[user]
        if message:
            event["message"] = world.message_json(message)
        world.dispatch("INTERACTION_CREATE", event, channel.guild)
        return interaction

    async def callback(self, request):
        interaction = self.by_token.get(request.match_info["token"])
        if interaction and interaction.acknowledged_in is not None:
            raise Refusal(400, 40060, "Interaction has already been acknowledged.")
        if not interaction or time.monotonic() - interaction.created > self.deadline:
            raise Refusal(404, 10062, "Unknown interaction")
        type, data = request[BODY]["type"], request[BODY].get("data") or {}
        rules.require(type in ANSWERS[interaction.type], "type", "Not a valid response here.")
        if type == FORM:
            rules.check_form(data)
            interaction.form = data
        elif type == CHOICES:
            rules.check_choices(data["choices"])
            interaction.choices = data["choices"]
        else:
            data = (
                {"flags": data.get("flags", 0) & EPHEMERAL | LOADING} if type == DEFERRED else data
            )
            interaction.original = self._post(interaction, data, request[FILES])
        interaction.acknowledged_in = time.monotonic() - interaction.created
        return {"interaction": {"id": interaction.id, "type": interaction.type}}

    def _post(self, interaction, body, files):
        world = self.world
        message = world.post(interaction.channel, world.bot, body, files, webhook=world.application)
        interaction.messages.append(message)
        return message

    def _acknowledged(self, request):
        interaction = self.by_token.get(request.match_info["token"])
        if not interaction or interaction.acknowledged_in is None:
            raise Refusal(404, 10015, "Unknown Webhook")
        if time.monotonic() - interaction.created > TOKEN_SECONDS:
            raise Refusal(401, 50027, "Invalid Webhook Token")
        return interaction

    async def follow_up(self, request):
        interaction = self._acknowledged(request)
        message = interaction.original
        if message and message.flags & LOADING:
            # It takes the place of "thinking…", and so cannot change who sees it.
            self.world.write(message, request[BODY], request[FILES])
        else:
            message = self._post(interaction, request[BODY], request[FILES])
        return self.world.message_json(message)

    async def original(self, request):
        message = self._acknowledged(request).original
        if message is None or message.id not in self.world.messages:
            raise Refusal(404, 10008, "Unknown Message")
        if request.method == "DELETE":
            return self.world.remove(message)
        if request.method == "PATCH":
            self.world.write(message, request[BODY], request[FILES])
        return self.world.message_json(message)
