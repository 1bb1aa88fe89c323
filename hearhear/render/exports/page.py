"""The HTML export: one file, with no script and nothing to fetch."""

from base64 import b64encode
from functools import cache
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template

from hearhear.engine.debate import DebateState
from hearhear.engine.results.headings import needs_translation
from hearhear.i18n import ENGLISH, _, current_locale, ngettext
from hearhear.render.chart import score_chart
from hearhear.render.exports import contents
from hearhear.render.exports.rendering import is_safe_link, to_html, verbatim_html


def write(debate: DebateState) -> str:
    chart = score_chart(debate)
    plan = debate.plan
    # The first plans' pages declared no language.
    root = {} if plan.version == 1 else {"lang": contents.language_tag(), "dir": _direction()}
    return _template().render(
        root=root,
        # Speeches in a language that has no catalogue must not be read aloud as English.
        spoken={"lang": ""} if root and needs_translation(plan.language, "") else {},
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


def _direction() -> str:
    if current_locale() == ENGLISH:
        return "ltr"
    from babel import Locale

    return Locale.parse(current_locale()).text_direction


@cache
def _template() -> Template:
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.i18n"],
    )
    environment.globals.update(gettext=_, ngettext=ngettext)
    environment.filters["markdown"] = to_html
    environment.filters["verbatim"] = verbatim_html
    environment.tests["safe_link"] = is_safe_link
    return environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
