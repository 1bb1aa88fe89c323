import pytest

from hearhear.adapters.slack.setup.manifest import manifest
from hearhear.settings import Settings
from testkit.standins import specs

pytestmark = pytest.mark.skipif(not specs.FOLDER, reason="HEARHEAR_TEST_SPECS is not set")


@pytest.mark.parametrize("settings", [{}, {"hearhear_slack_public_url": "https://bot.example.com"}])
def test_the_slack_manifest_fits_its_schema(settings):
    assert specs.manifest_faults(manifest(Settings(**settings))) == []


def test_a_wrong_request_and_a_wrong_answer_are_both_found():
    check = specs.SpecCheck(specs.discord_faults)
    check.note("POST", "/webhooks/1/token", [], {"username": "x" * 81}, 200, {"id": "1"})
    with pytest.raises(AssertionError, match=r"(?s)too long.*answer"):
        check.require_valid()
    faults = specs.slack_faults("chat.delete", {"channel": "C1", "colour": "red"}, {"ok": True})
    assert {"chat.delete takes no colour", "chat.delete needs ts"} <= set(faults)
