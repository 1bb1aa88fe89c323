"""The Web API's methods, each with the scope, the allowance and the refusals of the real one."""

import asyncio
import json
import re
import time

from testkit.standins.slack import blocks
from testkit.standins.slack.blocks import Refusal, require
from testkit.standins.slack.state import BOT_ID, BOT_NAME, BOT_USER

# Method: the scope it needs ("*" stands for the channel's kind), and calls a minute.
METHODS = {
    "auth.test": (None, 600),
    "chat.postMessage": ("chat:write", 60),
    "chat.postEphemeral": ("chat:write", 100),
    "chat.update": ("chat:write", 50),
    "chat.delete": ("chat:write", 50),
    "conversations.info": ("*:read", 50),
    "conversations.join": ("channels:join", 50),
    "conversations.open": ("im:write", 50),
    "conversations.history": ("*:history", 50),
    "conversations.replies": ("*:history", 50),
    "reactions.add": ("reactions:write", 50),
    "reactions.get": ("reactions:read", 50),
    "files.info": ("files:read", 100),
    "users.info": ("users:read", 100),
    "users.list": ("users:read", 20),
    "users.conversations": ("channels:read", 50),
    "assistant.threads.setStatus": ("chat:write", 600),
    "views.publish": (None, 100),
    "views.open": (None, 100),
    "files.getUploadURLExternal": ("files:write", 100),
    "files.completeUploadExternal": ("files:write", 100),
    "files.delete": ("files:write", 50),
}
SCOPE_FAMILIES = {"public": "channels", "private": "groups", "im": "im", "foreign": "im"}
NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
EMOJI = {"+1": "👍", "-1": "👎", "keycap_ten": "🔟", "tada": "🎉", "eyes": "👀", "heart": "❤️"}
EMOJI |= {name: f"{n}\ufe0f\u20e3" for n, name in enumerate(NUMBERS, 1)}
EMOJI |= {"red_circle": "🔴", "large_blue_circle": "🔵", "a": "🅰️", "b": "🅱️", "zero": "0️⃣"}
ALIASES = {"thumbsup": "+1", "thumbsdown": "-1"}
PAGE = 100


def truthy(value):
    return value in (True, 1, "1", "true")


class WebApi:
    """One call, made with one workspace's token."""

    def __init__(self, slack, team, arguments):
        self.slack, self.state, self.team, self.args = slack, slack.state, team, arguments
        for name in ("blocks", "metadata", "view", "files"):
            if isinstance(arguments.get(name), str):
                arguments[name] = json.loads(arguments[name])

    def call(self, method):
        scope = METHODS[method][0]
        if scope and scope.startswith("*"):
            scope = scope.replace("*", SCOPE_FAMILIES[self._channel().kind])
        self._need(scope)
        return getattr(self, method.replace(".", "_"))()

    def _need(self, scope):
        if scope and scope not in self.slack.scopes:
            raise Refusal("missing_scope", needed=scope, provided=",".join(self.slack.scopes))
        self.slack.scopes_used.add(scope)

    def _channel(self, key="channel"):
        channel = self.state.channels.get(self.args.get(key))
        require(channel and channel.team == self.team, "channel_not_found")
        require(channel.joined or channel.kind == "public", "channel_not_found")
        return channel

    def _entered(self, key="channel"):
        channel = self._channel(key)
        require(channel.joined, "not_in_channel")
        return channel

    def _writable(self, key="channel"):
        channel = self._entered(key)
        require(not channel.archived, "is_archived")
        require(not channel.read_only, "restricted_action_read_only_channel")
        locked = self.args.get("thread_ts") in channel.locked
        require(not locked, "restricted_action_thread_locked")
        return channel

    def _message(self, key):
        message = self._entered().messages.get(self.args.get(key))
        require(message, "message_not_found")
        return message

    def _thread(self, channel):
        """Slack posts a reply to a message that is gone in the channel instead."""
        parent = channel.messages.get(self.args.get("thread_ts"))
        return parent and (parent.thread or parent.id)

    def _content(self):
        args = self.args
        require(args.get("text") or args.get("blocks"), "no_text")
        require(len(args.get("text") or "") <= 4000, "msg_too_long")
        blocks.check_message(args.get("blocks") or [])
        require(self.slack.takes_cards or not blocks.is_card(args))
        if metadata := args.get("metadata"):
            named = re.fullmatch(r"[\w-]+", metadata["event_type"])
            require(named and "event_payload" in metadata, "invalid_metadata_format")
        return dict(args)

    def auth_test(self):
        url = f"https://{self.team.lower()}.slack.com/"
        ids = {"team_id": self.team, "user_id": BOT_USER, "bot_id": BOT_ID}
        ids |= {"enterprise_id": self.slack.enterprise} if self.slack.enterprise else {}
        return {"url": url, "team": "Acme", "user": BOT_NAME, **ids}

    def chat_postMessage(self):
        channel, content = self._writable(), self._content()
        if "username" in content:
            if self.slack.ignores_personas:
                content = without_persona(content)
            else:
                self._need("chat:write.customize")
                name = content["username"]
                fits = 0 < len(name) <= 80 and name not in self.slack.refused_names
                require(fits, "invalid_arguments")
        if not self.slack.keeps_metadata:
            content.pop("metadata", None)
        message = self.state.store(channel, content, thread=self._thread(channel))
        return {"channel": channel.id, "ts": message.id, "message": message.to_json(True)}

    def chat_postEphemeral(self):
        channel, user = self._entered(), self.args["user"]
        require(not channel.archived, "is_archived")
        thread = self.args.get("thread_ts")
        # One that is sent to a thread without replies is accepted, and never shown.
        if thread and not channel.thread(thread):
            return {"message_ts": self.state.new_ts()}
        message = self.state.store(channel, self._content(), thread=thread, recipient=user)
        return {"message_ts": message.id}

    def chat_update(self):
        message = self._message("ts")
        require(not self._channel().archived, "is_inactive")
        require(message.user == BOT_USER, "cant_update_message")
        kept = {key: message.payload.get(key) for key in ("blocks", "metadata")}
        message.write(without_persona(kept | self._content()))
        message.author, message.avatar = BOT_NAME, None
        shown = {"text": message.payload.get("text", ""), "message": message.to_json()}
        return {"channel": message.channel, "ts": message.id, **shown}

    def chat_delete(self):
        message = self._message("ts")
        require(message.user == BOT_USER, "cant_delete_message")
        del self._channel().messages[message.id]
        return {"channel": message.channel, "ts": message.id}

    def conversations_info(self):
        channel = self._channel()
        locale = self._locale(channel.team)
        if channel.kind == "im":
            return {"channel": {"id": channel.id, "is_im": True, "user": channel.creator} | locale}
        flags = {"is_member": channel.joined, "is_archived": channel.archived, "is_im": False}
        flags |= {"is_private": channel.kind == "private", "is_read_only": channel.read_only}
        flags |= {"is_non_threadable": not channel.threadable} | locale
        return {
            "channel": {"id": channel.id, "name": channel.name, "creator": channel.creator, **flags}
        }

    def conversations_join(self):
        channel = self._channel()
        require(channel.kind == "public", "method_not_supported_for_channel_type")
        require(not channel.archived, "is_archived")
        channel.joined = True
        return {"channel": {"id": channel.id}}

    def conversations_open(self):
        name = self.state.users[self.args["users"]]["name"]
        return {"channel": {"id": self.slack.direct(name, team=self.team)}}

    def conversations_history(self):
        actions = {"channel_actions_ts": None, "channel_actions_count": 0}
        return self._page(self._entered().thread(None)[::-1], []) | actions

    def conversations_replies(self):
        channel, ts = self._entered(), self.args["ts"]
        require(ts in channel.messages, "thread_not_found")
        return self._page(channel.thread(ts), [channel.messages[ts]])

    def _page(self, messages, always):
        args, start = self.args, int(self.args.get("cursor") or 0)
        oldest, latest = args.get("oldest") or "0", args.get("latest") or "9"
        edges = (oldest, latest) if truthy(args.get("inclusive")) else ()
        within = [m for m in messages if oldest < m.id < latest or m.id in edges]
        end = start + min(int(args.get("limit", PAGE)), self.slack.page_size)
        metadata = truthy(args.get("include_all_metadata"))
        return {
            "messages": [message.to_json(metadata) for message in always + within[start:end]],
            "has_more": end < len(within),
            "response_metadata": {"next_cursor": str(end) if end < len(within) else ""},
        }

    def reactions_add(self):
        message, name = self._message("timestamp"), self.args["name"]
        name = ALIASES.get(name, name)
        require(name in EMOJI, "invalid_name")
        require(self.state.react(message, name, EMOJI[name], BOT_USER), "already_reacted")
        return {}

    def reactions_get(self):
        message, most = (
            self._message("timestamp"),
            self.slack.most_reactors_named if truthy(self.args.get("full")) else 2,
        )
        reactions = [
            {"name": name, "users": users[:most], "count": len(users)}
            for name, users in message.reacted.items()
            if users
        ]
        found = message.to_json() | ({"reactions": reactions} if reactions else {})
        return {"type": "message", "channel": message.channel, "message": found}

    def users_info(self):
        require(self.args["user"] in self.state.users, "user_not_found")
        return {"user": self.state.users[self.args["user"]] | self._locale(self.args["user"])}

    def _locale(self, id):
        asked = str(self.args.get("include_locale")).lower() in ("1", "true")
        return {"locale": self.state.locales.get(id, "en-US")} if asked else {}

    def users_list(self):
        start, users = int(self.args.get("cursor") or 0), list(self.state.users.values())
        require("limit" in self.args, "limit_required")
        end = start + min(int(self.args["limit"]), 1000)
        cursor = {"next_cursor": str(end) if end < len(users) else ""}
        return {"members": users[start:end], "cache_ts": 0, "response_metadata": cursor}

    def users_conversations(self):
        """A private conversation is listed only if the bot is in it too."""
        ours = (c for c in self.state.channels.values() if c.team == self.team)
        visible = (c for c in ours if c.joined or c.kind == "public")
        return {"channels": [{"id": c.id} for c in visible if self.args["user"] in c.members]}

    def assistant_threads_setStatus(self):
        self._entered("channel_id")
        self.state.statuses.append((self.args["thread_ts"], self.args["status"]))
        return {}

    def views_publish(self):
        require(self.slack.manifest["features"]["app_home"].get("home_tab_enabled"), "not_enabled")
        view = self.args["view"]
        require(view["type"] == "home" and len(view["blocks"]) <= 100, "invalid_arguments")
        blocks.check_blocks(view["blocks"])
        self.state.homes[self.args["user_id"]] = view
        return {"view": view}

    def views_open(self):
        trigger = self.args["trigger_id"]
        require(trigger not in self.state.views, "exchanged_trigger_id")
        age = time.monotonic() - self.state.triggers.get(trigger, float("-inf"))
        require(age < self.slack.patience, "expired_trigger_id")
        blocks.check_view(self.args["view"])
        self.state.views[trigger] = self.args["view"] | {"id": self.state.new_id("V")}
        return {"view": self.state.views[trigger]}

    def files_getUploadURLExternal(self):
        require(int(self.args["length"]) > 0, "invalid_arguments")
        id = self.slack.upload(self.args["filename"], b"")["id"]
        return {"file_id": id, "upload_url": f"{self.slack.url}/upload/{id}"}

    def files_completeUploadExternal(self):
        channel = self._writable("channel_id")
        files = [self.state.files.get(file["id"]) for file in self.args["files"]]
        require(all(file and file["content"] for file in files), "file_not_found")

        def share():
            message = self.state.store(channel, {}, thread=self._thread(channel))
            for file in files:
                self.state.attach(message, file)
                file["shares"] = {"public": {channel.id: [{"ts": message.id}]}}

        if self.slack.share_delay:
            asyncio.get_running_loop().call_later(self.slack.share_delay, share)
        else:
            share()
        return {"files": [{"id": file["id"]} for file in files]}

    def files_info(self):
        file = self.state.files.get(self.args["file"])
        require(file, "file_not_found")
        return {"file": {key: value for key, value in file.items() if key != "content"}}

    def files_delete(self):
        file = self.state.files.pop(self.args["file"], None)
        require(file, "file_not_found")
        for channel in self.state.channels.values():
            for message in list(channel.messages.values()):
                if any(attached["id"] == file["id"] for attached in message.attached):
                    del channel.messages[message.id]
        return {}


def without_persona(content):
    return {k: v for k, v in content.items() if k not in ("username", "icon_url", "icon_emoji")}
