"""A scripted coach, and the speeches that it expects."""

import re

OPENING, CLOSING = "Cars poison the air that children breathe.", "Quiet streets bring shops back."
ADVICE = "Answer their best point first."


def coaching(seen):
    """A coach that quotes one thing that Ann said, one that she did not, and her opponent."""
    if "drill" not in (seen.schema or {}).get("properties", {}):
        return None
    theirs = re.findall(r'speaker="B"[^>]*>\n(\w+ \w+ \w+ \w+)', seen.prompt)[0]
    reply = {
        "worked": [
            {"speech": 9, "quote": "poison the air", "comment": "A real harm, @everyone."},
            {"speech": 1, "quote": "trams are free", "comment": "Invented praise."},
        ],
        "dropped": [{"speech": 2, "quote": theirs, "comment": "[B] went unanswered."}],
        "rewrite": {
            "speech": 3,
            "quote": CLOSING,
            "better": "Walkers stop.",
            "comment": "A cause.",
        },
        "advice": ADVICE,
        "drill": "Rebut one point in a minute.",
    }
    return reply | {"follow_up": {"comment": "You began with it.", "followed": "yes"}}
