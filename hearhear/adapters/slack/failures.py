"""Translates Slack's error codes into `PlatformError`s."""

from slack_sdk.errors import SlackApiError

from hearhear.bot.platform.chat_platform import (
    MessageGone,
    PlaceDeleted,
    PlaceGone,
    PlatformError,
    Rejected,
    TryAgain,
)


class Throttled(TryAgain):
    """A rate limit was hit. Slack did nothing, so the call is safe to make again."""

    may_have_arrived = False


class BadToken(TryAgain):
    """Slack refused a token. Debates wait until the operator replaces it."""


class ApiRefusal(Rejected):
    """Slack refused a call for good. `code` is its name for the error."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code


_TEMPORARY = {"internal_error", "fatal_error", "service_unavailable", "request_timeout"}
# The workspace is being moved into an Enterprise Grid organisation.
_TEMPORARY |= {"org_login_required", "team_added_to_org"}
_THROTTLED = {"ratelimited", "rate_limited"}
_BAD_TOKEN = {
    "invalid_auth",
    "not_authed",
    "token_revoked",
    "token_expired",
    "account_inactive",
    "not_allowed_token_type",
}
_NOT_INVITED = "I'm not in this conversation. Invite me with `/invite @hearhear`, then try again."
_ARCHIVED = "This channel is archived. Use another one."
_RESTRICTED = "I may not post in this channel. Ask an admin to allow it, or use another one."
_CLOSED_PLACES = {
    "channel_not_found": _NOT_INVITED,
    "not_in_channel": _NOT_INVITED,
    "is_archived": _ARCHIVED,
    "is_inactive": _ARCHIVED,
    "thread_not_found": "The debate's thread was deleted.",
    "cannot_reply_to_message": "That message cannot have a thread.",
    "restricted_action_thread_locked": "The thread is locked.",
    "restricted_action": _RESTRICTED,
    "restricted_action_read_only_channel": _RESTRICTED,
    "restricted_action_thread_only_channel": _RESTRICTED,
    "restricted_action_non_threadable_channel": "This channel allows no threads. Use another one.",
}


def closed(code: str) -> PlaceGone:
    return (PlaceDeleted if code == "thread_not_found" else PlaceGone)(_CLOSED_PLACES[code])


def missing_scope(scope: str) -> ApiRefusal:
    remedy = "Ask the operator to add it, reinstall the app and restart the bot."
    return ApiRefusal(f"The Slack app lacks the scope `{scope}`. {remedy}", "missing_scope")


def translated(error: SlackApiError) -> PlatformError:
    response = error.response
    body = getattr(response, "data", None)
    body = body if isinstance(body, dict) else {}
    code, status = str(body.get("error", "")), getattr(response, "status_code", 500)
    if status == 429 or code in _THROTTLED:
        return throttled(response.headers.get("Retry-After"))
    if status >= 500 or code in _TEMPORARY or not code:
        return TryAgain(f"Slack is having trouble ({code or status}). Try again shortly.")
    if code in _BAD_TOKEN:
        return BadToken(f"Slack refused the bot's token ({code}). Run `hearhear doctor`.", 60)
    if code in _CLOSED_PLACES:
        return closed(code)
    if code == "message_not_found":
        return MessageGone("The message was deleted.")
    if code == "expired_trigger_id":
        return ApiRefusal("I was too slow to open the form. Try again.", code)
    if code == "missing_scope":
        return missing_scope(str(body.get("needed")))
    return ApiRefusal(f"Slack refused the request ({code}).", code)


def throttled(retry_after: str | None) -> Throttled:
    try:
        seconds = float(retry_after or 1)
    except ValueError:
        seconds = 1
    return Throttled("Slack asks me to slow down. Try again shortly.", seconds)
