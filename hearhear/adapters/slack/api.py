"""Calls Slack's Web API with each workspace's token, and retries calls that are safe to repeat."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urljoin, urlsplit

import aiohttp
from async_lru import alru_cache
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from hearhear.adapters.slack.failures import (
    ApiRefusal,
    BadToken,
    Throttled,
    throttled,
    translated,
    trouble,
)
from hearhear.adapters.slack.installations import Installations, Workspace
from hearhear.bot.platform.chat_platform import PlaceGone, TryAgain
from hearhear.bot.retry import retry
from hearhear.bot.store.key_value import KeyValueTable
from hearhear.i18n import _
from hearhear.settings import Settings

Json = dict[str, Any]
Result = TypeVar("Result")

ATTEMPTS = 5
# A longer wait is left to delivery, which then checks that it still owns the debate.
LONGEST_WAIT = 5
# Another process may have stored a new token.
TOKEN_SECONDS = 60


def sdk_logger() -> logging.Logger:
    """Below WARNING the SDKs log whole payloads, with members' words and reply addresses."""
    logger = logging.getLogger(f"{__package__}.sdk")
    logger.setLevel(logging.WARNING)
    return logger


@asynccontextmanager
async def open_api(settings: Settings, table: KeyValueTable | None = None) -> AsyncIterator["Api"]:
    installations = Installations(settings, table) if table and settings.slack_client_id else None
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=30)) as session:
        yield Api(settings, session, installations)


class Api:
    """The Web API client. Its methods raise only `PlatformError`s."""

    def __init__(
        self,
        settings: Settings,
        session: aiohttp.ClientSession,
        installations: Installations | None,
    ) -> None:
        self.settings, self.installations, self._session = settings, installations, session
        self.base_url = settings.hearhear_slack_api_url or AsyncWebClient.BASE_URL
        self.addresses: dict[str, str] = {}
        """The URL of each workspace seen so far, for links."""
        self.home = alru_cache(self._load_home)
        self._installed = alru_cache(10_000, ttl=TOKEN_SECONDS)(self._load_installed)
        self._logger = sdk_logger()
        self._proxy = self.client().proxy

    def client(self, token: str | None = None) -> AsyncWebClient:
        # The SDK's own retry sends a message again when the connection drops, and so doubles it.
        return AsyncWebClient(
            token, self.base_url, session=self._session, retry_handlers=[], logger=self._logger
        )

    async def _load_home(self) -> Workspace | None:
        """The workspace of `SLACK_BOT_TOKEN`."""
        secret = self.settings.slack_bot_token
        return await self.identify(secret.get_secret_value()) if secret else None

    async def workspace(self, team: str) -> Workspace:
        home = await self.home()
        if home and (home.team == team or not self.installations):
            return home
        return await self._installed(team)

    async def _load_installed(self, team: str) -> Workspace:
        workspace = await self.installations.load(team) if self.installations else None
        if workspace is None:
            raise PlaceGone("hearhear is not installed in this workspace. Install it again.")
        self.addresses[team] = workspace.url
        return workspace

    def forget(self, team: str) -> None:
        self._installed.cache_invalidate(team)

    async def identify(self, token: str) -> Workspace:
        who = await self.attempt(self.client(token).auth_test)
        self.addresses[who["team_id"]] = who["url"]
        scopes = who.headers.get("x-oauth-scopes", "")
        bot_id = who.get("bot_id", "")
        return Workspace(
            who["team_id"],
            who["team"],
            who["url"],
            who["user_id"],
            bot_id,
            scopes,
            token,
            who.get("enterprise_id") or "",
        )

    async def call(self, team: str, method: str, *, once: bool = False, **arguments: Any) -> Json:
        """`once` is for a call that must not be repeated if it may have taken effect."""
        send = getattr(self.client((await self.workspace(team)).token), method.replace(".", "_"))
        try:
            return dict((await self.attempt(lambda: send(**arguments), once=once)).data)
        except BadToken:
            self.forget(team)
            raise

    async def pages(
        self, team: str, method: str, *, patient: bool = False, **arguments: Any
    ) -> AsyncIterator[Json]:
        """Yields each message once, though Slack repeats a thread's parent on every page.

        An app outside the Marketplace gets one page a minute. `patient` waits for the later ones.
        """
        cursor, seen = None, set()
        while cursor != "":
            call = partial(self.call, team, method, limit=200, cursor=cursor, **arguments)
            page = await (retry(call, Throttled, 1) if patient and cursor else call())
            for message in page["messages"]:
                if message["ts"] not in seen:
                    seen.add(message["ts"])
                    yield message
            cursor = page.get("response_metadata", {}).get("next_cursor") or ""

    def is_slack_url(self, url: str) -> bool:
        address = urlsplit(url)
        on_slack = address.scheme == "https" and (address.hostname or "").endswith(".slack.com")
        return on_slack or address[:2] == urlsplit(self.base_url)[:2]

    async def fetch(self, verb: str, url: str, *, most: int = 2**16, **request: Any) -> bytes:
        """Requests a URL that Slack gave us, and stops reading once past `most` bytes."""

        async def send(url: str, redirects: int) -> bytes:
            options = {"proxy": self._proxy, "allow_redirects": False, **request}
            async with self._session.request(verb, url, **options) as response:
                # Enterprise Grid redirects to a file. The token goes along, but only to Slack.
                onward = urljoin(url, response.headers.get("Location", ""))
                is_file = urlsplit(onward).path.startswith("/files") and self.is_slack_url(onward)
                if verb == "GET" and response.status // 100 == 3 and is_file and redirects:
                    return await send(onward, redirects - 1)
                if response.status == 429:
                    raise throttled(response.headers.get("Retry-After"))
                if response.status >= 500:
                    raise trouble(str(response.status))
                if response.status != 200:
                    raise ApiRefusal(
                        _("Slack refused the request ({code}).", code=str(response.status)), "http"
                    )
                body = bytearray()
                while len(body) <= most and (chunk := await response.content.readany()):
                    body += chunk
                return bytes(body)

        return await self.attempt(partial(send, url, redirects=3))

    async def attempt(self, send: Callable[[], Awaitable[Result]], *, once: bool = False) -> Result:
        """Retries temporary failures; with `once`, only those in which Slack did nothing."""

        def is_final(error: TryAgain) -> bool:
            unsafe = once and not isinstance(error, Throttled)
            return unsafe or (error.seconds or 0) > LONGEST_WAIT

        call, pause = partial(_with_platform_errors, send), self.settings.hearhear_retry_seconds
        # Jitter keeps the debates of one channel from all retrying at once.
        return await retry(call, TryAgain, pause, attempts=ATTEMPTS, unless=is_final, jitter=0.5)


async def _with_platform_errors(send: Callable[[], Awaitable[Result]]) -> Result:
    try:
        return await send()
    except SlackApiError as error:
        raise translated(error) from None
    except (aiohttp.ClientError, TimeoutError, OSError) as error:
        raise TryAgain(
            _("I can't reach Slack ({code}). Try again.", code=type(error).__name__)
        ) from None
