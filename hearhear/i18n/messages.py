"""Translates a message into the running task's language, and fills in its named fields."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from gettext import NullTranslations
from operator import methodcaller
from typing import Self

from hearhear.i18n.lookup import ENGLISH, catalogue_for, translations

logger = logging.getLogger(__name__)
_locale = ContextVar("locale", default=ENGLISH)


def current_locale() -> str:
    return _locale.get()


@contextmanager
def in_language(*languages: str | None) -> Iterator[None]:
    """Uses the first that is given. Tasks that are started meanwhile keep it."""
    token = _locale.set(catalogue_for(next(filter(None, languages), ENGLISH)))
    try:
        yield
    finally:
        _locale.reset(token)


class Message(str):
    """A translated message. It keeps its source, so an error can be worded anew for each reader."""

    __slots__ = ("_fields", "_look_up")
    _look_up: Callable[[NullTranslations], str]
    _fields: Mapping[str, object]

    @classmethod
    def of(cls, look_up: Callable[[NullTranslations], str], fields: Mapping[str, object]) -> Self:
        text = look_up(translations(_locale.get()))
        shown = {name: _shown(value) for name, value in fields.items()}
        try:
            message = cls(text.format_map(shown) if fields else text)
        except (LookupError, AttributeError, ValueError):
            logger.error("This line of %s.po has a wrong {field}: %s", _locale.get(), text)
            message = cls(look_up(translations(ENGLISH)).format_map(shown))
        message._look_up, message._fields = look_up, fields
        return message

    @property
    def source(self) -> tuple[Callable[[NullTranslations], str], Mapping[str, object]]:
        """The arguments of `of`. They can be pickled, to word the message in another process."""
        return self._look_up, self._fields

    def translated(self) -> str:
        """In the language that is set now."""
        return self.of(*self.source)

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        """A copy is plain text."""
        return str, (str(self),)


def _(message: str, /, **fields: object) -> str:
    """A field that is a whole number is written as that language writes numbers."""
    return Message.of(methodcaller("gettext", message), fields) if message else ""


def ngettext(one: str, several: str, count: int, /, **fields: object) -> str:
    """`{count}` is a field too."""
    fields["count"] = count
    return Message.of(methodcaller("ngettext", one, several, count), fields)


def pgettext(context: str, message: str, /, **fields: object) -> str:
    """For a label. `context` says where it stands, such as "button" or "stage"."""
    return Message.of(methodcaller("pgettext", context, message), fields)


def sentences(*messages: str) -> str:
    """Whole sentences in a row, less empty ones. Unlike a joined string, it can be worded anew."""
    fields = {f"s{n}": message for n, message in enumerate(messages) if message}
    return Message.of(partial(_as_it_is, " ".join(f"{{{name}}}" for name in fields)), fields)


def _as_it_is(text: str, _catalogue: NullTranslations) -> str:
    return text


def N_(message: str) -> str:
    """Marks a constant for the catalogues. `_` translates it where it is shown."""
    return message


def number(value: float, decimals: int = 0) -> str:
    if _locale.get() == ENGLISH:
        return f"{value:,.{decimals}f}"
    from babel.numbers import format_decimal

    return format_decimal(value, "#,##0" + "." * bool(decimals) + "0" * decimals, _locale.get())


def _shown(value: object) -> object:
    if isinstance(value, Message):
        return value.translated()
    return number(value) if type(value) is int else value
