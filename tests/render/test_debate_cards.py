import re
from datetime import UTC, datetime

from hearhear.engine.debate import DebateState
from hearhear.engine.state.log import Tally
from hearhear.render.debate_cards import topic
from tests.engine.harness import Harness


def card(plan, log):
    debate = DebateState(id="d", created_at=datetime.now(UTC), plan=plan, log=log)
    return topic(debate, None, "Ann").text


async def test_the_count_of_stages_never_runs_backwards():
    held = await Harness.held(format="lincoln-douglas")
    cards = "".join(card(held.plan, held.log[:n]) for n in range(len(held.log)))
    stages = [int(number) for number in re.findall(r"(\d+) of \d+", cards)]
    assert stages == sorted(stages) and len(set(stages)) > 5


async def test_nobody_is_asked_for_a_vote_that_has_closed():
    plan = (await Harness.open(format="oxford", poll_seconds=5)).plan
    assert "React" in card(plan, ())
    assert "React" not in card(plan, (Tally(number=1, phase="before", votes={}),))
