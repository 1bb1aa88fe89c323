"""Uploads files to Slack, and downloads those that members attach."""

from collections.abc import Sequence
from contextlib import suppress

from hearhear.adapters.slack.api import Api, Json
from hearhear.adapters.slack.failures import ApiRefusal
from hearhear.bot.platform.chat_platform import PlatformError, TryAgain
from hearhear.bot.platform.scope import Place
from hearhear.bot.retry import retry
from hearhear.engine.errors import InputError
from hearhear.i18n import _
from hearhear.render.messages import File
from hearhear.transcripts.documents import MAX_BYTES, check_size, read_document


async def share(api: Api, place: Place, files: Sequence[File]) -> list[str]:
    """Posts files and returns their ids. Nothing is visible until the last call succeeds."""
    team, uploaded = place.scope.workspace, []
    for file in files:
        content = file.content or b"\n"  # Slack refuses an empty file.
        slot = await api.call(
            team, "files.getUploadURLExternal", filename=file.name, length=len(content)
        )
        await api.fetch("POST", slot["upload_url"], data=content)
        uploaded.append({"id": slot["file_id"], "title": file.name})
    where = {"channel_id": place.scope.channel, "thread_ts": place.thread}
    await api.call(team, "files.completeUploadExternal", once=True, files=uploaded, **where)
    return [file["id"] for file in uploaded]


async def until_shown(api: Api, team: str, file: str) -> None:
    """Slack posts a file a moment after its upload, and so could put it below a later message."""

    async def require_shown() -> None:
        if not (await api.call(team, "files.info", file=file))["file"].get("shares"):
            raise TryAgain("The file is not in the channel yet.")

    with suppress(PlatformError):
        await retry(require_shown, TryAgain, api.settings.hearhear_retry_seconds / 2, attempts=6)


def has_files(posted: Json, files: Sequence[File]) -> bool:
    shared = [(file.get("name"), file.get("size")) for file in posted.get("files", ())]
    return shared == [(file.name, len(file.content) or 1) for file in files]


async def read(api: Api, team: str, file: Json) -> str:
    """The text of a file that a member attached."""
    if file.get("file_access") == "check_file_info":  # A stub, in a channel shared across teams.
        file = (await api.call(team, "files.info", file=file["id"]))["file"]
    name, url = file.get("name") or file["id"], file.get("url_private_download", "")
    if file.get("is_external") or not api.is_slack_url(url):
        raise InputError(
            _("{file} is not stored in Slack. Upload a copy of it.", file=name), "context"
        )
    check_size(name, file.get("size", 0))
    headers = {"Authorization": f"Bearer {(await api.workspace(team)).token}"}
    try:
        content = await api.fetch("GET", url, most=MAX_BYTES, headers=headers)
    except ApiRefusal:
        raise InputError(
            _(
                "Slack would not give me {file}. Check that the app has the scope `files:read`.",
                file=name,
            ),
            "context",
        ) from None
    return await read_document(name, content)
