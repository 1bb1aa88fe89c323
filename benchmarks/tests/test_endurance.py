"""Short runs of the soak and of the failover benchmark."""

from types import SimpleNamespace

import pytest

from benchmarks.members import Audit
from benchmarks.soak import soak
from testkit.platforms import PLATFORMS


@pytest.mark.slow
@pytest.mark.timeout(400)
@pytest.mark.parametrize("platform", PLATFORMS)
async def test_each_speech_stands_once_after_failing_calls_and_kills(platform, tmp_path):
    audit = await soak(platform, tmp_path, debates=12, kills=3)
    assert audit.faults == [] and audit.debates >= 12


@pytest.mark.postgres
@pytest.mark.timeout(400)
async def test_workers_outlast_a_freeze_a_kill_and_a_restart_of_the_database(tmp_path):
    from benchmarks.failover import failover

    audit, takeovers = await failover("discord", tmp_path, debates=36, at_once=6)
    assert audit.faults == [] and audit.debates >= 36
    assert all(held > 0 for held, _ in takeovers.values())


@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4, 5, 6], [*range(8), 7], [1, 0, *range(2, 8)]])
def test_the_audit_sees_a_speech_that_is_missing_doubled_or_out_of_order(order):
    def faults(order):
        speeches = [SimpleNamespace(text=f"Speech {number}") for number in range(8)]
        debate = SimpleNamespace(id="d", status="completed", speeches=speeches, log=())
        texts = [*(f"**Pro · Opening**\nSpeech {number}" for number in order), "Ballot"]
        shown = {None: ["`d`"], "first": texts}
        chat = SimpleNamespace(
            messages=lambda _, thread=None: [
                SimpleNamespace(text=text, private=False) for text in shown[thread]
            ]
        )
        (audit := Audit()).add(debate, chat, "channel", "first")
        return audit.faults

    assert faults(range(8)) == [] and len(faults(order)) == 1


@pytest.mark.slow
def test_a_limit_is_met_at_it_and_refused_at_ten_times_it():
    from benchmarks.limits.__main__ import capped

    assert capped("Characters of a topic", 1)["refusal"] is None
    assert "1,000 characters" in capped("Characters of a topic", 10)["refusal"]
