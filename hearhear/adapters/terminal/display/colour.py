"""The screen of a real terminal: colour, and a live area for whatever is under way."""

from typing import TextIO

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from hearhear.adapters.terminal.display.screen import Screen
from hearhear.adapters.terminal.display.text import printable
from hearhear.engine.values import Persona
from hearhear.render.cards import Card

_READABLE_WIDTH = 100


class ColourScreen(Screen):
    def __init__(self, stream: TextIO) -> None:
        super().__init__(stream)
        self._console = Console(file=stream, markup=False, emoji=False, highlight=False)
        self._spinner = Spinner("dots")
        self._draft = ""
        self._download: tuple[str, int, int | None] | None = None
        self._live = Live(
            console=self._console,
            get_renderable=self._progress,
            transient=True,
            refresh_per_second=10,
            redirect_stdout=False,
        )

    @property
    def _width(self) -> int:
        return min(self._console.width, _READABLE_WIDTH)

    def line(self, text: str = "", style: str = "") -> None:
        self._console.print(Text(printable(text), style), soft_wrap=True)

    def markdown(self, text: str) -> None:
        self._console.print(self._page(text), width=self._width)

    def card(self, card: Card) -> None:
        parts: list[RenderableType] = [self._page(card.title)]
        for each in card.sections:
            when = f" {each.time.astimezone():%Y-%m-%d %H:%M}" if each.time else ""
            parts += ["", self._page(each.text + when)]
        colour = next((f"#{each.colour.rgb:06x}" for each in card.sections if each.colour), "dim")
        footer = Text(printable(" · ".join(filter(None, [card.footer, card.id]))))
        panel = Panel(
            Group(*parts), subtitle=footer or None, subtitle_align="left", border_style=colour
        )
        self._console.print(panel, width=self._width)

    def _page(self, text: str) -> RenderableType:
        from markdown_it import MarkdownIt
        from rich.markdown import Markdown

        # Rich's own parser drops HTML and joins lines; in chat, both stay as they were typed.
        tokens = MarkdownIt(options_update={"html": False}).enable("table").parse(printable(text))
        for token in (child for block in tokens for child in block.children or ()):
            token.content = printable(token.content)  # `&#…;` has been decoded by now.
            if token.type == "softbreak":
                token.type = "hardbreak"
        page = Markdown("", hyperlinks=False, code_theme="ansi_dark")
        page.parsed = tokens
        return page

    def prose(self, text: str) -> None:
        self.markdown(text)

    def speaker(self, persona: Persona, detail: str, colour: str) -> None:
        name = printable(f"{persona.avatar} {persona.name}")
        self._console.print(
            Text.assemble((name, f"bold {colour}"), "  ", (printable(detail), "dim"))
        )

    def busy(self, doing: str, draft: str = "", colour: str = "") -> None:
        self._spinner.update(text=Text(printable(doing), colour or "dim"))
        self._draft, self._download = draft, None
        self._live.start()

    def idle(self) -> None:
        self._draft, self._download = "", None
        self._live.stop()

    def download(self, what: str, done: int, total: int | None) -> None:
        self._download = None if done == total else (what, done, total)

    def _progress(self) -> RenderableType:
        if download := self._download:
            what, done, total = download
            row = Table.grid(padding=(0, 1))
            share = f"{done / total:.0%}" if total else ""
            row.add_row(Text(printable(what)), ProgressBar(total, done, width=30), share)
            return row
        # Only what is on the screen can be redrawn, so a long draft shows its end.
        draft = Text(printable(self._draft))
        lines = list(draft.wrap(self._console, self._width)) if draft else []
        return Group(self._spinner, *lines[-max(self._console.height - 4, 1) :])
