"""Discord's REST API and gateway on loopback, with the members and moderators who use them."""

import asyncio
import json

from aiohttp import web

from testkit.standins.discord import screen
from testkit.standins.discord.gateway import Gateway
from testkit.standins.discord.interactions import (
    AUTOCOMPLETE,
    BUTTON,
    COMMAND,
    SUBMIT,
    Interactions,
)
from testkit.standins.discord.rest import Rest
from testkit.standins.discord.rules import bits
from testkit.standins.discord.screen import NotSent
from testkit.standins.discord.traffic import API, Traffic
from testkit.standins.discord.world import (
    DM,
    FORUM,
    GUILDS,
    PRIVATE_THREAD,
    PUBLIC_THREAD,
    TEXT,
    VOICE,
    Channel,
    Webhook,
    World,
)

__all__ = ["DiscordStandin", "NotSent"]

PATIENCE = 60


class DiscordStandin:
    """Implements `ChatStandin`. A channel is given by its id or its name.

    `pace` scales every rate limit's window and the bot's pause between edits. At 1 they are
    Discord's own, and so are the three seconds for an acknowledgement, which are otherwise thirty.
    """

    platform = "discord"

    def __init__(self, pace=0.01, shards=1):
        self.pace = pace
        self.world = World()
        self.gateway = Gateway(self.world)
        self.world.dispatch = self.gateway.dispatch
        self.traffic = Traffic(self.world, pace)
        self.rest = Rest(self.world, self.gateway, shards)
        self.interactions = Interactions(self.world, 3 if pace >= 1 else 30)
        self._channels, self._members = {}, {}

    async def __aenter__(self):
        app = web.Application(middlewares=[self.traffic.middleware], client_max_size=2**26)
        app.add_routes([*self.interactions.routes(), *self.rest.routes()])
        app.router.add_get("/gateway", self.gateway.handle)
        app.router.add_get("/attachments/{id}", self._download)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.world.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.env = {
            "DISCORD_TOKEN": self.world.token,
            "HEARHEAR_DISCORD_API_URL": self.world.url + API,
            "HEARHEAR_DISCORD_EDIT_SECONDS": str(1.2 * self.pace),
        }
        return self

    async def __aexit__(self, *_):
        await self.gateway.drop()
        await self._runner.cleanup()
        self.traffic.spec_check.require_valid()

    async def _download(self, request):
        return web.Response(body=self.world.uploads[request.match_info["id"]])

    async def until(self, condition, what="the condition"):
        """Wait until `condition()` is true, and return it."""
        deadline = asyncio.get_running_loop().time() + PATIENCE
        while not (result := condition()):
            assert asyncio.get_running_loop().time() < deadline, f"Waited in vain for {what}"
            await asyncio.sleep(0.01)
        return result

    async def connected(self):
        def every_shard():
            shards = {tuple(session.shard) for session in self.gateway.live}
            return self.world.commands and any(len(shards) >= count for _, count in shards)

        await self.until(every_shard, "a bot to connect")

    # The server

    def server(self, name="main", shard=None):
        """`shard` is (id, count), for a server that must fall to that shard."""
        world = self.world
        if name not in world.guilds:
            id = world.new_id()
            while shard and (int(id) >> 22) % shard[1] != shard[0]:
                id = world.new_id()
            world.guilds[name] = id
            world.dispatch("GUILD_CREATE", world.guild_json(id), id, GUILDS)
        return world.guilds[name]

    def channel(self, name, *, server="main", kind="text"):
        if name in self.world.channels:
            return name
        if name not in self._channels:
            type = {"text": TEXT, "forum": FORUM, "voice": VOICE}[kind]
            made = Channel(self.world.new_id(), name, type, self.server(server))
            self._channels[name] = self.world.add_channel(made).id
        return self._channels[name]

    def thread(self, channel, *, private=False, joined=True, under=None):
        """A thread or forum post that a member has opened, perhaps `under` a message."""
        parent, type = self._place(channel), PRIVATE_THREAD if private else PUBLIC_THREAD
        id = under.id if under else self.world.new_id()
        made = Channel(id, "A thread", type, parent.guild, parent, joined=joined)
        return self.world.add_channel(made).id

    def direct(self, member):
        """The channel of a member's direct messages with the bot."""
        user = self.member(member)
        if user not in self._channels:
            made = Channel(self.world.new_id(), user, DM, None)
            self._channels[user] = self.world.add_channel(made).id
        return self._channels[user]

    def member(self, name, *, bot=False, id=None):
        world = self.world
        if name not in self._members:
            id = self._members[name] = id or world.new_id()
            world.users[id] = world.bot | {"id": id, "username": name, "bot": bot}
            world.member_roles[id] = [world.roles["mod"]] if name == "mod" else []
        return self._members[name]

    def set_language(self, language, member="ann"):
        self.world.locales[self.member(member)] = language

    def set_server_language(self, language, server="main"):
        id = self.server(server)
        self.world.locales[id] = language
        self.world.dispatch("GUILD_UPDATE", self.world.guild_json(id), id, GUILDS)

    def group(self, name):
        world = self.world
        if name not in world.roles:
            world.roles[name] = world.new_id()
            role = {"id": world.roles[name], "name": name, "permissions": "0"}
            for guild in world.guilds.values():
                world.dispatch(
                    "GUILD_ROLE_CREATE", {"guild_id": guild, "role": role}, guild, GUILDS
                )
        id = world.roles[name]
        return id, f"<@&{id}>"

    def _place(self, channel, thread=None):
        return self.world.channels[thread or self.channel(channel)]

    def _message(self, message):
        return self.world.messages[getattr(message, "id", message)]

    def messages(self, channel, thread=None):
        place = self.world.channels.get(thread or self.channel(channel))
        return [screen.seen(each) for each in place.messages.values()] if place else []

    # Members

    async def command(
        self, name, arguments=None, *, channel, member="ann", thread=None, checked=False
    ):
        """A file is (name, bytes). With `checked`, options out of their declared bounds are
        `NotSent`, as in Discord's app; without, they arrive as from a stale copy of the command."""
        await self.until(lambda: self.world.commands, "commands")
        data = screen.command_data(self.world, name, arguments or {}, checked=checked)
        return await self._interact(COMMAND, data, self._place(channel, thread), member)

    async def suggestions(self, name, option, typed="", *, channel, member="ann"):
        data = screen.command_data(self.world, name, {option: typed}, focused=option)
        asked = await self._start(AUTOCOMPLETE, data, self._place(channel), member)
        return {choice["name"]: choice["value"] for choice in asked.choices}

    async def press(self, message, label, *, member="ann", form=None):
        message = self._message(message)
        buttons = {each["label"]: each for row in message.rows for each in row["components"]}
        data = {"custom_id": buttons[label]["custom_id"], "component_type": 2}
        return await self._interact(BUTTON, data, message.channel, member, message, form)

    async def menu(self, message, name, *, member="ann", form=None):
        """Choose an entry of a message's Apps menu."""
        message = self._message(message)
        (command,) = (each for each in self.world.commands if each["name"] == name)
        target = {message.id: self.world.message_json(message, readable=True)}
        data = {"id": command["id"], "name": name, "type": command["type"]}
        data |= {"target_id": message.id, "resolved": {"messages": target}}
        return await self._interact(COMMAND, data, message.channel, member, form=form)

    async def _listened_to(self, place):
        await self.until(
            lambda: any(each.serves(place.guild) for each in self.gateway.live), "a bot to connect"
        )

    async def _start(self, type, data, place, member, message=None):
        await self._listened_to(place)
        started = self.interactions.start(type, data, place, self.member(member), message)
        await self.until(lambda: started.acknowledged_in is not None, "an acknowledgement")
        return started

    async def _interact(self, type, data, place, member, message=None, form=None):
        started = await self._start(type, data, place, member, message)
        if started.form:
            data = screen.submitted(self.world, started.form, form or {})
            started = await self._start(SUBMIT, data, place, member, message)

        def whole():
            standing = [each for each in started.messages if each.id in self.world.messages]
            return screen.whole_answer(standing)

        answer = await self.until(whole, "an answer")
        answer.acknowledged_in = started.acknowledged_in
        return answer

    def say(self, text, *, channel, member="ann", thread=None, files=None, bot=False, **more):
        """`reply_to` or `forward` is another message."""
        place, author = self._place(channel, thread), self.member(member, bot=bot)
        if f"<@{self.world.bot['id']}>" in text:
            place.joined = True
        body, details = {"content": text}, {key: each.id for key, each in more.items()}
        user, pings = self.world.users[author], ("users", "roles")
        return screen.seen(self.world.post(place, user, body, files or {}, pings, **details))

    async def mention(self, text, *, channel, thread=None, role=False, **more):
        """With `role`, the member picks the role that Discord made for the bot."""
        place = self._place(channel, thread)
        await self._listened_to(place)
        id = f"&{self.world.roles['bot']}" if role else self.world.bot["id"]
        said = self.say(f"<@{id}> {text}", channel=place.id, **more)
        return await self.until(lambda: self.answer_to(said), "an answer")

    def answer_to(self, message):
        standing = self._message(message).channel.messages.values()
        return screen.whole_answer([each for each in standing if each.reply_to == message.id])

    async def react(self, message, emoji, *, member, remove=False, bot=False, burst=False):
        """`burst` makes it a super reaction."""
        emoji = emoji.replace("\ufe0f\u20e3", "\u20e3").replace("\u20e3", "\ufe0f\u20e3")
        self.world.react(self._message(message), emoji, self.member(member, bot=bot), burst, remove)
        await asyncio.sleep(0)

    # Moderators

    def clear_reactions(self, message, emoji=None):
        message = self._message(message)
        message.reactions = [each for each in message.reactions if emoji and each[0] != emoji]
        event = {"emoji": {"id": None, "name": emoji}} if emoji else {}
        self.world.tell_reaction("REMOVE_EMOJI" if emoji else "REMOVE_ALL", message, event)

    def crowd(self, message, emoji, members):
        """Reactions of which the bot is not told, as while it is down."""
        self._message(message).reactions += [(emoji, self.member(each), False) for each in members]

    def delete_message(self, message):
        self.world.remove(self._message(message))

    def delete_thread(self, channel, thread):
        self.world.announce("DELETE", self.world.channels.pop(thread))

    def archive_thread(self, channel, thread):
        self.world.channels[thread].archived = True
        self.world.announce("UPDATE", self.world.channels[thread])

    def lock_thread(self, channel, thread):
        self.world.channels[thread].locked = True
        self.archive_thread(channel, thread)

    def deny(self, channel, *permissions):
        """Set what the channel denies the bot, by the names in `rules.PERMISSIONS`."""
        self._place(channel).denied = bits(*permissions)
        self.world.announce("UPDATE", self._place(channel))

    def add_webhooks(self, channel, count):
        """Other apps' webhooks."""
        for id in [self.world.new_id() for _ in range(count)]:
            self.world.webhooks[id] = Webhook(id, f"theirs-{id}", self._place(channel), ours=False)

    def delete_webhooks(self):
        self.world.webhooks.clear()

    # Faults

    def fail_randomly(self, rate, seed):
        self.traffic.rate = rate
        self.traffic.random.seed(seed)

    def fail_next(self, fault, containing="", *, path="", method=""):
        """Fail the next call that fits, with a "global 429" or one of `traffic.FAULTS`."""

        def fits(call):
            holds = json.dumps(containing)[1:-1] in json.dumps(call.body)
            return holds and path in call.path and method in call.method

        self.traffic.planned.append((fault, fits))

    def hang_up_after_storing(self, containing):
        def fits(call):
            body = call.body if isinstance(call.body, dict) else {}
            return containing in f"{body.get('content')} {body.get('embeds')}"

        self.traffic.planned.append(("hang up after", fits))

    def refuse_cards(self):
        self.world.refuses_embeds = True

    def deliver_twice(self):
        self.gateway.repeats = 2

    def pass_time(self, seconds):
        """Make every interaction so far that much older."""
        for interaction in self.interactions.by_token.values():
            interaction.created -= seconds

    async def drop_connection(self, resumable=True):
        if not resumable:
            self.gateway.sessions.clear()
        await self.gateway.drop()
