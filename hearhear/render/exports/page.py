"""The HTML export: one file, with no script and nothing to fetch."""

from base64 import b64encode
from functools import cache
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template

from hearhear.engine.debate import DebateState
from hearhear.render.chart import score_chart
from hearhear.render.exports import contents
from hearhear.render.exports.rendering import is_safe_link, to_html, verbatim_html


def write(debate: DebateState) -> str:
    chart = score_chart(debate)
    return _template().render(
        debate=debate,
        facts=contents.facts(debate),
        decision=contents.decision(debate),
        transcript=contents.transcript(debate),
        hues={side.id: n % 6 for n, side in enumerate(debate.plan.sides)},
        ballot=contents.ballot(debate),
        chart=chart and f"data:{chart.media_type};base64,{b64encode(chart.content).decode()}",
        questions=contents.questions(debate),
        votes=contents.votes(debate),
    )


@cache
def _template() -> Template:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["markdown"] = to_html
    environment.filters["verbatim"] = verbatim_html
    environment.tests["safe_link"] = is_safe_link
    return environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
