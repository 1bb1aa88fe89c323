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
from hearhear.i18n import N_, _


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
_NOT_INVITED = N_(
    "I'm not in this conversation. Invite me with `/invite @hearhear`, then try again."
)
_ARCHIVED = N_("This channel is archived. Use another one.")
_RESTRICTED = N_("I may not post in this channel. Ask an admin to allow it, or use another one.")
_CLOSED_PLACES = {
    "channel_not_found": _NOT_INVITED,
    "not_in_channel": _NOT_INVITED,
    "is_archived": _ARCHIVED,
    "is_inactive": _ARCHIVED,
    "thread_not_found": N_("The debate's thread was deleted."),
    "cannot_reply_to_message": N_("That message cannot have a thread."),
    "restricted_action_thread_locked": N_("The thread is locked."),
    "restricted_action": _RESTRICTED,
    "restricted_action_read_only_channel": _RESTRICTED,
    "restricted_action_thread_only_channel": _RESTRICTED,
    "restricted_action_non_threadable_channel": N_(
        "This channel allows no threads. Use another one."
    ),
}


def closed(code: str) -> PlaceGone:
    return (PlaceDeleted if code == "thread_not_found" else PlaceGone)(_(_CLOSED_PLACES[code]))


def missing_scope(scope: str) -> ApiRefusal:
    message = _(
        "The Slack app lacks the scope `{scope}`. "
        "Ask the operator to add it, reinstall the app and restart the bot.",
        scope=scope,
    )
    return ApiRefusal(message, "missing_scope")


def trouble(code: str) -> TryAgain:
    return TryAgain(_("Slack is having trouble ({code}). Try again shortly.", code=code))


def translated(error: SlackApiError) -> PlatformError:
    response = error.response
    body = getattr(response, "data", None)
    body = body if isinstance(body, dict) else {}
    code, status = str(body.get("error", "")), getattr(response, "status_code", 500)
    if status == 429 or code in _THROTTLED:
        return throttled(response.headers.get("Retry-After"))
    if status >= 500 or code in _TEMPORARY or not code:
        return trouble(code or str(status))
    if code in _BAD_TOKEN:
        return BadToken(
            _("Slack refused the bot's token ({code}). Run `hearhear doctor`.", code=code), 60
        )
    if code in _CLOSED_PLACES:
        return closed(code)
    if code == "message_not_found":
        return MessageGone(_("The message was deleted."))
    if code == "expired_trigger_id":
        return ApiRefusal(_("I was too slow to open the form. Try again."), code)
    if code == "missing_scope":
        return missing_scope(str(body.get("needed")))
    return ApiRefusal(_("Slack refused the request ({code}).", code=code), code)


def throttled(retry_after: str | None) -> Throttled:
    try:
        seconds = float(retry_after or 1)
    except ValueError:
        seconds = 1
    return Throttled(_("Slack asks me to slow down. Try again shortly."), seconds)
