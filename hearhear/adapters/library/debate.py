"""The library's one entry point."""

import logging
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Iterator, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import ValidationError

from hearhear.adapters.library.events import Event
from hearhear.adapters.library.function_model import FunctionModel, ModelFunction
from hearhear.adapters.library.journal import MemoryJournal
from hearhear.adapters.library.streams import Stream
from hearhear.engine.errors import InputError
from hearhear.engine.formats.catalog import Catalog
from hearhear.engine.planning.planner import make_plan
from hearhear.engine.ports import Tools
from hearhear.engine.results.verdict import Verdict
from hearhear.engine.state.log import Speech
from hearhear.engine.state.options import Difficulty, Mean, Options
from hearhear.providers.calls.pool import ModelPool
from hearhear.providers.search import open_search
from hearhear.render.exports import MEDIA_TYPES, Kind, export
from hearhear.settings import load_settings

Model = str | ModelFunction
"""`provider:name`, or a function from chat messages to the reply."""

OWN_CONTEXT_TOKENS = 32_000

logger = logging.getLogger("hearhear")


class Debate:
    """One debate. It starts when it is run or iterated, and never pays for a speech twice.

    An option left as None is the format's choice. Keys and the default model come from the
    environment or `.env`.
    """

    def __init__(
        self,
        topic: str,
        *,
        format: str | PathLike[str] = "standard",
        rounds: int | None = None,
        context: str = "",
        language: str | None = None,
        words: int | None = None,
        temperature: float | None = None,
        model: Model | None = None,
        judge: bool = True,
        judge_models: Sequence[Model] = (),
        seats: Sequence[str] = (),
        names: Mapping[str, str] | None = None,
        generate_names: bool = False,
        fact_check: bool = False,
        fact_check_retries: int = 2,
        mean: Mean = "arithmetic",
        style: str | None = None,
        difficulty: Difficulty | None = None,
    ) -> None:
        self._settings = load_settings()
        self._catalog = Catalog(self._settings.hearhear_prompts)
        self._functions: dict[str, ModelFunction] = {}
        self._journal: MemoryJournal | None = None
        if isinstance(format, PathLike) or str(format).endswith(".toml"):
            self._catalog, format = self._catalog.with_file(Path(format))
        if isinstance(judge_models, str) or not isinstance(judge_models, Iterable):
            raise InputError("judge_models: give a list of models.", "judge_models")
        self._options = _checked(
            topic=topic,
            format=format,
            rounds=rounds,
            context=context,
            language=language,
            words=words,
            temperature=temperature,
            model=self._spec(model),
            judge=judge,
            judge_models=[self._spec(each) for each in judge_models],
            seats=seats,
            names=names or {},
            generate_names=generate_names,
            fact_check=fact_check,
            fact_check_retries=fact_check_retries,
            search=open_search(self._settings) is not None,
            mean=mean,
            style=style,
            difficulty=difficulty,
        )

    def add_debater(
        self, name: str, side: str, *, voice: str = "", model: Model | None = None
    ) -> Self:
        """Seat another speaker on `side`. `voice` says how they speak and what they know."""
        return self._add("debater", name, side, voice, model)

    def add_judge(self, name: str, *, voice: str = "", model: Model | None = None) -> Self:
        """Seat another judge beside those of the format."""
        return self._add("judge", name, None, voice, model)

    def run(self) -> Self:
        """Run to the end. After a `ModelError`, running again goes on from where it stopped."""
        for _ in self:
            pass
        return self

    async def run_async(self) -> Self:
        async for _ in self:
            pass
        return self

    def __iter__(self) -> Iterator[Speech]:
        return iter(Stream(self._speeches))

    def __aiter__(self) -> AsyncIterator[Speech]:
        return self._speeches()

    def events(self) -> Stream[Event]:
        """For `for` or `async for`: text as it is written, speeches, narration, the verdict."""
        return Stream(self._events)

    @property
    def speeches(self) -> list[Speech]:
        return self._journal.debate.speeches if self._journal else []

    @property
    def verdict(self) -> Verdict | None:
        """None until the judge has ruled, and in a format with no judge."""
        return self._journal.debate.verdict if self._journal else None

    def export(self, kind: Kind = "md") -> str:
        if kind not in MEDIA_TYPES:
            raise InputError(f"kind: choose one of {', '.join(MEDIA_TYPES)}.", "kind")
        if self._journal is None:
            raise InputError("This debate has not started. Call run() first.")
        redact = ModelPool(self._settings).redact
        return export(self._journal.debate, kind, redact).content.decode()

    def __repr__(self) -> str:
        return f"<Debate {self._options.topic!r}: {len(self.speeches)} speeches>"

    def _repr_markdown_(self) -> str | None:
        return self.export() if self._journal else None

    def _add(
        self,
        role: Literal["debater", "judge"],
        name: str,
        side: str | None,
        voice: str,
        model: Model | None,
    ) -> Self:
        if self._journal is not None:
            raise InputError(f"This debate has started. Add each {role} before running it.")
        seat = {"role": role, "name": name, "side": side, "voice": voice}
        seats = [*self._options.extra_seats, seat | {"model": self._spec(model)}]
        self._options = _checked(**dict(self._options) | {"extra_seats": seats})
        return self

    def _spec(self, model: Model | None) -> str | None:
        if not callable(model):
            return model
        name = getattr(model, "__name__", type(model).__name__).strip("<>")
        spec = f"python:{name}"
        if self._functions.get(spec, model) != model:
            spec += f"-{len(self._functions) + 1}"
        self._functions[spec] = model
        return spec

    async def _speeches(self) -> AsyncGenerator[Speech, None]:
        async with aclosing(self._events()) as events:
            async for event in events:
                if isinstance(event, Speech):
                    yield event

    async def _events(self) -> AsyncGenerator[Event, None]:
        if self._journal and self._journal.debate.status == "completed":
            for event in self._journal.replay():
                yield event
            return
        async with self._tools() as tools:
            if self._journal is None:
                plan = await make_plan(self._options, self._catalog, tools.models)
                self._journal = MemoryJournal(plan)
                if plan.notice:
                    logger.warning("%s", plan.notice)
            async with aclosing(self._journal.run(tools)) as events:
                async for event in events:
                    yield event

    @asynccontextmanager
    async def _tools(self) -> AsyncIterator[Tools]:
        settings, begun = self._settings, set()

        def progress(what: str, _done: int, _total: int | None) -> None:
            if what not in begun:  # A download of minutes must not look like a hang.
                begun.add(what)
                logger.warning("%s", what)

        models = ModelPool(settings, progress)
        try:
            context_tokens = settings.hearhear_context_tokens or OWN_CONTEXT_TOKENS
            for spec, function in self._functions.items():
                models.register(spec, FunctionModel(function, spec, context_tokens))
            profiles = settings.hearhear_cache / "profiles"
            yield Tools(models.caller(), open_search(settings), profiles=profiles)
        finally:
            await models.close()


def _checked(**choices: Any) -> Options:
    try:
        return Options(**choices)
    except ValidationError as error:
        fault = error.errors()[0]
        place = fault["loc"]
        field = str(place[-1] if place[0] == "extra_seats" else place[0])
        raise InputError(f"{field}: {fault['msg']}.", field) from None
