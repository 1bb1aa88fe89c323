"""A transcript is fitted to the format whose ballot is asked for."""

import pytest

from hearhear.engine.errors import InputError
from hearhear.transcripts import plan_judging
from hearhear.transcripts.files import parse_transcripts
from testkit.standins.scripted import scripted_caller
from tests.engine.judging.debates import CATALOG, favouring, ruled

BP = """Prime Minister: We open the case.
Opposition Whip: Why?
Leader of the Opposition: We deny the case.
Deputy Prime Minister: We rebuild it.
Deputy Leader of the Opposition: We attack it.
Member of the Government: Ours is the extension.
Member of the Opposition: We extend too.
Government Whip: We sum it up.
Opposition Whip: We close the debate."""


async def planned(text, format, **sides):
    (transcript,) = parse_transcripts("round.txt", text.encode(), **sides)
    return await plan_judging(transcript, CATALOG, scripted_caller(), format=format)


async def test_two_benches_become_four_teams_despite_a_point_of_information():
    plan, log = await planned(BP, "bp")
    assert " ".join(speech.side for speech in log) == "og co oo og oo cg co cg co"
    ballot = await ruled(plan, log, favouring("Ours is the extension"))
    assert ballot.winner == "cg" and len(ballot.speakers) == 8


@pytest.mark.parametrize(
    ("format", "cause"),
    [("bp", "4 speakers for the topic, and the transcript has 1"), ("simple", "no ballot")],
)
async def test_a_format_that_does_not_fit_is_refused(format, cause):
    with pytest.raises(InputError, match=cause):
        await planned("Pro: Yes.\nCon: No.", format)


@pytest.mark.parametrize(("replies", "marked"), [("\nBo: We won.\nAl: No, we did.", 2), ("", 0)])
async def test_world_schools_replies_are_found_and_marked_apart(replies, marked):
    text = "Al: Trams.\nBo: Vans.\nCy: Air.\nDi: Shops.\nEd: Noise.\nFi: Jobs." + replies
    plan, log = await planned(text, "wsdc", pro=["Al, Cy, Ed"], con=["Bo, Di, Fi"])
    ballot = await ruled(plan, log, favouring("Vans"))
    assert (ballot.winner, len(ballot.speakers), len(ballot.replies)) == ("con", 6, marked)
