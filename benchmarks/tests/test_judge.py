import json

import pytest

from benchmarks.judge import judged_debates, measure, report, wilson
from hearhear.engine.errors import Refused
from testkit.standins.scripted import SPEC, prompt_of, scripted_caller
from tests.engine.judging.debates import CATALOG, clash, form, label_of, speeches_in


def test_the_interval_is_wilson_s():
    assert wilson(5, 10) == pytest.approx((0.2366, 0.7634), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


async def test_the_report_counts_hits_flips_failures_and_quotations(tmp_path):
    debates = [
        ("sound and long", "weak", "pro"),
        ("weak but long", "sound", "con"),
        ("even", "even too", "con"),
        ("sound but banned", "weak", "pro"),
    ]
    rows = (
        {"speeches": [{"side": "pro", "text": pro}, {"side": "con", "text": con}], "winner": winner}
        for pro, con, winner in debates
    )
    (tmp_path / "debates.jsonl").write_text("\n".join(map(json.dumps, rows)))

    def judge(request):
        if "banned" in prompt_of(request):
            return Refused("No.")
        if "winner" in request.schema["properties"]:
            return {"winner": "pro"}
        number, _, text = speeches_in(request)[0]
        best = "A" if text.startswith("even") else label_of(request, "sound")
        return form(request, best, clashes=[clash(best, (number, text), (number, "made up"))])

    transcripts = await judged_debates(tmp_path / "debates.jsonl")
    text = " ".join(
        report(await measure(transcripts, CATALOG, scripted_caller(judge), SPEC), SPEC).split()
    )
    for line in (
        "hearhear's ballot 50.0% (2/4; 95% interval 15% to 85%), 1 failed",
        "one plain prompt 25.0% (1/4",
        "always Con 50.0% (2/4",
        "the longer side 75.0% (3/4",
        "Flips between orders 33.3% (1/3",
        "Quotations verified 50.0% (6/12",
        "too few to quote",
    ):
        assert line in text
