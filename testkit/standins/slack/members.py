"""What members do in Slack, as `testkit.standins.chat` describes it, and what only Slack has."""

import re
import time
from dataclasses import dataclass, field, replace

from hearhear.bot.commands import COMMANDS
from testkit.standins.chat import Seen
from testkit.standins.slack import blocks
from testkit.standins.slack.server import SlackServer
from testkit.standins.slack.state import BOT_NAME, BOT_USER, TEAM
from testkit.standins.slack.web_api import EMOJI

TONES = {chr(0x1F3FB + n): f"::skin-tone-{n + 2}" for n in range(5)}
NAMES = {shown.replace("\ufe0f", ""): name for name, shown in EMOJI.items()}
QUOTES = ('""', "“”", "«»", "''")


@dataclass
class Form(Seen):
    """An open modal. Its text is its labels, or the errors that kept it open."""

    view: dict = field(default_factory=dict, repr=False)
    channel: str = ""
    member: str = ""

    @property
    def inputs(self):
        return {b["block_id"]: b for b in self.view["blocks"] if b["type"] == "input"}


class SlackStandin(SlackServer):
    """The bot starts outside every channel, and "mod" is the creator of each."""

    async def connected(self):
        await self.until(self.envelopes.is_connected)

    async def until(self, condition, seconds=60):
        return await self.state.until(condition, seconds)

    async def drop_connection(self, politely=False):
        await self.envelopes.drop(politely)

    def channel(self, name, **details):
        return self.state.channel(name, **details)

    def direct(self, member, team=TEAM):
        """A member's DM with the bot."""
        return self.state.channel(f"@{member}", kind="im", creator=member, team=team)

    def member(self, name, **details):
        return self.state.member(name, **details)

    def set_language(self, language, member="ann"):
        self.state.locales[self.member(member)] = language

    def set_server_language(self, language, team=TEAM):
        self.state.locales[team] = language

    def group(self, name):
        id = "S" + name.encode().hex().upper()
        return id, f"<!subteam^{id}|@{name}>"

    def messages(self, channel, thread=None):
        return self.state.channels[channel].thread(thread)

    def delete_message(self, message):
        self.state.channels[message.channel].messages.pop(message.id, None)

    def crowd(self, message, emoji, members):
        """Reactions of which the bot is not told, as while it is down."""
        message.reacted.setdefault(NAMES[emoji], []).extend(map(self.member, members))

    def lock_thread(self, channel, thread):
        self.state.channels[channel].locked.add(thread)

    def say(self, text, *, channel, member="ann", thread=None, files=None):
        """An ordinary message, of which the bot is not told."""
        where, user = self.state.channels[channel], self.member(member)
        message = self.state.store(where, {"text": encoded(text)}, user=user, thread=thread)
        for name, content in (files or {}).items():
            self.state.attach(message, self.upload(name, content))
        return message

    async def command(self, name, arguments=None, *, channel, member="ann", thread=None):
        line = typed(name, arguments or {})
        if thread:
            return await self.mention(
                f"{name} {line}", channel=channel, member=member, thread=thread
            )
        slash = f"/{name}" if f"/{name}" in self._slash_commands() else f"/hearhear {name}"
        return await self.slash(f"{slash} {line}", channel=channel, member=member)

    def _slash_commands(self):
        return [entry["command"] for entry in self.manifest["features"]["slash_commands"]]

    async def slash(self, line, *, channel, member="ann"):
        """Type a whole line, such as `/debate Cats rounds: 3`. The answer may be a `Form`."""
        command, _, text = line.partition(" ")
        assert command in self._slash_commands(), f"{command} is not in the app's manifest"
        user = self.member(member)
        payload = {
            "command": command,
            "text": encoded(text.strip()),
            "team_id": self.state.channels[channel].team,
            "channel_id": channel,
            "user_id": user,
            "user_name": member,
            "response_url": self.response_url(channel, user),
        }
        return await self._interact("slash_commands", payload, channel, member)

    async def mention(self, text, *, channel, member="ann", thread=None, files=None):
        where = self.state.channels[channel]
        # Slack offers to invite an app that is mentioned where it is not, and people accept.
        where.joined = True
        direct = where.kind == "im"
        line = text if direct else f"<@{BOT_USER}> {text}"
        message = self.say(line, channel=channel, member=member, thread=thread, files=files)
        event = message.to_json() | {"channel": channel}
        event |= {"channel_type": "im"} if direct else {"type": "app_mention"}
        event |= {"parent_user_id": where.messages[thread].user} if thread else {}
        event |= {"subtype": "file_share"} if direct and files else {}
        key, started = f"slack:{channel}:{message.id}", time.monotonic()
        self.state.answers[key] = {}
        await self.envelopes.publish(where.team, event)
        return await self._outcome(key, None, channel, member, message.id, started)

    async def press(self, message, label, *, member="ann", form=None):
        button = blocks.buttons(message.payload)[message.buttons.index(label)]
        container = {"type": "message", "message_ts": message.id, "is_ephemeral": message.private}
        container |= {"thread_ts": message.thread} if message.thread else {}
        original = next((m for m in self.state.private if m.id == message.id), None)
        original = original or self.state.channels[message.channel].messages[message.id]
        payload = self._interaction("block_actions", original, member)
        payload |= {"container": container, "actions": [button | {"block_id": "buttons"}]}
        answer = await self._interact("interactive", payload, message.channel, member)
        return await self.submit(answer, form) if isinstance(answer, Form) and form else answer

    async def home(self, member):
        """The text of the app's Home tab, as that member opens it."""
        user = self.member(member)
        await self.envelopes.publish(TEAM, {"type": "app_home_opened", "user": user, "tab": "home"})
        await self.until(lambda: user in self.state.homes)
        return blocks.on_screen(self.state.homes.pop(user))

    async def shortcut(self, message, name="Debate this", *, member="ann"):
        entry = next(s for s in self.manifest["features"]["shortcuts"] if s["name"] == name)
        payload = self._interaction("message_action", message, member)
        payload |= {"callback_id": entry["callback_id"], "message_ts": message.id}
        if self.messages(message.channel, message.id):
            payload["message"]["thread_ts"] = message.id
        return await self._interact("interactive", payload, message.channel, member)

    async def submit(self, form, values=None):
        """Fill a form in by argument name (files as `{name: bytes}`); the rest stays as it is."""
        values = values or {}
        assert set(values) <= set(form.inputs), f"The form has only {list(form.inputs)}"
        state = {
            id: {block["element"]["action_id"]: self._entered(block, values.get(id))}
            for id, block in form.inputs.items()
        }
        payload = {
            "type": "view_submission",
            "team": {"id": self.state.channels[form.channel].team},
            "user": {"id": self.member(form.member), "username": form.member},
            "view": form.view | {"state": {"values": state}},
        }
        return await self._interact("interactive", payload, form.channel, form.member, form)

    def _entered(self, block, value):
        element = block["element"]
        kind, options = element["type"], {o["value"]: o for o in element.get("options", [])}
        if kind == "file_input":
            files = [self.upload(name, content) for name, content in (value or {}).items()]
            entry = {"files": [{k: v for k, v in f.items() if k != "content"} for f in files]}
        elif kind == "checkboxes":
            ticked = list(options.values()) if value else []
            initial = element.get("initial_options", [])
            entry = {"selected_options": initial if value is None else ticked}
        elif kind == "users_select":
            entry = {"selected_user": value}
        elif kind == "static_select":
            initial = element.get("initial_option")
            entry = {"selected_option": initial if value is None else options[spelled(value)]}
        else:
            entry = {"value": element.get("initial_value") if value is None else str(value)}
            assert len(entry["value"] or "") <= element.get("max_length", 3000)
        assert block.get("optional") or any(entry.values()), f"{block['block_id']} is required"
        return {"type": kind, **entry}

    async def react(self, message, emoji, *, member, remove=False, bot=False, name=None):
        """`name` overrides Slack's name for it, as a client that sends an alias would."""
        where, user = self.state.channels[message.channel], self.member(member, bot=bot)
        tone = "".join(TONES.get(character, "") for character in emoji)
        name = name or NAMES["".join(c for c in emoji if c not in TONES and c != "\ufe0f")] + tone
        if self.state.react(where.messages[message.id], name, emoji, user, remove):
            item = {"type": "message", "channel": where.id, "ts": message.id}
            event = {"type": "reaction_removed" if remove else "reaction_added", "item": item}
            event |= {"user": user, "reaction": name}
            event |= {} if "username" in message.payload else {"item_user": message.user}
            await self.envelopes.publish(where.team, event, retried=False)

    def _interaction(self, kind, message, member):
        user = self.member(member)
        source = message if kind == "block_actions" else None
        return {
            "type": kind,
            "team": {"id": self.state.channels[message.channel].team},
            "user": {"id": user, "username": member},
            "channel": {"id": message.channel},
            "response_url": self.response_url(message.channel, user, source),
        } | ({} if message.private else {"message": message.to_json()})

    async def _interact(self, kind, payload, channel, member, form=None):
        await self.connected()
        trigger, since, started = self.state.new_id("trig"), self.state.new_ts(), time.monotonic()
        self.state.triggers[trigger] = started
        key = f"slack:{trigger}"
        self.state.answers[key] = {}
        acknowledgement = await self.envelopes.send(kind, payload | {"trigger_id": trigger})
        if errors := acknowledgement.get("errors"):
            assert set(errors) <= set(form.inputs)
            return replace(form, text="\n".join(errors.values()))
        if text := acknowledgement.get("text"):
            return Seen(trigger, BOT_NAME, text, private=True)
        return await self._outcome(key, trigger, channel, member, since, started)

    async def _outcome(self, key, trigger, channel, member, since, started):
        waited, parts, views = time.monotonic() - started, self.state.answers[key], self.state.views
        await self.until(lambda: trigger in views or any(n == total for n, total in parts))
        del self.state.answers[key]
        if view := views.get(trigger):
            labels = "\n".join(b["label"]["text"] for b in view["blocks"] if "label" in b)
            form = Form(view["id"], BOT_NAME, labels, private=True, acknowledged_in=waited)
            return replace(form, view=view, channel=channel, member=member)
        ordered = [parts[number] for number in sorted(parts)]
        last, team = ordered[-1], self.state.channels[channel].team
        # Slack has no private files in a channel: they come by DM.
        beside = (self.direct(member, team), None) if last.private else (channel, last.thread)
        shares = [m for m in self.messages(*beside) if m.id > since and m.user == BOT_USER]
        return replace(
            last,
            text="\n\n".join(part.text for part in ordered),
            pinged=set().union(*(part.pinged for part in ordered)),
            files={name: content for share in shares for name, content in share.files.items()},
            acknowledged_in=waited,
        )


def spelled(value):
    return {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)


def typed(name, arguments):
    """The first argument goes without its name, and quotes are used only where needed."""
    first = [parameter.name for parameter in COMMANDS[name].parameters[:1]]
    words = []
    for key in sorted(arguments, key=lambda key: key not in first):
        value = spelled(arguments[key])
        plain = r"[^:=\"“«'—–]*\w[^:=\"“«—–]*" if key in first else r"[\w.:/-]+"
        if not re.fullmatch(plain, value) or "--" in value:
            opening, closing = next((q for q in QUOTES if not set(q) & set(value)), QUOTES[2])
            words.append(f"{key}:{opening}{value}{closing}")
        else:
            words.append(value if key in first else f"{key}:{value}")
    return " ".join(words)


def encoded(text):
    """As Slack's composer sends it: mentions and links in angle brackets, the rest escaped."""
    pieces = re.split(r"(<[@!#][\w^]+(?:\|[^<>]*)?>|https?://[^\s<>\"”»]*[\w/])", text)
    return "".join(
        blocks.escape(piece) if n % 2 == 0 else f"<{blocks.escape(piece.strip('<>'))}>"
        for n, piece in enumerate(pieces)
    )
