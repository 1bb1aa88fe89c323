"""What Slack holds: members, channels, messages and files."""

import asyncio
import itertools
import time
from dataclasses import dataclass, field

from testkit.standins.chat import Seen
from testkit.standins.slack import blocks

TEAM, BOT_USER, BOT_ID, BOT_NAME = "T0HOME", "U0HEARHEAR", "B0HEARHEAR", "hearhear"


@dataclass
class Posted(Seen):
    """A message that tests hold on to: later edits and reactions show in it."""

    channel: str = ""
    thread: str | None = None
    user: str = BOT_USER
    recipient: str | None = None
    payload: dict = field(default_factory=dict, repr=False)
    attached: list = field(default_factory=list, repr=False)
    reacted: dict = field(default_factory=dict, repr=False)
    """Members by Slack's name for the reaction."""

    def write(self, payload):
        self.payload = payload
        self.text = blocks.on_screen(payload)
        self.is_card = blocks.is_card(payload)
        self.versions.append(self.text)
        self.buttons = [button["text"]["text"] for button in blocks.buttons(payload)]
        self.pinged |= blocks.pinged(payload) if self.user == BOT_USER else set()

    def to_json(self, metadata=False):
        kept = ("text", "blocks", "username", *(["metadata"] if metadata else []))
        message = {"type": "message", "ts": self.id, "text": ""}
        message |= {key: self.payload[key] for key in kept if self.payload.get(key)}
        # A message under a persona names no user.
        message |= {"subtype": "bot_message"} if "username" in message else {"user": self.user}
        message |= {"bot_id": BOT_ID} if self.user == BOT_USER else {}
        message |= {"thread_ts": self.thread} if self.thread else {}
        return message | ({"files": self.attached} if self.attached else {})


@dataclass
class Channel:
    id: str
    name: str
    team: str
    creator: str
    kind: str = "public"
    """Or "private", "im" (with the bot), or "foreign" (a DM between two members)."""
    joined: bool = False
    archived: bool = False
    read_only: bool = False
    threadable: bool = True
    members: set = field(default_factory=set)
    locked: set = field(default_factory=set)
    messages: dict = field(default_factory=dict)

    def thread(self, ts):
        return [message for message in self.messages.values() if message.thread == ts]


class State:
    def __init__(self):
        self.users = {BOT_USER: {"id": BOT_USER, "name": BOT_NAME, "is_bot": True, "profile": {}}}
        self.channels = {}
        self.private = []
        """Every message that only one member could see."""
        self.answers = {}
        """The parts of each answer, by the key of the request."""
        self.files = {}
        self.views = {}
        self.homes = {}
        self.locales = {}
        """By the id of a member or a workspace."""
        self.statuses = []
        self.triggers = {}
        self.response_urls = {}
        self._numbers = itertools.count(1)
        self._clock = 0
        self._changed = asyncio.Event()

    def new_id(self, prefix):
        return f"{prefix}{next(self._numbers):08d}"

    def new_ts(self):
        self._clock = max(self._clock + 1, int(time.time() * 1e6))
        return f"{self._clock // 10**6}.{self._clock % 10**6:06d}"

    def changed(self):
        self._changed.set()
        self._changed = asyncio.Event()

    async def until(self, condition, seconds=60):
        """Wait for `condition()` to be truthy, and return it."""
        async with asyncio.timeout(seconds):
            while not (result := condition()):
                await self._changed.wait()
        return result

    def member(self, name, *, bot=False, admin=False):
        id = "U" + name.encode().hex().upper()
        profile = {"display_name": name, "real_name": name}
        user = {"id": id, "name": name, "is_bot": bot, "is_admin": admin, "profile": profile}
        return self.users.setdefault(id, user)["id"]

    def channel(self, name, *, kind="public", team=TEAM, joined=False, creator="mod"):
        prefix = "D" if kind in ("im", "foreign") else "C"
        id = f"{prefix}{team[1:]}{name.encode().hex()}".upper()
        made = Channel(id, name, team, self.member(creator), kind, joined or kind == "im")
        return self.channels.setdefault(id, made).id

    def store(self, channel, payload, *, user=BOT_USER, thread=None, recipient=None):
        author = payload.get("username") or self.users[user]["name"]
        message = Posted(self.new_ts(), author, "", channel=channel.id, thread=thread, user=user)
        message.avatar = payload.get("icon_url") or payload.get("icon_emoji")
        message.private, message.recipient = recipient is not None, recipient
        message.write(payload)
        if recipient:
            self.private.append(message)
        else:
            channel.messages[message.id] = message
        self.note_answer(message)
        self.changed()
        return message

    def note_answer(self, message):
        """The bot marks an answer's first block `key/part/parts`, which says when it is whole."""
        mark = (message.payload.get("blocks") or [{}])[0].get("block_id", "")
        key, *numbers = mark.partition(" ")[0].rsplit("/", 2)
        if key in self.answers and len(numbers) == 2:
            self.answers[key][int(numbers[0]), int(numbers[1])] = message

    def attach(self, message, file):
        message.files[file["name"]] = file["content"]
        message.attached.append({key: value for key, value in file.items() if key != "content"})

    def react(self, message, name, shown, user, remove=False):
        """Whether anything changed."""
        members = message.reacted.setdefault(name, [])
        if (user in members) != remove:
            return False
        seen = message.reactions.setdefault(shown, set())
        (members.remove if remove else members.append)(user)
        (seen.discard if remove else seen.add)(user)
        if not seen:
            del message.reactions[shown]
        self.changed()
        return True
