"""The routes for the application, channels, threads, reactions and webhooks."""

import re
import secrets

from aiohttp import web

from testkit.standins.discord import rules
from testkit.standins.discord.rules import Refusal
from testkit.standins.discord.traffic import API, BODY, FILES
from testkit.standins.discord.world import FORUM, INVITED, PUBLIC_THREAD, TEXT, Channel, Webhook

BOT_PINGS = ("users", "roles", "everyone")


class Rest:
    def __init__(self, world, gateway, shards):
        self.world, self.gateway, self.shards = world, gateway, shards
        self.logins_left = 1000
        self.portal = {"bot_require_code_grant": False, "interactions_endpoint_url": None}
        self.granted = INVITED
        self._nonces = {}

    def routes(self):
        channel, hook = "/channels/{channel}", "/webhooks/{webhook}/{token}"
        message = channel + "/messages/{message}"
        table = [
            ("GET", "/users/@me", self.user),
            ("GET", "/users/@me/guilds", self.guilds),
            ("GET", "/oauth2/applications/@me", self.application),
            ("GET", "/gateway/bot", self.gateway_address),
            ("PUT", "/applications/{application}/commands", self.set_commands),
            ("GET", channel, self.get_channel),
            ("PATCH", channel, self.edit_thread),
            ("GET", channel + "/messages", self.history),
            ("POST", channel + "/messages", self.send),
            ("POST", channel + "/typing", self.typing),
            ("GET", message, self.get_message),
            ("PATCH", message, self.edit),
            ("DELETE", message, self.delete),
            ("POST", message + "/threads", self.start_thread),
            ("PUT", message + "/reactions/{emoji}/@me", self.react),
            ("GET", message + "/reactions/{emoji}", self.reactors),
            ("GET", channel + "/webhooks", self.list_webhooks),
            ("POST", channel + "/webhooks", self.create_webhook),
            ("POST", hook, self.execute),
            ("*", hook + "/messages/{message}", self.webhook_message),
        ]
        return [web.route(method, API + path, handler) for method, path, handler in table]

    async def user(self, request):
        return self.world.bot | {"mfa_enabled": False, "locale": "en-US"}

    async def guilds(self, request):
        shape = {
            "icon": None,
            "banner": None,
            "owner": False,
            "permissions": str(self.granted),
            "features": [],
        }
        return [shape | {"id": id, "name": name} for name, id in self.world.guilds.items()]

    async def application(self, request):
        shape = {"id": self.world.application, "name": "hearhear", "description": "", "icon": None}
        shape |= dict.fromkeys(("type", "team", "role_connections_verification_url"))
        shape |= {
            "flags": self.world.flags,
            "flags_new": str(self.world.flags),
            "explicit_content_filter": 0,
        }
        shape |= {"redirect_uris": [], "eligible_oauth2_scopes": []}
        shape |= {
            f"approximate_{n}_count": 0 for n in ("guild", "user_install", "user_authorization")
        }
        return shape | self.portal | {"bot_public": True, "owner": self.world.bot, "verify_key": ""}

    async def gateway_address(self, request):
        limit = {"total": 1000, "remaining": self.logins_left}
        limit |= {"reset_after": 86_400_000, "max_concurrency": 16}
        return {"url": self.gateway.url, "shards": self.shards, "session_start_limit": limit}

    async def set_commands(self, request):
        if request.match_info["application"] != self.world.application:
            raise Refusal(403, 50001, "Missing Access")
        rules.check_commands(request[BODY])
        self.world.commands = [
            {"description": "", "default_member_permissions": None, "version": "1"}
            | command
            | {"id": self.world.new_id(), "application_id": self.world.application}
            for command in request[BODY]
        ]
        return self.world.commands

    def _channel(self, request, *permissions):
        channel = self.world.channel(request.match_info["channel"])
        self.world.need(channel, *permissions)
        return channel

    def _message(self, request, *permissions):
        channel = self._channel(request, *permissions)
        return self.world.message(channel, request.match_info["message"])

    def _writable(self, request):
        channel = self._channel(request, *(["attach_files"] if request[FILES] else []))
        self.world.need(channel, "send_messages_in_threads" if channel.parent else "send_messages")
        return channel

    async def get_channel(self, request):
        return self.world.channel_json(self._channel(request))

    async def edit_thread(self, request):
        """Without Manage Threads, the bot may reopen any thread, and rename its own."""
        channel, body = self._writable(request), request[BODY]
        if body == {"archived": False}:
            self.world.reopen(channel)
        elif body.keys() == {"name"} and self._opened_by_bot(channel):
            self.world.need_awake(channel)
            rules.check_thread_name(body["name"])
            channel.name = body["name"]
        else:
            raise Refusal(403, 50013, "Missing Permissions")
        return self.world.channel_json(channel)

    def _opened_by_bot(self, thread):
        """Members' threads have a name of their own in this stand-in."""
        return thread.parent and thread.name != "A thread"

    async def history(self, request):
        channel, query = self._channel(request), request.query
        limit = int(query.get("limit", 50))
        rules.require(1 <= limit <= 100, "limit", "Must be 100 or less.")
        if not self.world.permissions(channel) & rules.bits("read_message_history"):
            return []
        after, before = int(query.get("after", 0)), int(query.get("before", 1 << 63))
        found = [each for id, each in channel.messages.items() if after < int(id) < before]
        found = found[:limit] if "after" in query else found[-limit:]
        return [self.world.message_json(each) for each in reversed(found)]

    async def typing(self, request):
        self._writable(request)

    async def send(self, request):
        world, channel, body = self.world, self._writable(request), request[BODY]
        rules.require(len(body.get("nonce", "")) <= 25, "nonce", "Must be 25 or fewer in length.")
        if body.get("enforce_nonce") and body["nonce"] in self._nonces:
            return world.message_json(self._nonces[body["nonce"]])
        reply_to = None
        if reference := body.get("message_reference"):
            world.need(channel, "read_message_history")
            reply_to = str(reference["message_id"])
        message = world.post(channel, world.bot, body, request[FILES], BOT_PINGS, reply_to=reply_to)
        allowed = body.get("allowed_mentions", {"replied_user": True})
        if reply_to in channel.messages and allowed.get("replied_user"):
            message.pinged.add(channel.messages[reply_to].author["id"])
        self._nonces[body.get("nonce")] = message
        return world.message_json(message)

    async def get_message(self, request):
        return self.world.message_json(self._message(request, "read_message_history"))

    async def edit(self, request):
        message = self._message(request)
        if message.author is not self.world.bot:
            raise Refusal(403, 50005, "Cannot edit a message authored by another user")
        self.world.need_awake(message.channel)
        self.world.write(message, request[BODY], request[FILES], BOT_PINGS)
        return self.world.message_json(message)

    async def delete(self, request):
        message = self._message(request)
        if message.author is not self.world.bot:
            self.world.need(message.channel, "manage_messages")
        self.world.need_awake(message.channel)
        self.world.remove(message)

    async def start_thread(self, request):
        message, name = self._message(request, "create_public_threads"), request[BODY]["name"]
        parent = message.channel
        if code := self.world.thread_refusal:
            raise Refusal(400, code, "No thread can be made")
        if parent.type != TEXT:
            raise Refusal(400, 50024, "Cannot execute action on this channel type")
        if message.id in self.world.channels:
            raise Refusal(400, 160004, "A thread has already been created for this message")
        rules.check_thread_name(name)
        if any(word in name for word in self.world.blocked_words):
            raise Refusal(400, 200001, "Title was blocked by automatic moderation")
        thread = Channel(message.id, name, PUBLIC_THREAD, parent.guild, parent)
        return self.world.channel_json(self.world.add_channel(thread))

    async def react(self, request):
        message, emoji = self._message(request, "read_message_history"), request.match_info["emoji"]
        if emoji.isascii() or re.fullmatch("\\d\u20e3", emoji):
            raise Refusal(400, 10014, "Unknown Emoji")
        present = {each[0] for each in message.reactions}
        if emoji not in present:
            self.world.need(message.channel, "add_reactions")
            if len(present) >= 20:
                raise Refusal(403, 30010, "Maximum number of reactions reached (20)")
        self.world.need_awake(message.channel)
        self.world.react(message, emoji, self.world.bot["id"])

    async def reactors(self, request):
        message, query = self._message(request, "read_message_history"), request.query
        limit = int(query.get("limit", 25))
        rules.require(1 <= limit <= 100, "limit", "Must be 100 or less.")
        wanted = (request.match_info["emoji"], query.get("type") == "1")
        ids = sorted(
            int(user) for emoji, user, burst in message.reactions if (emoji, burst) == wanted
        )
        return [self.world.users[str(id)] for id in ids if id > int(query.get("after", 0))][:limit]

    def _webhooks(self, request):
        channel = self._channel(request, "manage_webhooks")
        if channel.parent or not channel.guild:
            raise Refusal(400, 50024, "Cannot execute action on this channel type")
        return channel, [each for each in self.world.webhooks.values() if each.channel is channel]

    async def list_webhooks(self, request):
        return [self.world.webhook_json(each) for each in self._webhooks(request)[1]]

    async def create_webhook(self, request):
        channel, present = self._webhooks(request)
        rules.check_webhook_name(request[BODY]["name"], "name")
        if len(present) >= 15:
            raise Refusal(400, 30007, "Maximum number of webhooks reached (15)")
        webhook = Webhook(self.world.new_id(), secrets.token_urlsafe(32), channel)
        self.world.webhooks[webhook.id] = webhook
        return self.world.webhook_json(webhook)

    def _webhook(self, request):
        """The webhook, and the channel or thread that the call is aimed at."""
        webhook = self.world.webhooks.get(request.match_info["webhook"])
        if webhook is None:
            raise Refusal(404, 10015, "Unknown Webhook")
        if webhook.token != request.match_info["token"]:
            raise Refusal(401, 50027, "Invalid Webhook Token")
        if "thread_id" not in request.query:
            return webhook, webhook.channel
        thread = self.world.channels.get(request.query["thread_id"])
        if thread is None or thread.parent is not webhook.channel:
            raise Refusal(400, 10003, "Unknown Channel")
        return webhook, thread

    async def execute(self, request):
        (webhook, channel), body = self._webhook(request), request[BODY]
        if channel.type == FORUM:
            raise Refusal(400, 220001, "Webhooks posted to forum channels must have a thread_id")
        name, avatar = body.get("username", "A webhook"), body.get("avatar_url")
        rules.check_webhook_name(name, "username")
        rules.require(re.match("https?://", avatar or "https://"), "avatar_url", "Not a URL.")
        author = self.world.bot | {"id": webhook.id, "username": name.strip()}
        message = self.world.post(
            channel, author, body, request[FILES], webhook=webhook.id, avatar=avatar
        )
        waits = request.query.get("wait") in ("1", "true")
        return self.world.message_json(message, readable=True) if waits else None

    async def webhook_message(self, request):
        webhook, channel = self._webhook(request)
        message = self.world.message(channel, request.match_info["message"])
        if message.webhook != webhook.id:
            raise Refusal(404, 10008, "Unknown Message")
        if request.method != "GET":
            self.world.need_awake(channel)
        if request.method == "DELETE":
            return self.world.remove(message)
        if request.method == "PATCH":
            self.world.write(message, request[BODY], request[FILES])
        return self.world.message_json(message, readable=True)
