import base64
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearhear.adapters.discord import check, rendering, setup_text
from hearhear.adapters.discord.connection import api_url
from hearhear.adapters.discord.invitation import PERMISSIONS
from hearhear.adapters.discord.shards import login_pause, shard_ids
from hearhear.engine.errors import HearhearError, InputError
from hearhear.engine.values import Persona
from hearhear.settings import Settings
from testkit.standins.discord import rules
from testkit.standins.discord.world import INVITED

ROOT = Path(__file__).parents[3]


def test_the_invite_link_has_the_bots_id_and_the_permissions_that_the_tests_run_with():
    token = base64.b64encode(b"1234567890123456789").decode().rstrip("=") + ".second.third"
    text = setup_text(Settings(discord_token=token))
    assert "client_id=1234567890123456789&" in text
    assert int(re.search(r"permissions=(\d+)", text)[1]) == INVITED
    assert "third" not in text


@pytest.mark.parametrize("token", [None, "nonsense"])
def test_without_a_real_token_setup_starts_from_the_portal(token):
    assert "New Application" in setup_text(Settings(discord_token=token))


def test_the_manual_lists_every_permission():
    manual = (ROOT / "docs" / "discord.md").read_text(encoding="utf-8")
    assert [each.name for each in PERMISSIONS if f"| {each.name} |" not in manual] == []


def test_setup_does_not_import_the_library():
    code = (
        "import sys; from hearhear.adapters import discord; from hearhear.settings import Settings;"
        "discord.setup_text(Settings()); sys.exit('discord' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


@pytest.mark.parametrize("written", ["{}", "Bot {}", " {} "])
async def test_check_signs_in(discord, written):
    settings = Settings(discord_token=written.format(discord.world.token))
    assert await check(settings) == "Signed in as hearhear, in 1 server."


@pytest.mark.parametrize(
    ("spoil", "remedy"),
    [
        (lambda discord: setattr(discord.world, "token", "another"), "Reset Token"),
        (lambda discord: discord.world.guilds.clear(), "oauth2/authorize"),
        (lambda discord: discord.fail_randomly(1, seed=1), "HEARHEAR_DISCORD_API_URL"),
        (lambda discord: discord.rest.portal.update(bot_require_code_grant=True), "Code Grant"),
        (lambda discord: discord.rest.portal.update(interactions_endpoint_url="x"), "Endpoint URL"),
    ],
)
async def test_check_says_how_to_mend_what_fails(discord, spoil, remedy):
    spoil(discord)
    with pytest.raises(HearhearError, match=remedy):
        await check(Settings())


@pytest.mark.parametrize("path", ["", "/", "/api", "/api/v10", "/api/v10/"])
def test_the_api_address_may_leave_out_its_path(path):
    settings = Settings(hearhear_discord_api_url=f"http://127.0.0.1:1{path}")
    assert api_url(settings) == "http://127.0.0.1:1/api/v10"


@pytest.mark.parametrize(
    ("text", "ids"), [("3", [3]), ("0-2", [0, 1, 2]), (" 5, 0 - 1,1", [0, 1, 5])]
)
def test_shards_are_named_alone_or_in_ranges(text, ids):
    assert shard_ids(Settings(hearhear_discord_shards=8, hearhear_discord_shard_ids=text)) == ids


@pytest.mark.parametrize(
    ("count", "text"), [(None, "0"), (4, "4"), (4, "2-1"), (4, "a"), (4, "1,")]
)
def test_wrong_shards_are_refused_by_the_settings_name(count, text):
    with pytest.raises(InputError, match="HEARHEAR_DISCORD_SHARD_IDS"):
        shard_ids(Settings(hearhear_discord_shards=count, hearhear_discord_shard_ids=text))


@pytest.mark.parametrize("shards", [1, 16])
def test_a_crash_loop_never_uses_up_the_days_logins(shards):
    left, seconds = 1000, 86_400.0
    while (seconds := seconds - login_pause(1000, left, seconds, shards) - 1) > 0:
        left -= shards
        assert left > 0


@given(st.lists(st.sampled_from(["discord", "Clyde", "here", "`", "😀" * 30, " ", "@", "a"])))
def test_some_form_of_any_name_is_accepted(pieces):
    *_, last = rendering.usernames(Persona(name="a" + "".join(pieces)))
    rules.check_webhook_name(last, "username")


@given(st.text() | st.text("@#/ \n😀a", min_size=95))
def test_any_title_makes_a_valid_thread_name(title):
    rules.check_thread_name(rendering.thread_name(title))
