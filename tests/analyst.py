"""A scripted model for decisions, which draws a proposal, marks the options and writes a memo."""

import json
import re

from testkit.standins.scripted import prompt_of

QUESTION = "Which job queue should we use?"
PROPOSAL = {
    "question": QUESTION,
    "options": ["PostgreSQL", "Redis"],
    "constraints": ["The budget is $1,200 a month"],
}
WOULD_CHANGE = "The load passes 9,000 jobs a day."


def analyst(reason="It costs under $1,200 and answers in 40 ms.", marks=None, proposal=PROPOSAL):
    """`marks(place, speeches)` marks the option that is read in that place, from 0."""
    marks = marks or (lambda place, speeches: 9 if "PostgreSQL" in speeches else 3)

    def script(request):
        fields = list((request.schema or {}).get("properties", {}))
        prompt = getattr(request, "prompt", None) or prompt_of(request)
        if "constraints" in fields:
            return json.dumps(proposal)
        if "would_change" in fields:
            return json.dumps(_memo(request.schema, reason))
        if "assessment" in json.dumps(request.schema):
            return json.dumps(_weighing(fields, prompt, marks))
        return None

    return script


def _weighing(labels, prompt, marks):
    sides = re.findall(r'<side label="([^"]+)">(.*?)</side>', prompt, re.DOTALL)
    assert len(sides) == len(labels), prompt
    return {
        label: {"assessment": "It would do.", "fit": marks(place, claim)}
        for place, (label, claim) in enumerate(sides)
    }


def _memo(schema, reason):
    findings = dict.fromkeys(schema["$defs"]["Findings"]["properties"], "Within the budget.")
    return {
        "changes": "The budget has shrunk.",
        "reason": reason,
        "criteria": [{"name": "Cost", "findings": findings}],
        "risks": [{"risk": "The table bloats.", "containment": "Vacuum it nightly."}],
        "would_change": [WOULD_CHANGE],
        "open_questions": ["Who is on call?"],
    }
