"""Parses a command's arguments from one typed line, as in Slack or a mention.

`rounds:3`, `rounds: 3`, `Rounds=3` and `--rounds 3` are one option. What is not an option is the
command's first argument. Nothing inside quotes or backticks is ever an option.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.command import Command
from hearhear.bot.commands.parameters import Parameter
from hearhear.bot.commands.tokens import FREE, PAIRS, Option, Word, bare, chosen, fits, pieces_of
from hearhear.bot.commands.validation import no_such_option, options_taken
from hearhear.engine.errors import InputError
from hearhear.i18n import N_, _, pgettext, sentences

# Options whose value is usually several words.
_PHRASES = {
    "context", "seats", "judge_models", "starters", "blocked", "reason", "review", "when",
    "theme", *PAIRS,
}  # fmt: skip
_FEWEST_WORDS_OF_A_SPEECH = 15
NOTHING_ASKED = N_(
    "What shall I do with that? Send it again with a question, or with `debate` and a topic."
)
"""For a mention that has a file or a forwarded message, and no words."""
_EMOJI = (
    r"<a?:\w+:\d+>|:[\w+-]+:|[\u23e9-\u23fa\u2600-\u27bf\u2b50\U0001f000-\U0001faff\ufe0f\u200d]"
)
_LEADING_EMOJI = re.compile(rf"\A(?:\s|{_EMOJI})++")
_STYLED_START = re.compile(r"\A([*_~`]++)((?:(?!\1).)++)\1(?!\S)", re.DOTALL)
_STYLED_OPTION = re.compile(r"(?<!\S)([*_~]{1,3})(([A-Za-z]\w{0,30}+): ?[\w.-]{1,40}?)\1(?!\S)")


def parse(command: Command[Any], text: str) -> dict[str, str]:
    """Values stay text: the command's own model checks them."""
    parameters = _by_name(command)
    first = next(iter(parameters.values()), None)
    text = _STYLED_OPTION.sub(lambda m: m[2] if m[3].lower() in parameters else m[0], text)
    text = text.strip() if first is None or first.required else _with_colon(text, parameters)
    text = text if first and (first.required or first.name in FREE) else _without_emoji(text)
    pieces = list(pieces_of(text, parameters))
    arguments: dict[str, str] = {}
    unnamed: list[str] = []
    for option, words, last in _runs(text, pieces, first):
        if option is not None:
            if option.parameter is None:
                raise _unknown(command, option.name)
            value = [option.value] if option.value else []
            if words and _runs_on(option, first, arguments, bool(unnamed)):
                value, words = [*value, *words], []
            while words and option.parameter.name in _PHRASES and _goes_on(text, value):
                value.append(words.pop(0))
            _set(arguments, option.parameter, _as_typed(text, value), option)
        if first is not None and not first.required and first.name not in FREE:
            words = [word for word in words if not _names_itself(word, parameters, arguments)]
        if words:
            unnamed.append(_as_typed(text, words, trim=not last))
    if unnamed:
        if first is None or first.name in arguments:
            raise InputError(
                sentences(
                    _("I can't tell what “{words}” is for.", words=unnamed[0][:60]),
                    options_taken([each.name for each in command.parameters]),
                    _("Put a value of several words in quotes."),
                )
            )
        arguments[first.name] = chosen(first, " ".join(unnamed))
    return arguments


def parse_mention(text: str) -> tuple[str, dict[str, str]]:
    """What follows the bot's name: a command if it reads as one, else a chat message."""
    text = re.sub(r"\A(?:[\s,]|:(?![\w+-]+:))+", "", text).strip()
    if not text:
        return "help", {}
    word, *rest = unstyled(text).removeprefix("/hearhear ").split(maxsplit=1) or [""]
    command = COMMANDS.get(word.lower().removeprefix("/").rstrip(":,.!?"))
    meant = command and (command.listed or command.reads_material or text.startswith("/"))
    if command and meant and not _is_small_talk(command, line := "".join(rest)):
        return command.name, parse(command, line)
    return "chat", parse(COMMANDS["chat"], text)


def refuse_if_ambiguous(speech: str) -> None:
    """A speech cannot be taken back, so a short one that reads as a command is not guessed at."""
    name = "chat"
    if 0 < len(speech.split()) < _FEWEST_WORDS_OF_A_SPEECH:
        with suppress(InputError):
            name = parse_mention(speech)[0]
    if name != "chat":
        raise InputError(
            _(
                "The floor is yours. Begin with `speak` if that is your speech, or with "
                "`/{command}` if it is a command.",
                command=name,
            )
        )


def _without_emoji(line: str) -> str:
    """Without the words that are emoji alone, as in `stop :pray:`."""
    return re.sub(rf"(?<!\S)(?:{_EMOJI})++(?!\S)", "", line).strip()


def unstyled(line: str) -> str:
    """Without emoji before a command, or bold, italic or code marks round it or its name."""
    return _STYLED_START.sub(r"\2", _LEADING_EMOJI.sub("", line.strip()), count=1).strip()


def _is_small_talk(command: Command[Any], line: str) -> bool:
    """Sentences such as "stop being so formal" only begin like a command."""
    parameters = _by_name(command)
    first = next(iter(parameters.values()), None)
    pieces = list(pieces_of(_without_emoji(line), parameters))
    if not pieces or any(isinstance(piece, Option) and piece.parameter for piece in pieces):
        return False
    if first is None:
        return True
    if command.name == "suggest":  # As in "suggest a better rebuttal".
        return line[0].islower() and not line.endswith("?")
    if first.choices or first.type is not str:
        return not fits(first, line)
    words = [p for p in pieces if isinstance(p, Option) or not _names_itself(p, parameters, {})]
    return len(words) > 1 and not first.required and first.name != "search"


def _with_colon(text: str, parameters: Mapping[str, Parameter]) -> str:
    """`settings rounds 5` and `history page 2` name an option with no punctuation at all."""
    match = re.match(r"\s*(\w+)\s+([^\s:=]\S*)", text)
    parameter = parameters.get(match[1].lower()) if match else None
    if match is None or parameter is None or parameter.name in FREE:
        return text.strip()
    named = parameter.type is str or fits(parameter, match[2])
    return (f"{match[1]}:{text[match.start(2) :]}" if named else text).strip()


def _names_itself(
    word: Word, parameters: Mapping[str, Parameter], arguments: dict[str, str]
) -> bool:
    """Takes the `html` of `export html`, or the `confirm` of `forget confirm`, as an option."""
    typed = word.text.lower()
    for name, parameter in parameters.items():
        if typed in parameter.choices or (parameter.type is bool and typed == name):
            arguments[parameter.name] = typed if parameter.choices else "yes"
            return True
    return False


def _goes_on(text: str, words: list[Word]) -> bool:
    """Whether a list has reached a comma."""
    return bool(words) and not words[-1].quoted and text[words[-1].end - 1] in ",;"


def _runs(
    text: str, pieces: list[Word | Option], first: Parameter | None
) -> Iterator[tuple[Option | None, list[Word], bool]]:
    """Each real option with the words after it, and whether they end the line."""
    closing = len(pieces)
    while closing and isinstance(pieces[closing - 1], Option):
        closing -= 1
    option: Option | None = None
    words: list[Word] = []
    opening, before = True, ""
    for index, piece in enumerate(pieces):
        follows = before == "?" or (option is not None and not words)
        if (
            isinstance(piece, Option)
            and not _is_part_of(option, piece, before)
            and _is_meant(piece, first, opening, index >= closing, follows)
        ):
            yield option, words, False
            option, words = piece, []
        else:
            opening = False
            words.append(piece if isinstance(piece, Word) else Word(piece.start, piece.end, ""))
        before = text[piece.end - 1]
    yield option, words, True


def _is_part_of(option: Option | None, piece: Option, before: str) -> bool:
    """The `judge=Solon` of `names: pro=Ada, judge=Solon`."""
    if option is None or option.parameter is None or piece.dashed or before not in ",;":
        return False
    is_prose = piece.parameter is None or not fits(piece.parameter, bare(piece.value))
    return option.parameter.name in PAIRS and is_prose


def _is_meant(
    option: Option, first: Parameter | None, opening: bool, closing: bool, follows: bool
) -> bool:
    """Tells `language: French` from "The best language: Python or Rust?"."""
    parameter, value = option.parameter, option.value
    if parameter is None:
        return closing or (opening and not option.spaced)
    if parameter is first:
        return opening or not option.spaced
    if not option.spaced or follows or (value is not None and value.quoted):
        return True
    if closing:
        return not bare(value).endswith("?")
    if parameter.type is not str or parameter.choices:
        return opening and fits(parameter, bare(value))
    return option.name.islower() and (opening or parameter.name in _PHRASES)


def _runs_on(
    option: Option, first: Parameter | None, arguments: Mapping[str, str], begun: bool
) -> bool:
    """Whether the words after an option are the rest of its value."""
    parameter = option.parameter
    if parameter is None or parameter.type is not str or parameter.choices:
        return False
    if option.value is None or option.value.quoted:
        return False
    if first is None or parameter is first or begun or first.name in arguments:
        return True
    return not first.required and first.name != "search"


def _as_typed(text: str, words: list[Word], trim: bool = True) -> str:
    """With its own spacing and line breaks, less the quotes around it or a comma after it."""
    if not words:
        return ""
    if len(words) == 1 and words[0].quoted:
        return words[0].text
    typed = text[words[0].start : words[-1].end].strip()
    return typed.rstrip(",;") if trim else typed


def _set(arguments: dict[str, str], parameter: Parameter, value: str, option: Option) -> None:
    name = parameter.name
    if option.value is None:
        raise InputError(_("`{option}` needs a value. Type it as `{option}:…`.", option=name), name)
    value = chosen(parameter, value)
    if arguments.setdefault(name, value) != value:
        raise InputError(_("`{option}` is given twice. Keep one.", option=name), name)


def _unknown(command: Command[Any], name: str) -> InputError:
    names = [parameter.name for parameter in command.parameters]
    sentence = no_such_option(name, names)
    if names:
        quoting = _("If it is part of `{option}`, put all of that in quotes.", option=names[0])
        sentence = sentences(sentence, quoting)
    return InputError(sentence, name)


def _by_name(command: Command[Any]) -> dict[str, Parameter]:
    """By the English names, which come first, and by those of the language that is set."""
    parameters = {parameter.name: parameter for parameter in command.parameters}
    for name, parameter in list(parameters.items()):
        parameters.setdefault(pgettext("option", name).lower().replace("-", "_"), parameter)
    return parameters
