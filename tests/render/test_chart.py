from io import BytesIO

from PIL import Image

from hearhear.render.chart import score_chart
from tests.engine.judging.debates import spoken
from tests.engine.results.test_verdict import scored
from tests.render.test_ballot_text import debate_of


async def test_a_higher_score_is_drawn_higher():
    plan, log = await spoken(format="judged", rounds=2)

    def height(mark):
        chart = score_chart(debate_of(plan, scored(plan, log, lambda *_: mark)))
        image = Image.open(BytesIO(chart.content))
        return next(y for y in range(image.height) if image.getpixel((300, y)) == (0, 0x72, 0xB2))

    assert height(90) < height(55) < height(10)


async def test_a_debate_without_scores_has_no_chart():
    assert score_chart(debate_of(*await spoken())) is None
