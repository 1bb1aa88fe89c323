"""The HTTP side of the stand-in: tokens, rate limits, faults and the addresses it hands out."""

import json
import math
import mimetypes
import random
import time
from base64 import b64encode
from collections import Counter

from aiohttp import web

from hearhear.adapters.slack.setup.manifest import manifest
from hearhear.settings import Settings
from testkit.standins.slack import blocks
from testkit.standins.slack.blocks import Refusal, require
from testkit.standins.slack.envelopes import Envelopes
from testkit.standins.slack.state import BOT_USER, TEAM, State
from testkit.standins.slack.web_api import METHODS, PAGE, WebApi, without_persona
from testkit.standins.specs import SpecCheck, slack_faults

BOT_TOKEN, APP_TOKEN = "xoxb-standin-home", "xapp-standin"
CLIENT_ID, CLIENT_SECRET = "1234.5678", "standin-client-secret"
FAULTS = ("429", "500", "hang up", "500 after", "hang up after")
POST_BURST = 5


class SlackServer:
    """`speed` multiplies every allowance: 1 is Slack's own, and None lifts the limits."""

    platform = "slack"

    def __init__(self, *, speed=200, commands="", port=0, distributed=False):
        self.distributed = distributed
        """Outside the Marketplace, an app reads 15 messages of a thread a minute."""
        self.enterprise = None
        """Its Enterprise Grid organisation. There, a file's address redirects."""
        self.share_delay = 0
        """Seconds between a file's upload and its message."""
        self.most_reactors_named = None
        self.spec_check = SpecCheck(slack_faults)
        self.speed, self._port, self._commands = speed, port, commands
        self.manifest = manifest(Settings(hearhear_slack_commands=commands))
        self.scopes = list(self.manifest["oauth_config"]["scopes"]["bot"])
        self.scopes_used = set()
        self.state = State()
        self.envelopes = Envelopes(self.state, self.manifest)
        self.tokens = {BOT_TOKEN: TEAM}
        self.calls = Counter()
        self.throttled = Counter()
        self.refused_names = set()
        self.ignores_personas = False
        self.keeps_metadata = True
        self.takes_cards = True
        self.page_size = 15 if distributed else PAGE
        self.patience = 30
        """Seconds that a trigger lasts. Slack allows 3, which a loaded test machine can miss."""
        self._codes, self._allowances, self._planned, self._hang_ups = {}, {}, {}, []
        self._rate, self._random = 0, random.Random(0)

    async def __aenter__(self):
        app = web.Application(client_max_size=50 * 2**20)
        app.router.add_route("*", "/api/{method}", self._api)
        app.router.add_post("/respond/{id}", self._respond)
        app.router.add_post("/upload/{id}", self._receive_file)
        app.router.add_get("/files/{id}", self._send_file)
        app.router.add_get("/files-origin/{id}", self._send_file)
        app.router.add_get("/socket/{ticket}", self.envelopes.serve_socket)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.env = {
            "SLACK_BOT_TOKEN": BOT_TOKEN,
            "SLACK_APP_TOKEN": APP_TOKEN,
            "HEARHEAR_SLACK_API_URL": f"{self.url}/api/",
        } | ({"HEARHEAR_SLACK_COMMANDS": self._commands} if self._commands else {})
        return self

    async def __aexit__(self, *_):
        await self.envelopes.close()
        await self._runner.cleanup()
        self.spec_check.require_valid()

    def fail_randomly(self, rate, seed):
        self._rate, self._random = rate, random.Random(seed)

    def fail_next(self, method, *faults):
        """Each is one of `FAULTS`, the name of a Slack error, or None for a call that works."""
        self._planned.setdefault(method, []).extend(faults)

    def refuse_cards(self):
        self.takes_cards = False

    def hang_up_after_storing(self, containing):
        self._hang_ups.append(containing)

    def upload(self, name, content):
        id = self.state.new_id("F")
        file = {"id": id, "name": name, "size": len(content), "content": content}
        file["mimetype"] = mimetypes.guess_type(name)[0] or "text/plain"
        self.state.files[id] = file | {"url_private_download": f"{self.url}/files/{id}"}
        return self.state.files[id]

    def approve_install(self, team):
        """The code that Slack gives the browser when someone presses Allow."""
        code = self.state.new_id("code")
        self._codes[code] = team
        return code

    def response_url(self, channel, user, source=None):
        id = self.state.new_id("R")
        self.state.response_urls[id] = [5, time.monotonic() + 1800, channel, user, source]
        return f"{self.url}/respond/{id}"

    async def _api(self, request):
        method, arguments = request.match_info["method"], dict(request.query)
        is_json = request.content_type == "application/json"
        arguments |= await request.json() if is_json else await request.post()
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if wait := self._wait(method, token, arguments):
            self.throttled[method] += 1
            return self._throttle(wait)

        def answer():
            try:
                body = {"ok": True, **self._dispatch(request, method, token, arguments)}
            except Refusal as refusal:
                body = refusal.body
            self.spec_check.note(method, arguments, body)
            return web.json_response(body, headers={"x-oauth-scopes": ",".join(self.scopes)})

        return self._with_faults(request, method, arguments, answer)

    def _dispatch(self, request, method, token, arguments):
        if method == "oauth.v2.access":
            return self._exchange(request, arguments)
        require(token, "not_authed")
        require(token == APP_TOKEN or token in self.tokens, "invalid_auth")
        opening = method == "apps.connections.open"
        require(opening == (token == APP_TOKEN), "not_allowed_token_type")
        if opening:
            return {"url": f"{self.url.replace('http', 'ws')}/socket/{self.envelopes.ticket()}"}
        require(method in METHODS, "unknown_method")
        return WebApi(self, self.tokens[token], arguments).call(method)

    def _exchange(self, request, arguments):
        expected = b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        require(request.headers.get("Authorization") == f"Basic {expected}", "bad_client_secret")
        team = self._codes.pop(arguments.get("code"), None)
        require(team, "invalid_code")
        token = f"xoxb-standin-{self.state.new_id(team)}"
        self.tokens[token] = team
        granted = {"access_token": token, "scope": ",".join(self.scopes), "bot_user_id": BOT_USER}
        installer = {"id": self.state.member("mod")}
        return granted | {
            "enterprise": None,
            "app_id": "A1",
            "team": {"id": team},
            "authed_user": installer,
        }

    def _wait(self, method, token, arguments):
        """A token bucket for each method and workspace; for posts, for each channel."""
        if not self.speed or method not in METHODS:
            return 0
        posting, a_minute = method == "chat.postMessage", METHODS[method][1]
        if self.distributed and method in ("conversations.replies", "conversations.history"):
            a_minute = 1
        key = (method, token, arguments.get("channel") if posting else None)
        burst, rate = POST_BURST if posting else a_minute, a_minute / 60 * self.speed
        now = time.monotonic()
        left, since = self._allowances.get(key, (burst, now))
        left = min(burst, left + (now - since) * rate)
        self._allowances[key] = (left - (left >= 1), now)
        return 0 if left >= 1 else (1 - left) / rate

    def _throttle(self, seconds):
        """Slack counts in whole seconds; here they pass `speed` times as fast."""
        speed = self.speed or 1000
        headers = {"Retry-After": f"{math.ceil(seconds * speed) / speed:g}"}
        return web.json_response({"ok": False, "error": "ratelimited"}, status=429, headers=headers)

    def _with_faults(self, request, method, arguments, answer):
        self.calls[method] += 1
        planned = self._planned.get(method)
        fault = planned.pop(0) if planned else None
        if self._random.random() < self._rate:
            fault = self._random.choice(FAULTS)
        if method in ("chat.postMessage", "chat.update") and self._hang_ups:
            text = blocks.on_screen(arguments)
            if cue := next((cue for cue in self._hang_ups if cue in text), None):
                self._hang_ups.remove(cue)
                fault = "hang up after"
        response = answer() if fault is None or fault.endswith("after") else None
        self.state.changed()
        if fault is None:
            return response
        if fault == "429":
            return self._throttle(1e-9)
        if fault not in FAULTS:
            return web.json_response({"ok": False, "error": fault})
        if fault.startswith("hang up") and request.transport:
            request.transport.abort()
        return web.Response(status=500, text="<h1>Server Error</h1>", content_type="text/html")

    async def _respond(self, request):
        content = without_persona(json.loads(await request.read()))
        ticket = self.state.response_urls[request.match_info["id"]]

        def answer():
            left, expiry, channel, user, source = ticket
            if left == 0 or time.monotonic() > expiry:
                return web.Response(status=404, text="expired_url" if left else "used_url")
            try:
                blocks.check_message(content.get("blocks") or [])
                require(self.takes_cards or not blocks.is_card(content))
            except Refusal as refusal:
                return web.Response(status=400, text=str(refusal))
            ticket[0] -= 1
            # Unless told otherwise, the answer to a button replaces the button's message.
            if source and content.get("replace_original", True):
                source.write(content)
                self.state.note_answer(source)
            else:
                recipient = None if content.get("response_type") == "in_channel" else user
                self.state.store(self.state.channels[channel], content, recipient=recipient)
            return web.Response(text="ok")

        return self._with_faults(request, "response_url", content, answer)

    async def _receive_file(self, request):
        content = await request.read()

        def answer():
            self.state.files[request.match_info["id"]].update(content=content, size=len(content))
            return web.Response(text=f"OK - {len(content)}")

        return self._with_faults(request, "upload", {}, answer)

    async def _send_file(self, request):
        def answer():
            token = request.headers.get("Authorization", "").removeprefix("Bearer ")
            if token not in self.tokens or "files:read" not in self.scopes:
                return web.Response(status=302, headers={"Location": f"{self.url}/sign-in"})
            if self.enterprise and "origin" not in request.path:
                onward = f"{self.url}/files-origin/{request.match_info['id']}"
                return web.Response(status=302, headers={"Location": onward})
            self.scopes_used.add("files:read")
            return web.Response(body=self.state.files[request.match_info["id"]]["content"])

        return self._with_faults(request, "download", {}, answer)
