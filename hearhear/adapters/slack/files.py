"""Uploads files to Slack, and downloads those that members attach."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from hearhear.adapters.slack.api import Api, Json
from hearhear.adapters.slack.failures import ApiRefusal
from hearhear.bot.platform.scope import Place
from hearhear.engine.errors import InputError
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


def has_files(posted: Json, files: Sequence[File]) -> bool:
    shared = [(file.get("name"), file.get("size")) for file in posted.get("files", ())]
    return shared == [(file.name, len(file.content) or 1) for file in files]


async def read(api: Api, team: str, file: Json) -> str:
    """The text of a file that a member attached."""
    if file.get("file_access") == "check_file_info":  # A stub, in a channel shared across teams.
        file = (await api.call(team, "files.info", file=file["id"]))["file"]
    name, url = file.get("name") or "The file", file.get("url_private_download", "")
    if file.get("is_external") or not _is_slack_url(url, api.base_url):
        raise InputError(f"{name} is not stored in Slack. Upload a copy of it.", "context")
    check_size(name, file.get("size", 0))
    headers = {"Authorization": f"Bearer {(await api.workspace(team)).token}"}
    try:
        content = await api.fetch("GET", url, most=MAX_BYTES, headers=headers)
    except ApiRefusal:
        raise InputError(
            f"Slack would not give me {name}. Check that the app has the scope `files:read`.",
            "context",
        ) from None
    return await read_document(name, content)


def _is_slack_url(url: str, api_url: str) -> bool:
    """The bot's token goes with the download, and must go nowhere else."""
    address = urlsplit(url)
    on_slack = address.scheme == "https" and (address.hostname or "").endswith(".slack.com")
    return on_slack or address[:2] == urlsplit(api_url)[:2]
