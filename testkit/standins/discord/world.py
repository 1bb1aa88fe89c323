"""The servers, channels and messages that the stand-in holds, and their shapes on the wire."""

import itertools
import mimetypes
import re
import time
from dataclasses import dataclass, field

from testkit.standins.discord import rules
from testkit.standins.discord.rules import PERMISSIONS, Refusal, bits

TEXT, DM, VOICE, PUBLIC_THREAD, PRIVATE_THREAD, FORUM = 0, 1, 2, 11, 12, 15
LONG_AGO = "2024-01-01T00:00:00+00:00"
EVERYONE = bits(
    "view_channel", "send_messages", "read_message_history", "send_messages_in_threads", "connect"
)
INVITED = bits(*PERMISSIONS.keys() - {"manage_channels", "manage_messages", "connect"})
GUILDS, GUILD_MESSAGES, GUILD_REACTIONS, DIRECT_MESSAGES, DIRECT_REACTIONS = 0, 9, 10, 12, 13


@dataclass
class Channel:
    id: str
    name: str
    type: int
    guild: str | None
    parent: "Channel | None" = None
    denied: int = 0
    granted: int = 0
    archived: bool = False
    locked: bool = False
    joined: bool = True
    messages: dict = field(default_factory=dict)


@dataclass
class Webhook:
    id: str
    token: str
    channel: Channel
    ours: bool = True


@dataclass
class Message:
    id: str
    channel: Channel
    author: dict
    webhook: str | None = None
    avatar: str | None = None
    reply_to: str | None = None
    forward: str | None = None
    flags: int = 0
    content: str = ""
    embeds: list = field(default_factory=list)
    rows: list = field(default_factory=list)
    files: dict = field(default_factory=dict)
    pinged: set = field(default_factory=set)
    versions: list = field(default_factory=list)
    reactions: list = field(default_factory=list)
    """(emoji, user id, is a super reaction)"""


class World:
    def __init__(self):
        self._ids = itertools.count(int(time.time() * 1000) - 1_420_070_400_000)
        self.bot = {"id": self.new_id(), "username": "hearhear", "bot": True}
        self.bot |= {"discriminator": "0", "avatar": None, "public_flags": 0, "flags": 0}
        self.bot |= {"global_name": None, "primary_guild": None}
        self.application = self.new_id()
        self.token = "stand-in.bot.token"
        self.url = ""
        self.users = {self.bot["id"]: self.bot}
        self.guilds, self.channels, self.messages, self.webhooks = {}, {}, {}, {}
        self.roles = {name: self.new_id() for name in ("bot", "mod")}
        self.member_roles = {self.bot["id"]: [self.roles["bot"]]}
        self.commands, self.uploads = [], {}
        self.locales = {}
        """By the id of a member or a server."""
        self.blocked_words = set()
        self.previews = []
        self.thread_refusal = None
        self.refuses_embeds = False
        self.gives_content = False
        """Whether the text of a message that does not mention the bot is sent all the same."""
        self.dispatch = None

    def new_id(self):
        return str(next(self._ids) << 22)

    def locale(self, id):
        return self.locales.get(id, "en-US")

    def channel(self, id):
        if id not in self.channels:
            raise Refusal(404, 10003, "Unknown Channel")
        return self.channels[id]

    def message(self, channel, id):
        if id not in channel.messages:
            raise Refusal(404, 10008, "Unknown Message")
        return channel.messages[id]

    def add_channel(self, channel):
        self.channels[channel.id] = channel
        self.announce("CREATE", channel)
        return channel

    def announce(self, change, channel):
        if channel.guild and channel.joined:
            event = f"{'THREAD' if channel.parent else 'CHANNEL'}_{change}"
            self.dispatch(event, self.channel_json(channel), channel.guild, GUILDS)

    def permissions(self, channel):
        """The bot's."""
        home = channel.parent or channel
        allowed = (INVITED | EVERYONE) & ~home.denied | home.granted
        return allowed if allowed & bits("view_channel") else 0

    def need(self, channel, *names):
        muted = channel.type == VOICE and not self.permissions(channel) & bits("connect")
        if not self.permissions(channel) or not channel.joined or muted:
            raise Refusal(403, 50001, "Missing Access")
        if bits(*names) & ~self.permissions(channel):
            raise Refusal(403, 50013, "Missing Permissions")

    def need_awake(self, channel):
        if channel.archived:
            raise Refusal(400, 50083, "Thread is archived")

    def reopen(self, channel):
        if channel.locked:
            raise Refusal(403, 160005, "Thread is locked")
        if channel.archived:
            channel.archived = False
            self.announce("UPDATE", channel)

    def post(self, channel, author, body, files, pings=("users",), **details):
        if channel.type == FORUM:
            raise Refusal(400, 50008, "Cannot send messages in a non-text channel")
        message = Message(self.new_id(), channel, author, **details)
        message.flags |= body.get("flags", 0)
        if not message.flags & rules.LOADING:
            self.write(message, body, files, pings)
        self.reopen(channel)
        self.messages[message.id] = message
        if not message.flags & rules.EPHEMERAL:
            channel.messages[message.id] = message
            intent = GUILD_MESSAGES if channel.guild else DIRECT_MESSAGES
            self.dispatch("MESSAGE_CREATE", self.message_json(message), channel.guild, intent)
        return message

    def write(self, message, body, files, pings=("users",)):
        """A send or an edit: each parses mentions afresh."""
        content = (body.get("content", message.content) or "").strip()
        rows = body.get("components", message.rows)
        files = files if "attachments" in body or files else message.files
        embeds = body.get("embeds", message.embeds) or []
        if message.author is self.bot and not message.webhook and message.channel.guild:
            embeds = embeds if self.permissions(message.channel) & bits("embed_links") else []
        if message.author.get("bot"):
            rules.require(not (embeds and self.refuses_embeds), "embeds", "Not accepted.")
            rules.check_embeds(embeds)
            rules.check_message(content, rows, files)
            if any(word in f"{content} {embeds}" for word in self.blocked_words):
                raise Refusal(400, 200000, "Message was blocked by automatic moderation")
            if "flags" in body:
                kept = message.flags & ~rules.SUPPRESS_EMBEDS
                message.flags = kept | body["flags"] & rules.SUPPRESS_EMBEDS
            if re.search("(?<!<)https?://", content) and not message.flags & rules.SUPPRESS_EMBEDS:
                self.previews.append(content)
        message.content, message.rows, message.files = content, rows, files
        message.embeds = embeds
        message.flags &= ~rules.LOADING
        message.pinged |= rules.pinged(content, body.get("allowed_mentions"), pings)
        message.versions.append(content)

    def remove(self, message):
        message.channel.messages.pop(message.id, None)
        self.messages.pop(message.id, None)

    def react(self, message, emoji, user, burst=False, remove=False):
        reaction = (emoji, user, burst)
        if (reaction in message.reactions) != remove:
            return
        (message.reactions.remove if remove else message.reactions.append)(reaction)
        event = {"user_id": user, "emoji": {"id": None, "name": emoji}}
        event |= {"burst": burst, "type": int(burst)}
        if message.channel.guild and not remove:
            event["member"] = self.member_json(user)
        self.tell_reaction("REMOVE" if remove else "ADD", message, event)

    def tell_reaction(self, change, message, event):
        guild = message.channel.guild
        event |= {"channel_id": message.channel.id, "message_id": message.id}
        event |= {"guild_id": guild} if guild else {}
        intent = GUILD_REACTIONS if guild else DIRECT_REACTIONS
        self.dispatch(f"MESSAGE_REACTION_{change}", event, guild, intent)

    def member_json(self, user):
        roles = self.member_roles.get(user, [])
        return {"user": self.users[user], "roles": roles, "joined_at": LONG_AGO, "flags": 0}

    def guild_json(self, id):
        names = {role: name for name, role in self.roles.items()}
        rights = {id: EVERYONE} | dict.fromkeys(names, 0) | {self.roles["bot"]: INVITED}
        rights[self.roles["mod"]] = bits("manage_channels")
        inside = [each for each in self.channels.values() if each.guild == id]
        threads = [each for each in inside if each.parent and each.joined and not each.archived]
        return {
            "id": id,
            "name": "A server",
            "owner_id": "1",
            "unavailable": False,
            "preferred_locale": self.locale(id),
            "roles": [
                {"id": role, "name": names.get(role, "@everyone"), "permissions": str(allowed)}
                | ({"tags": {"bot_id": self.bot["id"]}} if role == self.roles["bot"] else {})
                for role, allowed in rights.items()
            ],
            "members": [self.member_json(self.bot["id"])],
            "channels": [self.channel_json(each) for each in inside if not each.parent],
            "threads": [self.channel_json(each) for each in threads],
        }

    def channel_json(self, channel):
        shape = {"id": channel.id, "type": channel.type, "name": channel.name, "flags": 0}
        if not channel.guild:
            return shape | {"recipients": [self.users[channel.name]]}
        shape["guild_id"] = channel.guild
        if not channel.parent:
            override = {"id": self.bot["id"], "type": 1}
            override |= {"allow": str(channel.granted), "deny": str(channel.denied)}
            shape |= {"bitrate": 64000, "user_limit": 0} if channel.type == VOICE else {}
            return shape | {"position": 0, "permission_overwrites": [override]}
        state = {"archived": channel.archived, "locked": channel.locked}
        return shape | {
            "parent_id": channel.parent.id,
            "owner_id": self.bot["id"],
            "message_count": len(channel.messages),
            "member_count": 1,
            "total_message_sent": len(channel.messages),
            "thread_metadata": state
            | {"auto_archive_duration": 1440, "archive_timestamp": LONG_AGO},
        }

    def attachment_json(self, name, content):
        id = self.new_id()
        self.uploads[id] = content
        url = f"{self.url}/attachments/{id}"
        shape = {"id": id, "filename": name, "size": len(content), "url": url, "proxy_url": url}
        return shape | {"content_type": mimetypes.guess_type(name)[0] or "text/plain"}

    @property
    def flags(self):
        """The application's. This one says that the message-content intent is switched on."""
        return self.gives_content << 19

    def message_json(self, message, readable=False, nested=False):
        """Without the privileged intent even the text of the bot's own webhook is blank."""
        mentioned = self.bot["id"] in message.pinged
        guild, author = message.channel.guild, message.author["id"]
        readable = (
            readable or mentioned or self.gives_content or not guild or author == self.bot["id"]
        )
        files = message.files.items() if readable else ()
        shape = {
            "id": message.id,
            "channel_id": message.channel.id,
            "type": 0,
            "flags": message.flags,
            "author": message.author,
            "content": message.content if readable else "",
            "components": _numbered(message.rows) if readable else [],
            "attachments": [self.attachment_json(*file) for file in files],
            "mentions": [self.users[id] for id in message.pinged if id in self.users],
            "mention_roles": [id for id in message.pinged if id in self.roles.values()],
            "embeds": message.embeds if readable else [],
            "timestamp": LONG_AGO,
            "edited_timestamp": None,
            **dict.fromkeys(("pinned", "mention_everyone", "tts"), False),
            "reactions": [
                self._tally_json(message, emoji)
                for emoji in dict.fromkeys(each[0] for each in message.reactions)
            ],
        }
        if other := self.messages.get(message.reply_to or message.forward):
            reference = {"channel_id": other.channel.id, "message_id": other.id}
            # The specification knows only a reply's reference, so a forward's is left out.
            if message.forward:
                snapshot = {"message": self.message_json(other, readable=True)}
                shape["message_snapshots"] = [snapshot] if readable else []
            elif not nested:
                shape["message_reference"] = reference | {"type": 0}
                shape |= {"type": 19, "referenced_message": self.message_json(other, nested=True)}
        if readable and not nested and (thread := self.channels.get(message.id)):
            shape["thread"] = self.channel_json(thread)
        if message.webhook:
            shape |= {"webhook_id": message.webhook, "application_id": self.application}
        elif guild:
            shape |= {"guild_id": guild, "member": self.member_json(author)}
        return shape

    def _tally_json(self, message, emoji):
        bursts = [burst for each, _, burst in message.reactions if each == emoji]
        return {
            "emoji": {"id": None, "name": emoji},
            "count": len(bursts),
            "count_details": {"burst": sum(bursts), "normal": len(bursts) - sum(bursts)},
            "burst_colors": [],
            "me_burst": False,
            "me": (emoji, self.bot["id"], False) in message.reactions,
        }

    def webhook_json(self, webhook):
        shape = {"id": webhook.id, "type": 1, "name": "A webhook", "token": webhook.token}
        shape |= {"channel_id": webhook.channel.id, "guild_id": webhook.channel.guild}
        shape |= {"application_id": self.application if webhook.ours else None, "avatar": None}
        maker = self.bot if webhook.ours else self.bot | {"id": "1", "bot": False}
        return shape | {"user": maker}


def _numbered(components, ids=None):
    """Discord gives each component an id, and leaves out what was sent as null."""
    ids = ids or itertools.count(1)
    return [
        {key: value for key, value in each.items() if value is not None}
        | {"id": next(ids)}
        | ({"components": _numbered(each["components"], ids)} if "components" in each else {})
        for each in components
    ]
