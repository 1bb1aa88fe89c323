"""Every function that reads outside text, and seeded texts that are awkward for it."""

import random
from contextlib import suppress

from hearhear.adapters.discord import rendering
from hearhear.adapters.discord.incoming import markup as discord_markup
from hearhear.adapters.slack import payloads
from hearhear.adapters.slack.incoming import markup as slack_markup
from hearhear.bot.commands import fields, parser
from hearhear.bot.debates.channel_settings import ChannelSettings
from hearhear.bot.store.sql import search_terms
from hearhear.engine.decisions.quantities import quantities
from hearhear.engine.errors import InputError
from hearhear.engine.judging import quotations
from hearhear.engine.steps.code_files import code_file
from hearhear.engine.text import prose, untrusted
from hearhear.render import markdown, splitting
from hearhear.render.exports.rendering import to_html, to_safe_markdown
from hearhear.render.messages import OutgoingMessage
from hearhear.transcripts.files import parse_transcripts

_PIECES = [
    *"[]()<>*_`|\\\"'“”‘#:=,.-!@&{ \n\t1aA",
    *(
        "```",
        "```\n",
        "```a\n",
        "‹",
        "‚",
        "http://a",
        "www.",
        "](",
        "<@",
        "Pro: ",
        "Ann (Pro)",
        "10:30",
        "rounds:",
        "--",
    ),
]


def _refusing(read):
    def call(text):
        with suppress(InputError):
            read(text)

    return call


READERS = {
    "a typed command": _refusing(lambda text: parser.parse_mention(f"debate {text}")),
    "a typed chat message": _refusing(parser.parse_mention),
    "a list": lambda text: (fields.items(text), fields.mentions(text)),
    "blocked words": ChannelSettings(blocked=("a a", "spam")).blocks,
    "a transcript": _refusing(lambda text: parse_transcripts("f", f"Pro: A\nCon: {text}".encode())),
    "a speech's wrapping": lambda text: prose.unwrapped(text, "Pro"),
    "a speech's end": lambda text: (prose.whole_sentences(text, cut=True), prose.ends_whole(text)),
    "a speech's links": lambda text: prose.with_known_links(
        f"{text} http://b", prose.addresses([text])
    ),
    "a speech's citations": lambda text: prose.cited(text, ()),
    "a speech's code": code_file,
    "quoting for a prompt": lambda text: untrusted.quoted("speech", text),
    "a judge's quotations": lambda text: list(quotations.quoted_spans(text)),
    "finding a quotation": lambda text: quotations.locate(text[1:20], text),
    "a memo's figures": lambda text: list(quantities(text)),
    "escaping": markdown.literal,
    "splitting": lambda text: splitting.split(text, 1800, rendering.measure),
    "Discord's markup": lambda text: discord_markup.readable(text, {}, None),
    "a Discord message": lambda text: rendering.content(OutgoingMessage(text), named=True),
    "Slack's markup": lambda text: slack_markup.as_typed(text, {}),
    "a Slack message": lambda text: [
        payloads.payload(OutgoingMessage(part), signed=False)
        for part in splitting.split(text, 3000)
    ],
    "search": search_terms.indexed,
    "a web page": to_html,
    "a Markdown export": to_safe_markdown,
}


def awkward_units(seed, count):
    """Each piece alone, and then seeded mixes of them. Repeat one to make a text."""
    chance = random.Random(seed)
    return [
        *_PIECES,
        *("".join(chance.choices(_PIECES, k=chance.randint(2, 4))) for _ in range(count)),
    ]


def text_of(unit, size):
    return f"x{unit * (size // len(unit))}x"
