"""Draws what a chat stand-in holds as a phone would show it. It imitates neither app exactly."""

import re
import shutil
from html import escape

from markdown_it import MarkdownIt

from testkit.standins.discord.rules import SUPPRESS_EMBEDS, on_screen
from testkit.standins.slack import blocks

_STYLE = """
body { margin: 0; display: flex; gap: 20px; align-items: flex-start; padding: 20px;
  font: 15px/1.36 "Noto Sans", "DejaVu Sans", sans-serif; width: max-content }
.phone { width: 390px; padding: 6px 0 14px; border-radius: 18px; overflow-wrap: anywhere }
.discord { background: #313338; color: #dbdee1; --soft: #2b2d31; --link: #00a8fc; --key: #4e5058 }
.slack { background: #fff; color: #1d1c1d; --soft: #f1f1f1; --link: #1264a3; --key: #eee;
  outline: 1px solid #ccc }
h1 { font-size: 15px; margin: 0; padding: 8px 14px; border-bottom: 1px solid #8884 }
article { display: grid; grid-template-columns: 38px 1fr; gap: 10px; padding: 12px 12px 0 }
.face { font-size: 22px; line-height: 38px; height: 38px; text-align: center; border-radius: 50%;
  background: var(--key) }
p, ul, ol { margin: 0 0 6px } ul, ol { padding-left: 18px } a { color: var(--link) }
small { font-size: 12px; opacity: .7 } code { background: var(--soft); font-size: .9em }
.embed { background: var(--soft); border-left: 4px solid; border-radius: 4px; margin: 4px 0;
  padding: 8px 10px 2px; font-size: 14px }
span { display: inline-block; background: var(--key); border-radius: 6px; margin: 4px 6px 0 0;
  padding: 4px 10px; font-size: 13px }
"""
_MARKDOWN = MarkdownIt("commonmark", {"breaks": True, "html": False})


async def draw(chat, screens, path):
    """`screens` maps a heading to its messages, which are `Seen`s."""
    from playwright.async_api import async_playwright

    phones = "".join(
        f'<div class="phone {chat.platform}"><h1>{escape(heading)}</h1>'
        + "".join(_message(chat, message) for message in messages)
        + "</div>"
        for heading, messages in screens.items()
    )
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page()
        await page.set_content(f"<!doctype html><style>{_STYLE}</style><body>{phones}")
        await page.locator("body").screenshot(path=path, omit_background=True)
        await browser.close()


def _message(chat, seen):
    body = _slack(seen.payload) if chat.platform == "slack" else _discord(chat.world, seen)
    buttons = "".join(f"<span>{escape(label)}</span>" for label in seen.buttons)
    reactions = "".join(f"<span>{emoji} {len(by)}</span>" for emoji, by in seen.reactions.items())
    codes = re.search(r"([0-9a-f-]+)\.png", seen.avatar or "")
    face = "".join(chr(int(code, 16)) for code in codes[1].split("-")) if codes else "💬"
    return (
        f'<article><div class="face">{face}</div><div><b>{escape(seen.author)}</b>{body}'
        f"<div>{buttons}</div><div>{reactions}</div></div></article>"
    )


def _discord(world, seen):
    message = world.messages[seen.id]
    embeds = [] if message.flags & SUPPRESS_EMBEDS else message.embeds
    return _html(on_screen(message.content)) + "".join(
        f'<div class="embed" style="border-color: #{each["color"]:06x}">'
        f"{_html(on_screen(each['description']))}</div>"
        for each in embeds
    )


def _slack(payload):
    shown = (block for block in payload["blocks"] if block["type"] != "actions")
    return "".join(
        _html("-# " * (block["type"] == "context") + blocks.on_screen({"blocks": [block]}))
        for block in shown
    )


def _html(markdown):
    html = _MARKDOWN.render(re.sub(r"<t:\d+:\w>", "Today at 18:00", markdown))
    return re.sub(r"(?m)(^|<p>)-# (.*?)(?=<br|</p>|</li>)", r"\1<small>\2</small>", html)
