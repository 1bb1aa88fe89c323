"""What users wrote or installed for a release still works."""

import json
from zipfile import ZipFile

from hearhear import Debate
from testkit.standins.discord.gateway import PRIVILEGED
from tests.adapters.web.site import open_site
from tests.releases import public

SEATS = {"decision": ["Redis", "SQS"], "summit": ["FR", "KE"]}


def read(path):
    return json.loads(path.read_text("utf-8"))


async def test_no_public_name_is_lost(release, model):
    async with open_site(model.settings()) as site:
        names = public.public_names(await site.get("/openapi.json"))
    assert set((release / "public.txt").read_text("utf-8").splitlines()) - set(names) == set()


async def test_a_copy_of_its_prompts_runs_every_format(release, model, monkeypatch, tmp_path):
    folder = tmp_path / "prompts"
    with ZipFile(release / "prompts.zip") as archive:
        archive.extractall(folder)
    with (folder / "roles/frame/rules.md").open("a", encoding="utf-8") as rules:
        rules.write("\nThis is the copy.\n")
    for name, value in (model.env | {"HEARHEAR_PROMPTS": str(folder)}).items():
        monkeypatch.setenv(name, value)

    for format in sorted(path.stem for path in folder.glob("formats/*.toml")):
        model.requests.clear()
        debate = Debate("Trams beat cars", format=format, rounds=2, seats=SEATS.get(format, ()))
        await debate.run_async()
        assert json.loads(debate.export("json"))["status"] == "completed", format
        assert any("This is the copy." in seen.prompt for seen in model.requests), format


def test_every_prompt_that_a_user_could_override_keeps_its_path(release):
    with ZipFile(release / "prompts.zip") as archive:
        assert [name for name in archive.namelist() if not (public.PROMPTS / name).is_file()] == []


async def test_its_discord_bots_need_no_new_scope_or_privileged_intent(release, install):
    """`test_chats` runs with the released permissions alone."""
    then = read(release / "discord-install.json")
    assert set(public.discord_invitation()["scopes"]) <= set(then["scopes"])
    async with install.serving("discord") as (discord, _):
        assert not discord.gateway.live[0].intents & ~then["intents"] & PRIVILEGED


def test_what_its_slack_apps_send_is_still_expected(release):
    """New scopes and commands may come. `test_chats` runs with the released ones alone."""
    for mode, then in read(release / "slack-manifests.json").items():
        assert slack_entries(then) <= slack_entries(public.slack_manifests()[mode])


def slack_entries(manifest):
    features, events = manifest["features"], manifest["settings"]["event_subscriptions"]
    return {
        *((each["command"], each.get("url")) for each in features["slash_commands"]),
        *(each["callback_id"] for each in features["shortcuts"]),
        *((each, events.get("request_url")) for each in events["bot_events"]),
        *manifest["oauth_config"].get("redirect_urls", ()),
    }
