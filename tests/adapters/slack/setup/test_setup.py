"""The manifest, the doctor's check, and starting up."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from hearhear.adapters import slack as adapter
from hearhear.adapters.slack.incoming.request import place_of
from hearhear.adapters.slack.setup.manifest import SCOPES
from hearhear.bot.commands import COMMANDS
from hearhear.engine.errors import HearhearError
from hearhear.render.messages import OutgoingMessage
from hearhear.settings import Settings
from hearhear.wiring import open_bot
from testkit.standins.slack.server import APP_TOKEN, BOT_TOKEN
from testkit.standins.slack.state import TEAM
from tests.adapters.slack.debates import held, settings_for

ROOT = Path(__file__).parents[4]


def printed_manifest(**settings):
    text = adapter.setup_text(Settings(**settings))
    return json.loads(text[text.index("{") :])


def test_the_manifest_has_each_top_level_command_and_needs_no_address():
    manifest = printed_manifest()
    names = [entry["command"] for entry in manifest["features"]["slash_commands"]]
    assert names == [*(f"/{c.name}" for c in COMMANDS.values() if c.top_level), "/hearhear"]
    assert manifest["settings"]["socket_mode_enabled"]
    assert "https://" not in json.dumps(manifest)


def test_over_http_the_manifest_points_at_the_public_address():
    manifest = printed_manifest(hearhear_slack_public_url="https://bot.example/")
    assert not manifest["settings"]["socket_mode_enabled"]
    assert set(re.findall(r"https://[\w./]+", json.dumps(manifest))) == {
        "https://bot.example/slack/events",
        "https://bot.example/slack/oauth_redirect",
    }


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("histroy=past", "not one of"),
        ("history", "needs a name"),
        ("history=two words", "needs a name"),
        ("history=search", "Slack's own"),
        ("history=ask", "same name"),
    ],
)
def test_a_wrong_renaming_is_explained(setting, cause):
    with pytest.raises(HearhearError, match=f"HEARHEAR_SLACK_COMMANDS.*{cause}"):
        adapter.setup_text(Settings(hearhear_slack_commands=setting))


def test_the_docs_give_each_scope_with_its_reason():
    page = (ROOT / "docs" / "slack.md").read_text(encoding="utf-8")
    assert dict(re.findall(r"^\| `([a-z_:.]+)` \| (.*) \|$", page, re.MULTILINE)) == SCOPES


async def test_every_scope_in_the_manifest_is_needed(slack, bot, general):
    _, ballot = await held(slack, general)
    await slack.press(ballot, "Export")
    for channel in (general, slack.channel("den", kind="private"), slack.direct("ann")):
        slack.state.channels[channel].joined = True
        message = slack.say("Cars?", channel=channel, files={"a.txt": b"Facts."})
        slack.say("Yes.", channel=channel, thread=message.id)
        await slack.submit(await slack.shortcut(message), {"rounds": 1})
    await slack.slash("/verdict", channel=general)
    assert set(SCOPES) - slack.scopes_used == {"commands", "app_mentions:read"}  # Not for calls.


async def test_the_check_names_the_workspace(slack):
    assert await adapter.check(settings_for(slack)) == "installed in Acme; Socket Mode works"


@pytest.mark.parametrize(
    ("wrong", "remedy"),
    [
        ({"slack_bot_token": None}, "Set SLACK_BOT_TOKEN"),
        ({"slack_app_token": None}, "Set SLACK_APP_TOKEN"),
        ({"slack_bot_token": "xoxb-wrong"}, "refused SLACK_BOT_TOKEN"),
        ({"slack_app_token": "xapp-wrong"}, "refused SLACK_APP_TOKEN"),
        ({"slack_bot_token": APP_TOKEN, "slack_app_token": BOT_TOKEN}, "begins with xoxb-"),
        ({"slack_client_id": "1.2"}, "HEARHEAR_SLACK_TOKEN_KEY"),
        ({"slack_client_id": "1.2", "hearhear_slack_token_key": "k" * 32}, "SLACK_CLIENT_SECRET"),
    ],
)
async def test_the_check_and_serve_both_say_how_to_mend_a_setting(slack, wrong, remedy):
    settings = settings_for(slack, **wrong)
    with pytest.raises(HearhearError, match=remedy):
        await adapter.check(settings)
    async with open_bot(settings) as bot:
        with pytest.raises(HearhearError, match=remedy):
            await adapter.serve(bot)


async def test_the_check_names_missing_scopes(slack):
    slack.scopes.remove("files:write")
    with pytest.raises(HearhearError, match=r"files:write.*reinstall"):
        await adapter.check(settings_for(slack))


async def test_serve_waits_for_a_slack_that_is_down(slack, serving, general):
    slack.fail_next("auth.test", *["500"] * 6)
    async with serving(slack):
        assert (await slack.slash("/history", channel=general)).private


async def test_a_worker_posts_with_the_bot_token_alone_and_opens_no_socket(slack):
    channel = slack.channel("general", joined=True)
    async with open_bot(settings_for(slack, slack_app_token=None)) as bot, adapter.posting(bot):
        await bot.services.platforms.get("slack").post(
            place_of(TEAM, channel), OutgoingMessage("Hello")
        )
    assert [seen.text for seen in slack.messages(channel)] == ["Hello"]
    assert slack.envelopes.connections == 0


def test_the_package_imports_no_sdk():
    code = "import sys, hearhear.adapters.slack; sys.exit('slack_sdk' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0
