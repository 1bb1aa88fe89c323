import time

from hearhear.bot.platform.registry import PlatformRegistry


def test_outages_add_up_and_a_post_that_works_does_not_end_a_disconnection(monkeypatch):
    platforms = PlatformRegistry()

    def at(moment):
        monkeypatch.setattr(time, "time", lambda: moment)
        return platforms

    at(100).attach("discord", object())
    at(200).set_connected("discord", False)
    at(250).note_outage("discord", began=249)
    assert at(300).downtime("discord", since=150) == 100
    at(480).set_connected("discord", True)
    at(490).set_connected("discord", False)
    at(491).set_connected("discord", True)
    assert at(500).downtime("discord", since=150) == 281
