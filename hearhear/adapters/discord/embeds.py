"""Draws a card as embeds, under its title as the message's text, which notifications show."""

import re
from itertools import groupby

import discord

from hearhear.render.cards import Card, Section

_NEUTRAL = 0x80848E


def title(card: Card) -> str:
    """Previews cannot be switched off in a message that has embeds, so each link is bracketed."""
    return re.sub(r"https?://[^\s<>)]+", r"<\g<0>>", card.title)


def embeds(card: Card) -> list[discord.Embed]:
    """One for each run of sections that share a colour. Discord allows ten."""
    footer = [Section(f"-# {card.footer_markdown}")] if card.footer_markdown else []
    drawn = []
    for colour, run in groupby([*card.sections, *footer], key=lambda section: section.colour):
        text = "\n\n".join(map(_with_time, run)).replace("\n\n-# ", "\n-# ")
        drawn.append(discord.Embed(description=text, colour=colour.rgb if colour else _NEUTRAL))
    return drawn


def _with_time(section: Section) -> str:
    return section.text + (f" <t:{section.time.timestamp():.0f}:f>" if section.time else "")
