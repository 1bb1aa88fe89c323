"""Draws a card's sections and footer as blocks."""

from hearhear.adapters.slack.rich_text import Element, rich_text, section
from hearhear.render.cards import Card, Section
from hearhear.render.markdown import one_line


def card_blocks(card: Card) -> list[Element]:
    """Blocks have no colour, so a side's section begins with a square of it."""
    blocks, colour = [], None
    for each in card.sections:
        begins = each.colour not in (None, colour) and each.text.startswith("**")
        square = f"{each.colour.square} " if each.colour and begins else ""
        blocks.append({"type": "rich_text", "elements": _elements(square, each)})
        colour = each.colour
    footer: list[Element] = []
    if card.footer:
        footer.append({"type": "plain_text", "text": one_line(card.footer, 2000)})
    if card.id:
        footer.append({"type": "mrkdwn", "text": f"`{card.id}`", "verbatim": True})
    return blocks + ([{"type": "context", "elements": footer}] if footer else [])


def _elements(square: str, each: Section) -> list[Element]:
    elements = rich_text(square + each.text) or [section([{"type": "text", "text": each.text}])]
    if each.time:
        date = {"type": "date", "timestamp": int(each.time.timestamp())}
        date |= {
            "format": "{date_short_pretty} {time}",
            "fallback": f"{each.time:%Y-%m-%d %H:%M %Z}",
        }
        elements[-1]["elements"] += [{"type": "text", "text": " "}, date]
    return elements
